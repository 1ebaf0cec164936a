from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evaluation.scoring.models import TeachingResult
from surveys.campaigns.models import Campaign
from surveys.roster.models import Person, Teaching


class Reply(models.Model):
    """A teacher's reply or improvement plan. It goes with every version of the report."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="replies", db_index=False)
    teaching = models.ForeignKey(Teaching, models.PROTECT, related_name="replies")
    text = models.TextField()
    written_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "teaching"], name="one_reply")]


class Appeal(models.Model):
    """A teacher's objection to one version of a report, and the office's answer."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting for an answer")
        UPHELD = "upheld", _("Upheld")
        REJECTED = "rejected", _("Not upheld")

    result = models.OneToOneField(TeachingResult, models.PROTECT, related_name="appeal")
    grounds = models.TextField()
    made_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    answer = models.TextField(blank=True)
    answered_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(state="waiting", answer="", answered_at=None)
                | models.Q(state__in=["upheld", "rejected"], answered_at__isnull=False)
                & ~models.Q(answer=""),
                name="decision_has_an_answer",
            )
        ]
