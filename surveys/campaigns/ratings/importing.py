"""Checking a batch, and storing it as a closed campaign: all of it or nothing."""

from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import accumulate, pairwise

import numpy as np
from django.db import IntegrityError, connection, transaction
from django.db.models import ProtectedError, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.bulk import insert_rows
from surveys.base.campus import campus
from surveys.base.errors import Refused
from surveys.campaigns.ballot_box import pack_answers, with_comments
from surveys.campaigns.invitations import lock_term
from surveys.campaigns.lifecycle import copy_out_comments, lock_campaign
from surveys.campaigns.models import BallotBox, Campaign, Comment
from surveys.campaigns.models.campaigns import HIGHEST_THRESHOLD, LOWEST_THRESHOLD
from surveys.campaigns.ratings.batch import Batch, Destination
from surveys.campaigns.ratings.matching import LONGEST_NAME, Matches, match_roster
from surveys.campaigns.ratings.repeats import refuse_overlap, refuse_same_file
from surveys.campaigns.ratings.teachers import STAND_IN
from surveys.indicators.models import Questionnaire
from surveys.indicators.questionnaires import save_questionnaire, unused_name
from surveys.roster.importing.stored import find_term
from surveys.roster.models import Department, Enrolment, Person, Section, Teaching
from surveys.roster.turns import take_turn
from surveys.roster.usage import unused


@dataclass(frozen=True, repr=False)
class Box:
    teacher: Person
    section: Section
    ballots: list[bytes]
    comments: list[tuple[int, str]]


@dataclass(frozen=True)
class ImportPlan:
    matches: Matches
    boxes: list[Box]
    counts: dict[str, int]


def plan_ratings(batch: Batch) -> ImportPlan:
    """What an import would do. Raises `Refused` if it could not be done."""
    _check_destination(batch.destination)
    refuse_same_file(batch)
    matches = match_roster(batch)
    boxes = _fill_boxes(batch, matches)
    refuse_overlap(batch, [(box.teacher, box.section, box.ballots) for box in boxes])
    counts = {
        "ballots": sum(len(box.ballots) for box in boxes),
        "comments": sum(len(box.comments) for box in boxes),
        "teachings": len(boxes),
        "withheld": sum(len(box.ballots) < batch.destination.threshold for box in boxes),
        "teachers": len({box.teacher.number for box in boxes}),
        "new_teachers": len(matches.new_teachers),
        "sections": len({id(box.section) for box in boxes}),
        "new_sections": len(matches.new_sections),
    }
    return ImportPlan(matches, boxes, counts)


def _check_destination(destination: Destination) -> None:
    if not 0 < len(destination.term.strip()) <= 100:
        raise Refused(_("Name the term, in at most 100 characters."))
    if len(destination.name) > LONGEST_NAME:
        raise Refused(_("A name can have up to %(limit)s characters.") % {"limit": LONGEST_NAME})
    if not LOWEST_THRESHOLD <= destination.threshold <= HIGHEST_THRESHOLD:
        raise Refused(
            _("The fewest ballots for a result must be from %(lowest)s to %(highest)s.")
            % {"lowest": LOWEST_THRESHOLD, "highest": HIGHEST_THRESHOLD}
        )
    if destination.ended_on and not "1950" < destination.ended_on <= _today().isoformat():
        raise Refused(_("The day on which the ratings ended must be from 1950 to today."))


def _today() -> date:
    with timezone.override(campus().time_zone):
        return timezone.localdate()


def _fill_boxes(batch: Batch, matches: Matches) -> list[Box]:
    """One box per teaching: sections that are merged, or two spellings of one, share theirs."""
    ballots = batch.ballots
    codes = ballots.answers
    if ballots.overall is not None:
        codes = np.column_stack([codes, ballots.overall])
    packed, width = codes.tobytes(), codes.shape[1]
    edges = accumulate((ballots.sizes * width).tolist(), initial=0)
    boxes: dict[tuple[str, int], Box] = {}
    for (teacher, section), (start, end), comments in zip(
        matches.pairs, pairwise(edges), ballots.comments, strict=True
    ):
        box = boxes.setdefault((teacher.number, id(section)), Box(teacher, section, [], []))
        box.ballots.extend(packed[at : at + width] for at in range(start, end, width))
        box.comments.extend(comments)
    return list(boxes.values())


def import_ratings(batch: Batch, by: Person | None = None) -> tuple[Campaign, ImportPlan]:
    try:
        with transaction.atomic():
            take_turn()  # it may add a term, departments and people
            if term := find_term(batch.destination.term):
                lock_term(term.pk)
            plan = plan_ratings(batch)
            campaign = _store(batch, plan, by)
    except IntegrityError:
        refuse_same_file(batch)
        raise Refused(_("The roster changed during the import. Import the file again.")) from None
    return campaign, plan


