from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from evaluation.scoring.models.policies import Policy
from models_engine.scales import Wording
from surveys.base.models import Job
from surveys.campaigns.models import Campaign
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person, Teaching


class Run(models.Model):
    """One execution of the models on a closed campaign. It never changes once finished."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="runs")
    number = models.PositiveIntegerField()  # within the campaign
    job = models.OneToOneField(Job, models.PROTECT, related_name="run")
    policy = models.ForeignKey(Policy, models.PROTECT, null=True, related_name="+")
    policy_name = models.CharField(max_length=220, blank=True)  # blank: the built-in rules
    policy_change = models.TextField(blank=True)  # why it changed after opening; goes on reports
    # A trial is under other rules, to compare with its baseline. It is never published, and has
    # only rounded scores, grades and ranks: no detail, account or department results.
    trial = models.BooleanField(default=False)
    baseline = models.ForeignKey("self", models.PROTECT, null=True, related_name="trials")
    trial_official = models.CharField(max_length=20, blank=True)  # instead of the policy's
    voided = models.JSONField(default=dict)  # teaching id → reason, when the run was started
    reuses = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")  # its models
    settings = models.JSONField(default=dict)  # models_engine.ModelSettings, without `trained`
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)  # set in the transaction that stores results

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="one_run"),
            models.CheckConstraint(
                condition=models.Q(trial=True, baseline__isnull=False)
                | models.Q(trial=False, baseline__isnull=True, trial_official=""),
                name="only_a_trial_has_a_baseline",
            ),
        ]

    def __str__(self) -> str:
        wording, names = self.title()
        return gettext(wording) % names

    def title(self) -> tuple[str, dict[str, object]]:
        """The untranslated wording, and what fills it."""
        wording = gettext_noop("Run %(number)s of %(campaign)s")
        if self.trial:
            wording = gettext_noop("Trial %(number)s of %(campaign)s")
        return wording, {"number": self.number, "campaign": self.campaign}


class AnalysisManager(models.Manager["Analysis"]):
    def get_queryset(self) -> models.QuerySet["Analysis"]:
        return super().get_queryset().defer("account", "trained")


class Analysis(models.Model):
    """A run's work on one questionnaire. Means, ranks and comparisons stay within it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="analyses")
    questionnaire = models.ForeignKey(Questionnaire, models.PROTECT, related_name="+")
    rules = models.JSONField()  # models_engine.Rules, as applied
    official = models.CharField(max_length=20)  # the score that counts, after any fallback
    weights = models.JSONField()  # one per item, in the layout's order
    groups = models.JSONField()  # codes, in the order of `group_scores`
    raters = models.JSONField()  # rater groups, in the order of `rater_scores`
    cutoffs = models.JSONField()
    grades = models.JSONField()  # wordings, best first
    tiers = models.JSONField()  # account["som"]["tiers"], or []
    # Large: defer these two when reaching this row through `select_related`.
    account = models.JSONField()  # models_engine.result.Account
    trained = models.JSONField(null=True)

    objects = AnalysisManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "questionnaire"], name="one_analysis")
        ]

    def grade_name(self, grade: int | None) -> Wording | None:
        return None if grade is None else Wording(**self.grades[grade])


class Voiding(models.Model):
    """A teaching whose ballots later runs leave out, as when the wrong teacher was named."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="voidings")
    teaching = models.ForeignKey(Teaching, models.PROTECT, related_name="+")
    reason = models.TextField()
    by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")  # none: at closing
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "teaching"], name="one_voiding")]
