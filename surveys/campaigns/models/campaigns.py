from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from surveys.indicators.models import Questionnaire
from surveys.roster.models import Section, Term

LOWEST_THRESHOLD, USUAL_THRESHOLD, HIGHEST_THRESHOLD = 3, 5, 100
LONGEST_NOTICE = 30  # days between the automatic reminder and the deadline


class RaterGroup(models.TextChoices):
    STUDENT = "student", _("Students")
    SUPERVISOR = "supervisor", _("Supervisors")
    PEER = "peer", _("Peers")
    SELF = "self", _("Self-rating")


class Campaign(models.Model):
    """A window in which raters rate a term's teachings."""

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        SCHEDULED = "scheduled", _("Scheduled")
        OPEN = "open", _("In progress")
        CLOSED = "closed", _("Closed")

    name = models.CharField(_("Name"), max_length=200)
    term = models.ForeignKey(Term, models.PROTECT, related_name="campaigns", verbose_name=_("Term"))
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    opens_at = models.DateTimeField(_("Opens"))
    closes_at = models.DateTimeField(_("Closes"))  # the whole of this minute counts
    threshold = models.PositiveSmallIntegerField(
        _("Fewest ballots for a result"),
        default=USUAL_THRESHOLD,
        validators=[MinValueValidator(LOWEST_THRESHOLD), MaxValueValidator(HIGHEST_THRESHOLD)],
    )
    sends_invitations = models.BooleanField(_("Send invitations at opening"), default=True)
    reminder_days = models.PositiveSmallIntegerField(  # 0 for no reminder
        _("Send a reminder this many days before closing"),
        default=2,
        validators=[MaxValueValidator(LONGEST_NOTICE)],
    )
    opened_at = models.DateTimeField(null=True, editable=False)
    closed_at = models.DateTimeField(null=True, editable=False)
    answers_seen = models.BooleanField(default=False, editable=False)  # then it cannot reopen
    # Of an imported campaign's ballots, so that the same file is not taken twice.
    fingerprint = models.CharField(max_length=64, null=True, unique=True, editable=False)  # noqa: DJ001

    class Meta:
        ordering = ["-closes_at", "-pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(threshold__gte=LOWEST_THRESHOLD), name="threshold_protects_students"
            ),
            models.CheckConstraint(
                condition=Q(closes_at__gte=F("opens_at")),
                name="campaign_closes_after_opening",
                violation_error_message=_("A campaign cannot close before it opens."),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def has_opened(self) -> bool:
        return self.state in (self.State.OPEN, self.State.CLOSED)

    @property
    def mail_key(self) -> str:
        """How the outbox keys of its invitations and reminders begin."""
        return f"digest:{self.pk}:"


class QuestionnaireChoice(models.Model):
    """What a rater group is asked about a type of course; a blank type means all others."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="choices")
    group = models.CharField(max_length=10, choices=RaterGroup, default=RaterGroup.STUDENT)
    course_type = models.CharField(max_length=100, blank=True)
    questionnaire = models.ForeignKey(Questionnaire, models.PROTECT, related_name="choices")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "group", "course_type"], name="one_questionnaire_choice"
            )
        ]


class SectionWindow(models.Model):
    """An earlier or later window for one section."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="windows")
    section = models.ForeignKey(Section, models.CASCADE, related_name="windows")
    opens_at = models.DateTimeField(_("Opens"))
    closes_at = models.DateTimeField(_("Closes"))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "section"], name="one_window"),
            models.CheckConstraint(
                condition=Q(closes_at__gte=F("opens_at")),
                name="window_closes_after_opening",
                violation_error_message=_("A window cannot close before it opens."),
            ),
        ]


class Mailing(models.Model):
    """One round of invitations or reminders, noted so that no round goes out twice."""

    class Kind(models.TextChoices):
        INVITATION = "invitation", _("Invitation")
        LAST_CALL = "last-call", _("Automatic reminder")
        REMINDER = "reminder", _("Reminder")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="mailings")
    kind = models.CharField(max_length=10, choices=Kind)
    # The opening or deadline that it is about; for a reminder, when the office asked for it.
    occasion = models.DateTimeField()
    created_at = models.DateTimeField(default=timezone.now)
    messages = models.PositiveIntegerField(null=True)  # set once they are in the outbox

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "kind", "occasion"], name="one_mailing")
        ]