def _store(batch: Batch, plan: ImportPlan, by: Person | None) -> Campaign:
    destination, now = batch.destination, timezone.now()
    teachings = _store_roster(plan)
    ended = now
    if destination.ended_on:
        with timezone.override(campus().time_zone):
            evening = datetime.combine(date.fromisoformat(destination.ended_on), time(23, 59))
            ended = min(now, timezone.make_aware(evening))
    campaign = Campaign.objects.create(
        name=" ".join(destination.name.split()) or plan.matches.term.name,
        term=plan.matches.term,
        state=Campaign.State.CLOSED,
        opens_at=ended,
        closes_at=ended,
        opened_at=now,
        closed_at=now,
        threshold=destination.threshold,
        sends_invitations=False,
        reminder_days=0,
        fingerprint=batch.fingerprint,
    )
    questionnaire = _frozen_questionnaire(batch, campaign.name, by)
    campaign.choices.create(questionnaire=questionnaire)
    moment = connection.ops.adapt_datetimefield_value(ended)
    shared = {
        "campaign_id": campaign.pk,
        "questionnaire_id": questionnaire.pk,
        "opens_at": moment,
        "closes_at": moment,
        "sealed": True,
    }
    insert_rows(
        BallotBox,
        [*shared, "teaching_id", "ballots", "imported", "answers", "comments"],
        (
            (
                *shared.values(),
                teachings[box.teacher.pk, box.section.pk],
                len(box.ballots),
                len(box.ballots),
                pack_answers(box.ballots),
                with_comments("", box.comments),
            )
            for box in plan.boxes
        ),
    )
    copy_out_comments(campaign)
    record(by, gettext_noop("Imported existing ratings"), campaign.name)
    return campaign


def _store_roster(plan: ImportPlan) -> dict[tuple[int, int], int]:
    """Add what is missing. Returns the term's teachings by teacher and section."""
    matches, term = plan.matches, plan.matches.term
    term.save()
    Department.objects.bulk_create(matches.new_departments)
    Section.objects.bulk_create(matches.new_sections, batch_size=2000)
    for box in plan.boxes:
        if box.teacher.pk is None and box.teacher.department_id is None:
            box.teacher.department_id = box.section.department_id
    Person.objects.bulk_create(matches.new_teachers, batch_size=2000)
    others = [box.teacher.pk for box in plan.boxes if not box.teacher.is_teacher]
    Person.objects.filter(pk__in=others).update(is_teacher=True)

    teachings = Teaching.objects.filter(section__term=term)
    stored = set(teachings.values_list("teacher", "section"))
    pairs = [(box.teacher.pk, box.section.pk) for box in plan.boxes]
    # In a term that has students, a new teaching must not send them invitations.
    left_out = Enrolment.objects.filter(section__term=term).exists()
    insert_rows(
        Teaching,
        ["teacher_id", "section_id", "left_out"],
        ((*pair, left_out) for pair in pairs if pair not in stored),
    )
    rows = teachings.values_list("teacher", "section", "pk")
    return {(teacher, section): pk for teacher, section, pk in rows}


def _frozen_questionnaire(batch: Batch, name: str, by: Person | None) -> Questionnaire:
    """The chosen one, or one that asks just the same, so that terms can be compared."""
    if batch.questionnaire_id:
        found = Questionnaire.objects.select_for_update(no_key=True).filter(
            pk=batch.questionnaire_id
        )
    else:
        found = Questionnaire.objects.filter(frozen=True).order_by("pk")
    questionnaire = next((one for one in found if one.layout == batch.layout), None)
    if questionnaire is None:
        if batch.questionnaire_id:
            raise Refused(_("The questionnaire has just been changed. Import the file again."))
        questionnaire = save_questionnaire(unused_name(name), batch.layout, by)
    Questionnaire.objects.filter(pk=questionnaire.pk).update(frozen=True)
    return questionnaire


def imported_campaigns() -> QuerySet[Campaign]:
    return Campaign.objects.exclude(fingerprint=None)


@transaction.atomic
def delete_import(campaign: Campaign, by: Person) -> None:
    """Undo a mistaken import. Of what it added to the roster, only stand-in teachers go with it."""
    take_turn()
    lock_campaign(campaign)
    refusal = Refused(_("Only imported ratings that no run or person has read can be deleted."))
    if campaign.answers_seen or not campaign.fingerprint:
        raise refusal
    of_stand_ins = campaign.boxes.filter(teaching__teacher__number__startswith=STAND_IN)
    teachers = dict(of_stand_ins.values_list("teaching", "teaching__teacher"))
    try:
        Comment.objects.filter(box__campaign=campaign).delete()
        campaign.boxes.all().delete()
        campaign.delete()
    except ProtectedError:
        raise refusal from None
    # Or the corrected file would find its sections taught by other people.
    unused(Teaching.objects.filter(pk__in=teachers)).delete()
    unused(Person.objects.filter(pk__in=teachers.values())).delete()
    record(by, gettext_noop("Deleted imported ratings"), campaign.name)
