"""Scores and grades, a row for each teaching."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language, gettext_noop
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from evaluation.reports.publishing import grades_changed_by
from evaluation.reports.teacher.views import READERS
from evaluation.reports.visibility import current_publications, reports_visible_to, runs_visible_to
from evaluation.scoring.models import Analysis, TeachingResult
from evaluation.site.api.endpoints import Listing
from evaluation.site.api.fields import (
    DepartmentFilter,
    Id,
    Named,
    PersonName,
    SectionName,
    Shape,
    staff_filter,
)
from surveys.base.audit import record
from surveys.campaigns.office.requests import teaching_words
from surveys.roster.models import Person, Role


class GradeName(serializers.CharField):
    def __init__(self, source: str) -> None:
        super().__init__(source=source, allow_null=True, help_text="In the caller's language.")

    def to_representation(self, value: Any) -> str:
        return str(value.pick(get_language()))


class GradeNumber(serializers.IntegerField):
    def __init__(self, source: str) -> None:
        super().__init__(source=source, allow_null=True, help_text="1 is the best.")

    def to_representation(self, value: int) -> int:
        return value + 1


class Rank(Shape):
    place = serializers.IntegerField()
    best = serializers.IntegerField(allow_null=True, help_text="The plausible range.")
    worst = serializers.IntegerField(allow_null=True)


class Result(Shape):
    id = serializers.IntegerField(help_text="Also the id of its report.")
    run = serializers.IntegerField(source="analysis.run_id")
    term = Named(source="analysis.run.campaign.term")
    campaign = Named(source="analysis.run.campaign")
    questionnaire = Named(
        source="analysis.questionnaire", help_text="Scores compare only within one."
    )
    teaching = serializers.IntegerField(source="teaching_id")
    teacher = PersonName()
    section = SectionName(source="teaching.section")
    department = Named()
    status = serializers.ChoiceField(TeachingResult.Status.choices)
    ballots = serializers.IntegerField(source="n")
    invited = serializers.IntegerField(help_text="0 if unknown.")
    low_response = serializers.BooleanField()
    score = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True, help_text="The 95% interval.")
    high = serializers.FloatField(allow_null=True)
    grade = GradeName(source="grade_name")
    grade_number = GradeNumber(source="grade")
    borderline = serializers.BooleanField(help_text="The interval crosses a grade's cut-off.")
    tier = serializers.IntegerField(allow_null=True)
    rank = serializers.SerializerMethodField(help_text="In the university. Only for the office.")

    @extend_schema_field(Rank(allow_null=True))
    def get_rank(self, result: TeachingResult) -> dict[str, int | None] | None:
        if result.rank is None or not self.context["viewer"].is_office:
            return None
        return {"place": result.rank, "best": result.rank_best, "worst": result.rank_worst}


def _listed(viewer: Person) -> QuerySet[TeachingResult]:
    results = reports_visible_to(viewer)
    return results.select_related("teacher", "teaching__section", "department").defer("detail")


class Results(Listing):
    """List results.

    These are the latest published version of each campaign, unless `run` is given. A teacher gets
    their own, and a head their departments'. Only the office gets unpublished runs. Fetching other
    people's results goes in the audit trail.
    """

    roles: Sequence[Role] = READERS
    shape = Result
    filters = {
        "run": Id(source="analysis__run", required=False),
        "campaign": Id(source="analysis__run__campaign", required=False),
        "term": Id(source="analysis__run__campaign__term", required=False),
        "department": DepartmentFilter("department"),
        "teacher": staff_filter("teacher"),
        "status": serializers.ChoiceField(TeachingResult.Status.choices, required=False),
    }
    searched = teaching_words("teaching__")
    sorts = {
        "id": "pk",
        "score": "score",
        "ballots": "n",
        "teacher": "teacher__name",
        "course": "teaching__section__course_name",
    }

    def rows(self, **ids: int) -> QuerySet[Any]:
        results = _listed(self.person)
        if "analysis__run" not in self.query:
            results = results.filter(analysis__run__publication__in=current_publications())
        return results

    def complete(self, page: list[Any]) -> list[Any]:
        related = Analysis.objects.select_related("run__campaign__term", "questionnaire")
        analyses = related.in_bulk({result.analysis_id for result in page})
        for result in page:
            result.analysis = analyses[result.analysis_id]
            result.grade_name = result.analysis.grade_name(result.grade)
        if runs := {r.analysis.run for r in page if r.teacher_id != self.person.pk}:
            subject = ", ".join(sorted(f"{run.campaign.name} #{run.number}" for run in runs))
            record(self.person, gettext_noop("Fetched results through the API"), subject)
        return page


class Before(Shape):
    status = serializers.ChoiceField(TeachingResult.Status.choices)
    score = serializers.FloatField(allow_null=True)
    grade = GradeName(source="grade_name")
    grade_number = GradeNumber(source="grade")


class GradeChange(Result):
    before = Before()


class GradeChanges(Results):
    """List the results whose grade or status this run changes.

    It is compared with the version that it replaced, or would replace if it were published.
    """

    roles = (Role.OFFICE,)
    shape = GradeChange
    filters = {}

    def rows(self, **ids: int) -> QuerySet[Any]:
        run = get_object_or_404(runs_visible_to(self.person), pk=ids["run_id"])
        self.before = {change.teaching_id: change.before for change in grades_changed_by(run)}
        return _listed(self.person).filter(analysis__run=run, teaching__in=self.before)

    def complete(self, page: list[Any]) -> list[Any]:
        for result in page:
            result.before = self.before[result.teaching_id]
        return super().complete(page)
