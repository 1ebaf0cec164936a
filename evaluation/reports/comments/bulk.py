"""Changes to many comments at once: releasing the clear ones, and screening by a new word list."""

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from evaluation.reports.comments.moderation import comments_to_moderate
from evaluation.reports.comments.words import screened_comments, set_held_words
from surveys.base.attempts import Attempt
from surveys.base.audit import record
from surveys.base.jobs import start_job
from surveys.base.models import Job
from surveys.campaigns.models import Campaign, Comment
from surveys.roster.models import Person

RELEASE_COMMENTS = "release-comments"
CHANGE_HELD_WORDS = "change-held-words"
MOST_WHILE_WAITING = 3000


def _clear(campaign: Campaign, by: Person) -> QuerySet[Comment]:
    return comments_to_moderate(campaign, by).filter(state=Comment.State.CLEAR)


@transaction.atomic
def release_clear_comments(campaign: Campaign, by: Person) -> int:
    if count := _clear(campaign, by).update(state=Comment.State.RELEASED):
        record(by, gettext_noop("Released comments in bulk"), f"{campaign.name} ({count})")
    return count


def released(count: int) -> str:
    done = ngettext("Released %(count)s comment.", "Released %(count)s comments.", count)
    return done % {"count": count}


def is_slow_to_release(campaign: Campaign, by: Person) -> bool:
    return _clear(campaign, by)[MOST_WHILE_WAITING:].exists()


def start_release(campaign: Campaign, by: Person) -> Job:
    title, names = gettext_noop("Releasing the comments of %(campaign)s"), {"campaign": campaign}
    return start_job(RELEASE_COMMENTS, title, {"campaign": campaign.pk}, by, names=names)


def release_in_job(attempt: Attempt) -> None:
    assert attempt.job.owner
    campaign = Campaign.objects.get(pk=attempt.job.payload["campaign"])
    with attempt.finishing() as outcome:
        outcome["message"] = released(release_clear_comments(campaign, attempt.job.owner))
        outcome["url"] = reverse("campaign-comments", args=[campaign.pk])


def is_slow_to_screen_again() -> bool:
    return screened_comments()[MOST_WHILE_WAITING:].exists()


def start_word_change(words: list[str], campaign: Campaign, by: Person) -> Job:
    """The list serves every campaign: this one is only where the job's page leads back to."""
    payload = {"words": words, "campaign": campaign.pk}
    return start_job(CHANGE_HELD_WORDS, gettext_noop("Words to hold"), payload, by)


def change_words_in_job(attempt: Attempt) -> None:
    job = attempt.job
    assert job.owner
    with attempt.finishing() as outcome:
        set_held_words(job.payload["words"], job.owner)
        outcome["message"] = _("The list is saved.")
        outcome["url"] = reverse("campaign-comments", args=[job.payload["campaign"]])
