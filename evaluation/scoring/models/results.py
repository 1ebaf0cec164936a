from django.db import models
from django.utils.translation import gettext_lazy as _

from evaluation.scoring.models.runs import Analysis
from surveys.roster.models import Department, Person, Teaching


class TeachingResult(models.Model):
    """One teaching's figures in one run, named as in `models_engine.result.Subjects`.

    Unless it is scored, it has counts and nothing else.
    """

    class Status(models.TextChoices):
        SCORED = "scored", _("Scored")
        WITHHELD = "withheld", _("Too few answers")
        VOIDED = "voided", _("Voided")

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="results", db_index=False)
    teaching = models.ForeignKey(Teaching, models.PROTECT, related_name="results")
    teacher = models.ForeignKey(Person, models.PROTECT, related_name="results")
    # The section's department when the run was made.
    department = models.ForeignKey(Department, models.PROTECT, related_name="+", db_index=False)
    status = models.CharField(max_length=8, choices=Status)
    n = models.PositiveIntegerField()
    invited = models.PositiveIntegerField()  # 0 if unknown, as for imported ratings
    low_response = models.BooleanField(default=False)
    score = models.FloatField(null=True)
    exact = models.FloatField(null=True)
    se = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    grade = models.PositiveSmallIntegerField(null=True)
    borderline = models.BooleanField(default=False)
    tier = models.PositiveSmallIntegerField(null=True)
    rank = models.PositiveIntegerField(null=True)
    rank_best = models.PositiveIntegerField(null=True)
    rank_worst = models.PositiveIntegerField(null=True)
    quota_luck = models.FloatField(null=True)
    quota_tie = models.BooleanField(default=False)
    weighted = models.FloatField(null=True)
    relative_bp = models.FloatField(null=True)
    eda_bp = models.FloatField(null=True)
    shrunken = models.FloatField(null=True)
    # The rest of `Subjects`: counted, blank, one_answer, excluded, trimmed, overall, item_means,
    # distribution, contributions, group_scores, rater_scores, rater_shares and working. Also
    # `rater_counts`, and `void_reason` if voided. Defer it in lists.
    detail = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["analysis", "teaching"], name="one_result"),
            models.CheckConstraint(
                condition=models.Q(status="scored", score__isnull=False)
                | (~models.Q(status="scored") & models.Q(score__isnull=True)),
                name="only_scored_has_a_score",
            ),
        ]

    @property
    def response_rate(self) -> float | None:
        return self.n / self.invited if self.invited else None


class DepartmentResult(models.Model):
    """Means over the scored teachings of a department and all under it; none: the university."""

    analysis = models.ForeignKey(
        Analysis, models.CASCADE, related_name="departments", db_index=False
    )
    department = models.ForeignKey(Department, models.PROTECT, null=True, related_name="+")
    # The department above it when the run was made.
    parent = models.ForeignKey(
        Department, models.PROTECT, null=True, related_name="+", db_index=False
    )
    teachings = models.PositiveIntegerField()
    teachers = models.PositiveIntegerField()
    n = models.PositiveIntegerField()
    invited = models.PositiveIntegerField()
    score = models.FloatField()
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    item_means = models.JSONField()
    group_scores = models.JSONField()
    grade_counts = models.JSONField()  # best first

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["analysis", "department"], name="one_department_result"
            ),
            models.UniqueConstraint(
                fields=["analysis"],
                condition=models.Q(department=None),
                name="one_university_result",
            ),
        ]
