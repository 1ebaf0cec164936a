"""Sorting new comments into clear and held. No person sees anything here."""

from collections import defaultdict

from django.db import transaction
from django.db.models import QuerySet

from evaluation.reports.comments.patterns import Classmates, Phrases, reasons_to_hold
from evaluation.reports.comments.words import lock_held_words
from surveys.campaigns.models import BallotBox, Campaign, Comment, Invitation

State = Comment.State

BATCH = 3000  # short transactions: on SQLite, students' ballots wait behind each
BATCHES_PER_SWEEP = 10  # so that the other steps of the sweep do not wait long


def screen_new_comments() -> None:
    """Sweep step."""
    for _batch in range(BATCHES_PER_SWEEP):
        if not screen_batch(Comment.objects.all()):
            return


def screen_comments(campaign: Campaign) -> None:
    while screen_batch(Comment.objects.filter(box__campaign=campaign)):
        pass


def screen_batch(comments: QuerySet[Comment]) -> bool:
    """Screen some of these that are new. False if none was."""
    new = comments.filter(state=State.NEW)
    if not new.exists():
        return False
    with transaction.atomic():
        words = Phrases(lock_held_words().words)
        batch = list(new.order_by("box").values_list("pk", "box", "text")[:BATCH])
        classes = _classes({box for _pk, box, _text in batch})
        outcomes = defaultdict(list)
        for pk, box, text in batch:
            outcomes[" ".join(reasons_to_hold(text, classes[box], words))].append(pk)
        for reasons, ids in outcomes.items():
            # Still new, unless a moderator has decided meanwhile.
            Comment.objects.filter(pk__in=ids, state=State.NEW).update(
                state=State.HELD if reasons else State.CLEAR, held_for=reasons
            )
    return True


def _classes(boxes: set[int]) -> dict[int, Classmates]:
    students = defaultdict(list)
    invited = Invitation.objects.filter(box__in=boxes)
    for box, name, number in invited.values_list("box", "student__name", "student__number"):
        students[box].append((name, number))
    teachers = BallotBox.objects.filter(pk__in=boxes).values_list("pk", "teaching__teacher__name")
    return {box: Classmates(students[box], teacher) for box, teacher in teachers}
