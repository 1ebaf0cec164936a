"""Keeping an open campaign's boxes and invitations in step with the roster."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from surveys.base.bulk import insert_rows
from surveys.base.errors import Refused
from surveys.campaigns.models import BallotBox, Campaign, Invitation, RaterGroup
from surveys.roster.models import Term
from surveys.roster.rated import rated_teachings, students_by_section

BATCH = 5000


def lock_term(term_id: int) -> None:
    """Make roster changes, opening and closing of one term take turns."""
    Term.objects.select_for_update(no_key=True).get(pk=term_id)


@contextmanager
def changing_roster(term_id: int) -> Iterator[None]:
    """One transaction for a change to a term's roster and the invitations that follow from it."""
    with transaction.atomic():
        lock_term(term_id)
        yield
        for campaign in Campaign.objects.filter(term_id=term_id, state=Campaign.State.OPEN):
            sync_invitations(campaign)


def questionnaires_by_course_type(campaign: Campaign, group: str) -> dict[str, int]:
    """Questionnaire ids; the key "" serves every type that has none of its own."""
    return dict(campaign.choices.filter(group=group).values_list("course_type", "questionnaire_id"))


def sync_invitations(campaign: Campaign) -> None:
    """Invite whoever is missing, and withdraw the unused invitations of whoever has left.

    Call it in a transaction that holds the term's lock.
    """
    students = students_by_section(campaign.term_id)
    teachings = list(
        rated_teachings(campaign.term_id).values_list(
            "pk", "section_id", "teacher_id", "section__course_type"
        )
    )
    box_of = _boxes_for(campaign, teachings)
    wanted = {
        box_of[teaching]: students[section] - {teacher}
        for teaching, section, teacher, _type in teachings
    }
    invitations = Invitation.objects.filter(box__campaign=campaign)
    withdrawn, recount = [], set()
    for pk, box, student, state in invitations.values_list("pk", "box_id", "student_id", "state"):
        if student in wanted.get(box, ()):
            wanted[box].remove(student)
        elif state != Invitation.State.USED:
            withdrawn.append(pk)
            recount.add(box)
    _withdraw(withdrawn)
    insert_rows(
        Invitation,
        ["box_id", "student_id"],
        ((box, student) for box, new in wanted.items() for student in sorted(new)),
    )
    _recount([*recount, *(box for box, new in wanted.items() if new and box not in recount)])
    campaign.boxes.filter(ballots=0, invitations=None).exclude(
        teaching__in=rated_teachings(campaign.term_id)
    ).delete()


def _boxes_for(campaign: Campaign, teachings: list[tuple[int, int, int, str]]) -> dict[int, int]:
    """Box ids by teaching id, after making those that are missing."""
    existing = set(campaign.boxes.values_list("teaching_id", flat=True))
    questionnaires = questionnaires_by_course_type(campaign, RaterGroup.STUDENT)
    if "" not in questionnaires:
        raise Refused(_("Choose the students' questionnaire first."))
    windows = {window.section_id: window for window in campaign.windows.all()}
    stored = connection.ops.adapt_datetimefield_value
    insert_rows(
        BallotBox,
        ["campaign_id", "teaching_id", "questionnaire_id", "opens_at", "closes_at"],
        (
            (
                campaign.pk,
                teaching,
                questionnaires.get(course_type, questionnaires[""]),
                stored(windows.get(section, campaign).opens_at),
                stored(windows.get(section, campaign).closes_at),
            )
            for teaching, section, _teacher, course_type in teachings
            if teaching not in existing
        ),
    )
    return dict(campaign.boxes.values_list("teaching_id", "pk"))


def _withdraw(invitation_ids: list[int]) -> None:
    for start in range(0, len(invitation_ids), BATCH):
        # The state is tested again as each row is locked: its student may be submitting now.
        Invitation.objects.filter(pk__in=invitation_ids[start : start + BATCH]).exclude(
            state=Invitation.State.USED
        ).delete()


def _recount(box_ids: list[int]) -> None:
    standing = (
        Invitation.objects.filter(box=OuterRef("pk"))
        .exclude(state=Invitation.State.DECLINED)
        .values("box")
        .annotate(count=Count("*"))
        .values("count")
    )
    for start in range(0, len(box_ids), BATCH):
        boxes = BallotBox.objects.filter(pk__in=box_ids[start : start + BATCH])
        # Lock first, so that the count sees every decline that got to the box before us.
        list(boxes.select_for_update(no_key=True).values_list("pk"))
        boxes.update(invited=Coalesce(Subquery(standing), 0))


def apply_windows(campaign: Campaign) -> None:
    """Give the boxes of an open campaign its present dates and section windows."""
    boxes = campaign.boxes.filter(sealed=False)
    windows = campaign.windows.all()
    boxes.exclude(teaching__section__in=windows.values("section")).update(
        opens_at=campaign.opens_at, closes_at=campaign.closes_at
    )
    for dates in windows.values("opens_at", "closes_at").distinct():
        boxes.filter(teaching__section__in=windows.filter(**dates).values("section")).update(
            **dates
        )
