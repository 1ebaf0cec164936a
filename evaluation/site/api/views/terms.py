"""Reading the roster."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from evaluation.site.api.endpoints import Listing
from evaluation.site.api.fields import Id, Named, PersonName, SectionName, Shape
from surveys.campaigns.office.requests import teaching_words
from surveys.roster import models
from surveys.roster.rated import rated_teachings


class Department(Named):
    part_of = serializers.IntegerField(source="parent_id", allow_null=True)


class Teaching(Shape):
    id = serializers.IntegerField()
    teacher = PersonName()
    section = SectionName()
    department = Named(source="section.department")


class Terms(Listing):
    """List the terms."""

    shape = Named
    filters = {"name": serializers.CharField(required=False)}
    sorts = {"id": "pk", "name": "name"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        return models.Term.objects.all()


class Departments(Listing):
    """List the departments."""

    shape = Department
    searched = ("name",)
    sorts = {"id": "pk", "name": "name"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        return models.Department.objects.all()


class Teachings(Listing):
    """List the teachings that get rated in a term."""

    shape = Teaching
    filters = {
        "teacher": serializers.CharField(
            source="teacher__number__iexact", required=False, help_text="A staff ID."
        ),
        "course_code": serializers.CharField(source="section__course_code", required=False),
        "department": Id(source="section__department", required=False),
    }
    searched = teaching_words()
    sorts = {"id": "pk", "teacher": "teacher__name", "course": "section__course_name"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        term = get_object_or_404(models.Term, pk=ids["term_id"])
        return rated_teachings(term.pk).select_related("teacher", "section__department")
