"""Ratings by supervisors, peers and the teacher: what each has to do, and giving one."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from surveys.base.alphabet import Alphabetical
from surveys.base.errors import Refused
from surveys.campaigns.ballot_box import Ballot
from surveys.campaigns.casting import AlreadyAnswered, NotTakingBallots, check_ballot
from surveys.campaigns.models import (
    Assignment,
    BallotBox,
    Campaign,
    QuestionnaireChoice,
    RaterGroup,
)
from surveys.campaigns.windows import is_over
from surveys.indicators.models import frozen_layout
from surveys.roster.models import Person

STILL_RATED = Q(
    teaching__left_out=False, teaching__section__left_out=False, teaching__section__merged_into=None
)


@dataclass(frozen=True)
class Task:
    """One named rating that a person may give, or has given."""

    rater: Person
    box: BallotBox
    group: RaterGroup
    questionnaire_id: int
    given: Assignment | None

    @property
    def closes_at(self) -> datetime:
        return named_deadline(self.box.campaign, self.box.closes_at)

    @property
    def is_open(self) -> bool:
        return not self.box.sealed and not is_over(self.closes_at)

    @property
    def draft_key(self) -> str:
        """Encrypts the draft in the rater's browser."""
        subject = f"{self.box.pk}:{self.rater.pk}"
        return salted_hmac("named rating draft", subject, algorithm="sha256").hexdigest()


def named_deadline(campaign: Campaign, section_closes_at: datetime) -> datetime:
    """A section that ends early does not cut its observers short."""
    return max(campaign.closes_at, section_closes_at)


def _boxes_for(rater: Person) -> QuerySet[BallotBox]:
    """Those of the teachings that a person has, or was ever assigned; the newest first."""
    teachings = rater.assignments.values("teaching").union(rater.teachings.values("pk"))
    boxes = BallotBox.objects.filter(STILL_RATED, teaching__in=teachings)
    return boxes.order_by(
        "-campaign__closes_at", Alphabetical("teaching__section__course_name"), "pk"
    )


def boxes_rated_by(rater: Person, among: Q) -> list[int]:
    """Only their ids: over the years a supervisor gives thousands of ratings."""
    given = rater.assignments.filter(
        campaign=OuterRef("campaign"), teaching=OuterRef("teaching"), submitted_at__isnull=False
    )
    return list(_boxes_for(rater).filter(among, Exists(given)).values_list("pk", flat=True))


def tasks_of(rater: Person, *conditions: Q, **of_boxes: Any) -> list[Task]:
    """Given, still to give and missed, in the boxes that these conditions select."""
    selected = _boxes_for(rater).filter(*conditions, **of_boxes).prefetch_related("campaign")
    boxes = list(selected.select_related("teaching__teacher", "teaching__section"))
    own = rater.assignments.filter(teaching__in={box.teaching_id for box in boxes})
    assignments = {(a.campaign_id, a.teaching_id): a for a in own}
    choices = {
        (choice.campaign_id, choice.group, choice.course_type): choice.questionnaire_id
        for choice in QuestionnaireChoice.objects.exclude(group=RaterGroup.STUDENT)
    }
    tasks = []
    for box in boxes:
        assignment = assignments.get((box.campaign_id, box.teaching_id))
        if assignment and assignment.questionnaire_id:
            group = RaterGroup(assignment.group)
            tasks.append(Task(rater, box, group, assignment.questionnaire_id, assignment))
            continue
        if box.teaching.teacher_id == rater.pk:
            group = RaterGroup.SELF
        elif assignment:
            group = RaterGroup(assignment.group)
        else:
            continue
        usual = choices.get((box.campaign_id, group, ""))
        if asked := choices.get((box.campaign_id, group, box.teaching.section.course_type), usual):
            tasks.append(Task(rater, box, group, asked, None))
    return tasks


def find_task(rater: Person, box_id: int) -> Task | None:
    return next(iter(tasks_of(rater, pk=box_id)), None)


def ratings_left(campaign: Campaign) -> list[tuple[int, int]]:
    """The rater's id and the box's id, for each named rating that can still be given."""
    boxes = campaign.boxes.filter(STILL_RATED, sealed=False)
    if is_over(campaign.closes_at):
        boxes = boxes.filter(closes_at__gt=timezone.now())
    box_of = dict(boxes.values_list("teaching_id", "pk"))
    waiting = campaign.assignments.filter(submitted_at=None).exclude(rater=F("teaching__teacher"))
    left = [
        (rater, box_of[teaching])
        for rater, teaching in waiting.values_list("rater_id", "teaching_id")
        if teaching in box_of
    ]
    if campaign.choices.filter(group=RaterGroup.SELF).exists():
        given = campaign.assignments.filter(teaching=OuterRef("teaching"), group=RaterGroup.SELF)
        left += boxes.exclude(Exists(given)).values_list("teaching__teacher_id", "pk")
    return left


@sensitive_variables()
@transaction.atomic
def give_rating(rater: Person, box_id: int, ballot: Ballot) -> None:
    """Store the rater's one rating of the teaching that the box belongs to."""
    # Before the box, as a roster change takes them, or each could wait for the other.
    assigned = rater.assignments.filter(teaching__boxes=box_id)
    list(assigned.select_for_update(no_key=True, of=["self"]).values_list("pk"))
    # Closing seals the box under this lock, so the rating is either in before it or refused.
    list(BallotBox.objects.filter(pk=box_id).select_for_update(no_key=True).values_list("pk"))
    task = find_task(rater, box_id)
    if task and task.given:
        raise AlreadyAnswered
    if task is None or not task.is_open:
        raise NotTakingBallots
    layout = frozen_layout(task.questionnaire_id)
    check_ballot(layout, ballot)
    whose: dict[str, Any] = {
        "campaign": task.box.campaign,
        "teaching": task.box.teaching,
        "rater": rater,
    }
    rating = {
        "group": task.group,
        "questionnaire_id": task.questionnaire_id,
        "answers": ballot.answers,
        "comments": [*ballot.comments, *[""] * (len(layout.prompts) - len(ballot.comments))],
        "submitted_at": timezone.now(),
    }
    if task.group == RaterGroup.SELF:
        Assignment.objects.update_or_create(**whose, defaults=rating)
    elif not Assignment.objects.filter(**whose).update(**rating):
        raise Refused(_("This teaching is no longer assigned to you."))
