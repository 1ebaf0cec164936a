"""Reading appeals, so that a personnel system can wait for their answers."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from evaluation.reports import models
from evaluation.reports.appeals import appeals_to_answer
from evaluation.site.api.endpoints import Listing
from evaluation.site.api.fields import Id, PersonName, SectionName, Shape, staff_filter


class Appeal(Shape):
    id = serializers.IntegerField()
    result = serializers.IntegerField(source="result_id", help_text="In the version appealed.")
    teaching = serializers.IntegerField(source="result.teaching_id")
    teacher = PersonName(source="result.teacher")
    section = SectionName(source="result.teaching.section")
    state = serializers.ChoiceField(models.Appeal.State.choices)
    grounds = serializers.CharField()
    answer = serializers.CharField()
    created_at = serializers.DateTimeField(source="made_at")
    answered_at = serializers.DateTimeField(allow_null=True)


class Appeals(Listing):
    """List the appeals, apart from the caller's own."""

    shape = Appeal
    filters = {
        "campaign": Id(source="result__analysis__run__campaign", required=False),
        "teacher": staff_filter("result__teacher"),
        "state": serializers.ChoiceField(models.Appeal.State.choices, required=False),
    }

    def rows(self, **ids: int) -> QuerySet[Any]:
        appeals = appeals_to_answer(self.person).defer("result__detail")
        return appeals.select_related("result__teacher", "result__teaching__section")
