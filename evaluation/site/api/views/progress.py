"""How a campaign is going. Counts only."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from evaluation.site.api.endpoints import Listing
from evaluation.site.api.fields import DepartmentFilter, Named, PersonName, SectionName, Shape
from surveys.campaigns.completion import students_visible_to
from surveys.campaigns.models import Campaign
from surveys.campaigns.office.requests import PERSON_WORDS, held_campaign, teaching_words
from surveys.campaigns.response_rates import DEPARTMENT, RATE, boxes_visible_to
from surveys.roster.models import Role


class ResponseRate(Shape):
    teaching = serializers.IntegerField(source="teaching_id")
    teacher = PersonName(source="teaching.teacher")
    section = SectionName(source="teaching.section")
    department = Named(source="teaching.section.department")
    invited = serializers.IntegerField()
    ballots = serializers.IntegerField()
    rate = serializers.FloatField(allow_null=True)


class Student(PersonName):
    department = Named(allow_null=True)
    home_class = serializers.CharField(help_text="Cohort or tutor group. May be empty.")
    finished = serializers.BooleanField(
        allow_null=True, help_text="Null for the caller's own students."
    )


class ResponseRates(Listing):
    """Count the ballots of each teaching.

    A head gets their own departments, and no imported campaign.
    """

    roles = (Role.OFFICE, Role.HEAD)
    shape = ResponseRate
    filters = {"department": DepartmentFilter(DEPARTMENT)}
    searched = teaching_words("teaching__")
    sorts = {"id": "pk", "rate": "rate", "ballots": "ballots", "invited": "invited"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        pk, is_office = ids["campaign_id"], self.person.is_office
        campaign = get_object_or_404(Campaign, pk=pk) if is_office else held_campaign(pk)
        boxes = boxes_visible_to(self.person, campaign)
        return boxes.annotate(rate=RATE).select_related("teaching__teacher", DEPARTMENT)


class Completion(Listing):
    """Say which students have finished everything."""

    shape = Student
    filters = {
        "finished": serializers.BooleanField(required=False),
        "number": serializers.CharField(
            source="number__iexact", required=False, help_text="A student ID."
        ),
        "department": DepartmentFilter("department"),
        "home_class": serializers.CharField(
            source="home_class__iexact", required=False, help_text="A home class's full name."
        ),
    }
    searched = (*PERSON_WORDS, "home_class")
    sorts = {"number": "number", "name": "name"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        campaign = held_campaign(ids["campaign_id"])
        students = students_visible_to(self.person, campaign, self.query.pop("finished", None))
        return students.select_related("department")
