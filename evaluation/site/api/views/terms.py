"""Reading the roster."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from evaluation.site.api.endpoints import Listing
from evaluation.site.api.fields import (
    DepartmentFilter,
    Named,
    PersonName,
    SectionName,
    Shape,
    staff_filter,
)
from surveys.campaigns.office.requests import teaching_words
from surveys.roster import models
from surveys.roster.rated import rated_teachings


class Department(Named):
    part_of = Named(source="parent", allow_null=True)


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
        return models.Department.objects.select_related("parent")


class Teachings(Listing):
    """List the teachings that get rated in a term."""

    shape = Teaching
    filters = {
        "teacher": staff_filter("teacher"),
        "course_code": serializers.CharField(source="section__course_code", required=False),
        "department": DepartmentFilter("section__department"),
    }
    searched = teaching_words()
    sorts = {"id": "pk", "teacher": "teacher__name", "course": "section__course_name"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        term = get_object_or_404(models.Term, pk=ids["term_id"])
        return rated_teachings(term.pk).select_related("teacher", "section__department")
