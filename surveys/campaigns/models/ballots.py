from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from surveys.campaigns.models.campaigns import Campaign
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person, Teaching


class BoxManager(models.Manager["BallotBox"]):
    def get_queryset(self) -> models.QuerySet["BallotBox"]:
        return super().get_queryset().defer("answers", "comments")


class BallotBox(models.Model):
    """All of one teaching's student ballots, in one row that keeps no order of arrival.

    `ballot_box.py` gives the format of `answers` and `comments`.
    """

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="boxes", db_index=False)
    teaching = models.ForeignKey(Teaching, models.PROTECT, related_name="boxes")
    questionnaire = models.ForeignKey(Questionnaire, models.PROTECT, related_name="boxes")
    opens_at = models.DateTimeField()
    closes_at = models.DateTimeField()
    sealed = models.BooleanField(default=False)
    invited = models.PositiveIntegerField(default=0)  # invitations and withdrawals not declined
    ballots = models.PositiveIntegerField(default=0)
    imported = models.PositiveIntegerField(default=0)  # ballots that had no invitation
    answers = models.BinaryField(default=b"")
    comments = models.TextField(default="")

    objects = BoxManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "teaching"], name="one_box"),
            models.CheckConstraint(
                condition=Q(ballots__lte=F("invited") + F("imported")), name="no_uninvited_ballot"
            ),
        ]


class Invitation(models.Model):
    """One student's right to rate one teaching once. It has no times, and is kept once used."""

    class State(models.TextChoices):
        OPEN = "open", _("To do")
        USED = "used", _("Done")
        DECLINED = "declined", _("Did not teach me")

    box = models.ForeignKey(BallotBox, models.PROTECT, related_name="invitations", db_index=False)
    student = models.ForeignKey(Person, models.PROTECT, related_name="invitations", db_index=False)
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["box", "student"], name="one_invitation")]
        # With these, what a student has left and who declined are found without past terms' rows.
        indexes = [
            models.Index(fields=["student", "state", "box"], name="student_invitations"),
            models.Index(fields=["box"], condition=Q(state="declined"), name="declined"),
        ]


class Withdrawal(models.Model):
    """An unused invitation whose student has left. It stays in its box's counts, as a used one
    does: otherwise whoever knows of the leaving could tell from them if the student had answered.
    """

    box = models.ForeignKey(BallotBox, models.CASCADE, related_name="withdrawals", db_index=False)
    student = models.ForeignKey(Person, models.PROTECT, related_name="withdrawals")
    state = models.CharField(max_length=8, choices=Invitation.State)  # for the student's return

    class Meta:
        constraints = [models.UniqueConstraint(fields=["box", "student"], name="one_withdrawal")]


class Comment(models.Model):
    """A student's comment, copied at closing from a box that reached the threshold."""

    class State(models.TextChoices):
        NEW = "new", _("Not yet screened")
        CLEAR = "clear", _("Nothing found")
        HELD = "held", _("Held for review")
        RELEASED = "released", _("Released")
        HIDDEN = "hidden", _("Hidden")

    box = models.ForeignKey(BallotBox, models.PROTECT, related_name="comment_rows")
    prompt = models.PositiveSmallIntegerField()  # index into the layout's prompts
    text = models.TextField()
    redacted = models.TextField(blank=True)  # if set, the teacher reads this instead
    state = models.CharField(max_length=8, choices=State, default=State.NEW)
    held_for = models.CharField(max_length=100, blank=True)  # codes, separated by spaces

    class Meta:
        # Every sweep asks whether there is anything to screen.
        indexes = [models.Index(fields=["box"], condition=Q(state="new"), name="unscreened")]
