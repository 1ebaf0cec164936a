"""Scores and grades, a row for each teaching."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import get_language, gettext_noop
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from evaluation.reports.teacher.views import READERS
from evaluation.reports.visibility import current_publications, reports_visible_to
from evaluation.scoring.models import Analysis, TeachingResult
from evaluation.site.api.endpoints import Listing
from evaluation.site.api.fields import Id, Named, PersonName, SectionName, Shape
from surveys.base.audit import record
from surveys.campaigns.office.requests import teaching_words


class Rank(Shape):
    place = serializers.IntegerField()
    best = serializers.IntegerField(allow_null=True, help_text="The plausible range.")
    worst = serializers.IntegerField(allow_null=True)


class Result(Shape):
    id = serializers.IntegerField(help_text="Also the id of its report.")
    run = serializers.IntegerField(source="analysis.run_id")
    campaign = serializers.IntegerField(source="analysis.run.campaign_id")
    questionnaire = serializers.IntegerField(
        source="analysis.questionnaire_id", help_text="Scores compare only within one."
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
    grade = serializers.SerializerMethodField()
    borderline = serializers.BooleanField(help_text="The interval crosses a grade's cut-off.")
    tier = serializers.IntegerField(allow_null=True)
    rank = serializers.SerializerMethodField(help_text="In the university. Only for the office.")

    def get_grade(self, result: TeachingResult) -> str | None:
        name = result.analysis.grade_name(result.grade)
        return name.pick(get_language()) if name else None

    @extend_schema_field(Rank(allow_null=True))
    def get_rank(self, result: TeachingResult) -> dict[str, int | None] | None:
        if result.rank is None or not self.context["viewer"].is_office:
            return None
        return {"place": result.rank, "best": result.rank_best, "worst": result.rank_worst}


class Results(Listing):
    """List results.

    These are the latest published version of each campaign, unless `run` is given. A teacher gets
    their own, and a head their departments'. Only the office gets unpublished runs. Fetching other
    people's results goes in the audit trail.
    """

    roles = READERS
    shape = Result
    filters = {
        "run": Id(source="analysis__run", required=False),
        "campaign": Id(source="analysis__run__campaign", required=False),
        "term": Id(source="analysis__run__campaign__term", required=False),
        "department": Id(required=False),
        "teacher": serializers.CharField(
            source="teacher__number__iexact", required=False, help_text="A staff ID."
        ),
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
        results = reports_visible_to(self.person)
        if "analysis__run" not in self.query:
            results = results.filter(analysis__run__publication__in=current_publications())
        return results.select_related("teacher", "teaching__section", "department").defer("detail")

    def complete(self, page: list[Any]) -> list[Any]:
        analyses = Analysis.objects.select_related("run__campaign").in_bulk(
            {result.analysis_id for result in page}
        )
        for result in page:
            result.analysis = analyses[result.analysis_id]
        if runs := {r.analysis.run for r in page if r.teacher_id != self.person.pk}:
            subject = ", ".join(sorted(f"{run.campaign.name} #{run.number}" for run in runs))
            record(self.person, gettext_noop("Fetched results through the API"), subject)
        return page
