"""Analyses of uploaded tables."""

from django.db import models
from django.utils import timezone

from surveys.base.models import Job

#: The fields of a `StudyRow` that are the engine's columns of the same names.
FIGURES = ("rank", "score", "grade", "tier", "relative_bp", "eda_bp")


class TableStudy(models.Model):
    """A table with a row per subject. The fields after `source` are filled when its job ends."""

    name = models.CharField(max_length=200)
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    size = models.PositiveIntegerField()  # rows
    plan = models.JSONField()  # TablePlan.to_data()
    rules = models.JSONField()
    settings = models.JSONField()
    source = models.BinaryField()  # the chosen columns, as JSON; emptied when the job ends
    account = models.JSONField(null=True)  # Result.account
    summary = models.JSONField(null=True)  # {"items", "groups", "grades", "warnings"}
    workbook = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return self.name


class StudyRow(models.Model):
    study = models.ForeignKey(TableStudy, models.CASCADE, related_name="rows")
    name = models.TextField()
    rank = models.PositiveIntegerField(null=True)
    score = models.FloatField(null=True)
    grade = models.PositiveSmallIntegerField(null=True)  # index into the summary's grades
    tier = models.PositiveSmallIntegerField(null=True)
    relative_bp = models.FloatField(null=True)
    eda_bp = models.FloatField(null=True)
    group_scores = models.JSONField()
