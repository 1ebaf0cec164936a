"""Keeping an open campaign's boxes and invitations in step with the roster."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from surveys.base.bulk import insert_rows
from surveys.base.errors import Refused
from surveys.campaigns.models import BallotBox, Campaign, Invitation, RaterGroup, Withdrawal
from surveys.roster.models import Section, Term
from surveys.roster.rated import rated_teachings, students_by_section

BATCH = 5000
INVITATION_FIELDS = ("box_id", "student_id", "state")


def lock_term(term_id: int) -> None:
    """Make roster changes, opening and closing of one term take turns."""
    Term.objects.select_for_update(no_key=True).get(pk=term_id)


@contextmanager
def changing_roster(term_id: int, section_id: int | None = None) -> Iterator[None]:
    """One transaction for a change to a term's roster and the invitations that follow from it.

    Name the section if only one changes: a whole term has hundreds of thousands of invitations.
    """
    with transaction.atomic():
        lock_term(term_id)
        section = Section.objects.filter(pk=section_id).first() if section_id else None
        main = (section.merged_into_id or section.pk) if section else None
        yield
        for campaign in Campaign.objects.filter(term_id=term_id, state=Campaign.State.OPEN):
            sync_invitations(campaign, main)


def questionnaires_by_course_type(campaign: Campaign, group: str) -> dict[str, int]:
    """Questionnaire ids; the key "" serves every type that has none of its own."""
    return dict(campaign.choices.filter(group=group).values_list("course_type", "questionnaire_id"))


def sync_invitations(campaign: Campaign, only: int | None = None) -> None:
    """Invite whoever is missing, and withdraw the unused invitations of whoever has left.

    Call it in a transaction that holds the term's lock. `only` is the id of an unmerged section.
    """
    students = students_by_section(campaign.term_id, only)
    rated, boxes = rated_teachings(campaign.term_id), campaign.boxes.all()
    invitations = Invitation.objects.filter(box__campaign=campaign)
    if only is not None:
        rated, boxes = rated.filter(section=only), boxes.filter(teaching__section=only)
        invitations = invitations.filter(box__teaching__section=only)
    teachings = list(rated.values_list("pk", "section_id", "teacher_id", "section__course_type"))
    _add_boxes(campaign, teachings, set(boxes.values_list("teaching_id", flat=True)))
    box_of = dict(boxes.values_list("teaching_id", "pk"))
    wanted = {
        box_of[teaching]: students[section] - {teacher}
        for teaching, section, teacher, _type in teachings
    }
    leaving, recount, telling = [], set(), set()
    for pk, box, student, state in invitations.values_list("pk", "box_id", "student_id", "state"):
        if state != Invitation.State.OPEN:
            telling.add(box)
        if student in wanted.get(box, ()):
            wanted[box].remove(student)
        elif state != Invitation.State.USED:
            leaving.append(pk)
            recount.add(box)
    _withdraw(leaving, telling)
    recount.update(box for box, new in wanted.items() if new)
    _invite(campaign, wanted)
    _recount(sorted(recount))
    boxes.filter(ballots=0, invitations=None).exclude(teaching__in=rated).delete()


def _add_boxes(
    campaign: Campaign, teachings: list[tuple[int, int, int, str]], existing: set[int]
) -> None:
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


def _withdraw(invitation_ids: list[int], telling: set[int]) -> None:
    """Only `telling` boxes, where someone has answered or declined, have anything to hide."""
    for start in range(0, len(invitation_ids), BATCH):
        # The state is tested again as each row is locked: its student may be submitting now.
        unused = Invitation.objects.filter(pk__in=invitation_ids[start : start + BATCH]).exclude(
            state=Invitation.State.USED
        )
        rows = list(unused.select_for_update().values_list(*INVITATION_FIELDS))
        kept = [row for row in rows if row[0] in telling or row[2] != Invitation.State.OPEN]
        insert_rows(Withdrawal, INVITATION_FIELDS, kept)
        unused.delete()


def _invite(campaign: Campaign, students_by_box: dict[int, set[int]]) -> None:
    """A student who returns gets their invitation back as they left it."""
    withdrawals = Withdrawal.objects.filter(box__campaign=campaign)
    states, returned = {}, []
    for pk, box, student, state in withdrawals.values_list("pk", *INVITATION_FIELDS):
        if student in students_by_box.get(box, ()):
            states[box, student] = state
            returned.append(pk)
    for start in range(0, len(returned), BATCH):
        Withdrawal.objects.filter(pk__in=returned[start : start + BATCH]).delete()
    fresh = Invitation.State.OPEN.value
    insert_rows(
        Invitation,
        INVITATION_FIELDS,
        (
            (box, student, states.get((box, student), fresh))
            for box, students in students_by_box.items()
            for student in sorted(students)
        ),
    )


def _not_declined(model: type[Invitation | Withdrawal]) -> Coalesce:
    rows = model.objects.filter(box=OuterRef("pk")).exclude(state=Invitation.State.DECLINED)
    return Coalesce(Subquery(rows.values("box").annotate(count=Count("*")).values("count")), 0)


def _recount(box_ids: list[int]) -> None:
    for start in range(0, len(box_ids), BATCH):
        boxes = BallotBox.objects.filter(pk__in=box_ids[start : start + BATCH])
        # Lock first, so that the count sees every decline that got to the box before us.
        list(boxes.select_for_update(no_key=True).values_list("pk"))
        boxes.update(invited=_not_declined(Invitation) + _not_declined(Withdrawal))


def apply_windows(campaign: Campaign) -> None:
    """Give an open campaign's dates to the boxes of the sections that have none of their own."""
    boxes = campaign.boxes.exclude(teaching__section__in=campaign.windows.values("section"))
    boxes.update(opens_at=campaign.opens_at, closes_at=campaign.closes_at)
