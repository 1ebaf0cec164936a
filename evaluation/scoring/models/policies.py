import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from surveys.campaigns.models import Campaign
from surveys.roster.models import Person


class Policy(models.Model):
    """One version of a set of scoring rules. It never changes; an edit makes a new version."""

    family = models.UUIDField(default=uuid.uuid4)
    version = models.PositiveIntegerField(default=1)
    name = models.CharField(_("Name"), max_length=200)
    rules = models.JSONField(default=dict)  # see `rules.STANDARD_RULES`
    # Questionnaire family → {"cutoffs", "manual_weights", "judgements"}, each optional.
    # Judgements map a node's code to {"children": [code], "weights", "matrices"}.
    specifics = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name", "-version"]
        constraints = [
            models.UniqueConstraint(fields=["family", "version"], name="one_policy_version")
        ]

    def __str__(self) -> str:
        return f"{self.name} (v{self.version})"


class CampaignPolicy(models.Model):
    """A choice of policy for a campaign. The latest holds; one made after opening has a reason.

    With no campaign, it is the default for campaigns that open later. No policy: standard rules.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="policy_choices")
    policy = models.ForeignKey(Policy, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)
    by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
