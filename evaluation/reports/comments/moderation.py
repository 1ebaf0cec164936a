"""Releasing, redacting and hiding students' comments. The audit trail never gets their words."""

import re

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.scoring.campaign_policy import policy_of
from evaluation.scoring.rules import general_rules
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.campaigns.lifecycle import mark_answers_seen
from surveys.campaigns.models import BallotBox, Campaign, Comment
from surveys.roster.models import Person, Teaching

State = Comment.State
UNDECIDED = (State.NEW, State.CLEAR, State.HELD)

_GAP = re.compile(r"\[(?:…+|\.{3})\]|[*█…\s]")


def _reportable(campaign: Campaign) -> QuerySet[BallotBox]:
    """A policy can withhold more teachings than the campaign did, and their comments with them."""
    threshold = general_rules(policy_of(campaign))["threshold"] or campaign.threshold
    voided = campaign.voidings.values("teaching")
    return campaign.boxes.filter(ballots__gte=threshold).exclude(teaching__in=voided)


def comments_to_moderate(campaign: Campaign, person: Person) -> QuerySet[Comment]:
    """What a member of the office may read: never their own. The campaign can no longer reopen."""
    if not person.is_office:
        raise Refused(_("Only the evaluation office moderates comments."))
    mark_answers_seen(campaign)
    own = Teaching.objects.filter(teacher=person)
    return Comment.objects.filter(box__in=_reportable(campaign).exclude(teaching__in=own))


def count_unmoderated(campaign: Campaign) -> int:
    """Zero until the answers have been seen: even a count says something about them."""
    if not campaign.answers_seen:
        return 0
    return Comment.objects.filter(box__in=_reportable(campaign), state__in=UNDECIDED).count()


def release_comment(comment: Comment, by: Person) -> None:
    """Release it as written, undoing any redaction."""
    _decide(comment, State.RELEASED, "", by, gettext_noop("Released a comment"))


def hide_comment(comment: Comment, by: Person) -> None:
    _decide(comment, State.HIDDEN, "", by, gettext_noop("Hid a comment"))


def redact_comment(comment: Comment, text: str, by: Person) -> None:
    """Release it with words taken out. Nobody may put words in a student's mouth."""
    text = text.replace("\r\n", "\n").strip()
    kept, original = _GAP.sub("", text), _GAP.sub("", comment.text)
    if not kept:
        raise Refused(_("Nothing is left of the comment. Hide it instead."))
    if kept == original:
        raise Refused(_("Nothing was taken out. Remove some words, or release it as it is."))
    remaining = iter(original)
    if len(text) > 2 * len(comment.text) + 10 or not all(letter in remaining for letter in kept):
        raise Refused(_("You can only take words out. Mark a gap with […] or *** if you wish."))
    _decide(comment, State.RELEASED, text, by, gettext_noop("Redacted a comment"))


@transaction.atomic
def _decide(comment: Comment, state: str, redacted: str, by: Person, action: str) -> None:
    campaign, teaching = comment.box.campaign, comment.box.teaching
    allowed = comments_to_moderate(campaign, by).filter(pk=comment.pk)
    if not allowed.update(state=state, redacted=redacted):
        raise Refused(_("You cannot moderate this comment."))
    comment.state, comment.redacted = state, redacted
    subject = f"{campaign.name}: {teaching.section} #{comment.pk}"
    record(by, action, subject, person=teaching.teacher)
