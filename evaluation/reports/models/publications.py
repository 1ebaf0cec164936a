from django.db import models
from django.utils import timezone

from evaluation.scoring.models import Run
from surveys.campaigns.models import Campaign
from surveys.roster.models import Person


class Publication(models.Model):
    """A run released to teachers. It is frozen; a correction is the next version."""

    campaign = models.ForeignKey(
        Campaign, models.PROTECT, related_name="publications", db_index=False
    )
    version = models.PositiveIntegerField()
    run = models.OneToOneField(Run, models.PROTECT, related_name="publication")
    reason = models.TextField(blank=True)  # for a correction
    visible_from = models.DateTimeField()
    appeals_until = models.DateTimeField()
    announced = models.BooleanField(default=False)
    by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "version"], name="one_publication"),
            models.CheckConstraint(
                condition=models.Q(version=1) | ~models.Q(reason=""), name="correction_has_reason"
            ),
            models.CheckConstraint(
                condition=models.Q(appeals_until__gte=models.F("visible_from")),
                name="appeals_follow_publication",
            ),
        ]
