"""The office gives supervisors and peers the teachings that they are to rate."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.bulk import insert_rows
from surveys.base.errors import Refused
from surveys.base.outbox import queue_mail
from surveys.campaigns.digests import ToDo, write_digests
from surveys.campaigns.lifecycle import lock_unless_closed
from surveys.campaigns.models import Assignment, Campaign, RaterGroup
from surveys.campaigns.named_ratings import tasks_of
from surveys.roster.models import Person, Role, Teaching
from surveys.roster.rated import rated_teachings

OBSERVER_GROUPS = (RaterGroup.SUPERVISOR, RaterGroup.PEER)
MOST_PER_RATER = 1000


@transaction.atomic
def assign_teachings(
    campaign: Campaign, rater: Person, group: str, teachings: QuerySet[Teaching], by: Person
) -> int:
    """Returns how many were new. The rater's own teachings are passed over."""
    lock_unless_closed(campaign)
    if group not in OBSERVER_GROUPS:
        raise Refused(_("Only supervisors and peers are assigned teachings."))
    if campaign.has_opened and not campaign.choices.filter(group=group).exists():
        raise Refused(
            _("%(group)s have no questionnaire. Choose one in the campaign's Questionnaires tab.")
            % {"group": RaterGroup(group).label}
        )
    if not rater.is_active or rater.roles == [Role.STUDENT]:
        raise Refused(_("Choose a member of staff who can sign in."))
    chosen = rated_teachings(campaign.term_id).filter(pk__in=teachings.values("pk"))
    ids = set(chosen.exclude(teacher=rater).values_list("pk", flat=True))
    if not ids:
        raise Refused(_("Choose at least one teaching that is not this person's own."))
    held = set(campaign.assignments.filter(rater=rater).values_list("teaching", flat=True))
    if len(ids | held) > MOST_PER_RATER:
        raise Refused(
            _("One person can be assigned up to %(limit)s teachings.") % {"limit": MOST_PER_RATER}
        )
    new = sorted(ids - held)
    if not new:
        return 0
    insert_rows(
        Assignment,
        ["campaign_id", "teaching_id", "rater_id", "group"],
        [(campaign.pk, teaching, rater.pk, str(group)) for teaching in new],
    )
    if Person.objects.filter(pk=rater.pk, is_observer=False).update(is_observer=True):
        record(by, gettext_noop("Made a person a supervisor or peer"), person=rater)
    record(by, gettext_noop("Assigned teachings"), campaign.name, person=rater)
    if campaign.has_opened and campaign.sends_invitations and campaign.opens_at <= timezone.now():
        _invite(campaign, rater)
    return len(new)


def _invite(campaign: Campaign, rater: Person) -> None:
    """The campaign's invitations have gone out. One a day, however many are assigned."""
    left = [t.box.pk for t in tasks_of(rater, campaign=campaign) if not t.given]
    key = f"assigned-{timezone.localdate()}"
    queue_mail(write_digests(campaign, ToDo(named={rater.pk: left}), key, is_reminder=False))


@transaction.atomic
def withdraw_assignment(assignment: Assignment, by: Person) -> None:
    # Locking tests the condition again: the rater may be submitting now.
    waiting = Assignment.objects.filter(pk=assignment.pk, submitted_at=None)
    if not waiting.select_for_update().values_list("pk"):
        raise Refused(_("This rating has been given, so it stays."))
    waiting.delete()
    record(
        by,
        gettext_noop("Withdrew an assignment"),
        assignment.campaign.name,
        person=assignment.rater,
    )
