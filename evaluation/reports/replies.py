"""A teacher's reply or improvement plan, which goes wherever their report goes."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.reports.models import Publication, Reply
from evaluation.reports.visibility import released_publications
from evaluation.scoring.models import TeachingResult
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.roster.models import Person

LONGEST_TEXT = 5000


def checked_text(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > LONGEST_TEXT:
        raise Refused(_("Keep it within %(limit)s characters.") % {"limit": LONGEST_TEXT})
    return text


def own_publication(result: TeachingResult, by: Person) -> Publication:
    """The publication through which a teacher reads this result of theirs."""
    publication = released_publications().filter(run=result.analysis.run_id).first()
    if result.teacher_id != by.pk or publication is None:
        raise Refused(_("You can only respond to your own published reports."))
    return publication


@transaction.atomic
def write_reply(result: TeachingResult, text: str, by: Person) -> None:
    """Write or rewrite the reply. Empty text removes it."""
    campaign, teaching = own_publication(result, by).campaign, result.teaching
    if text := checked_text(text):
        written = {"text": text, "written_at": timezone.now()}
        Reply.objects.update_or_create(campaign=campaign, teaching=teaching, defaults=written)
    elif not Reply.objects.filter(campaign=campaign, teaching=teaching).delete()[0]:
        return
    action = gettext_noop("Replied to a report") if text else gettext_noop("Removed a reply")
    record(by, action, f"{campaign.name}: {result.teaching.section}")
