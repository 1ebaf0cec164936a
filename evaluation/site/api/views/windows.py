"""Sections with dates of their own."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.site.api.endpoints import Endpoint, Listing
from evaluation.site.api.fields import CampusTime, SectionName, Shape
from surveys.campaigns.office.requests import held_campaign
from surveys.campaigns.planning import remove_window, set_window
from surveys.roster.models import Section


class Dates(Shape):
    opens_at = CampusTime()
    closes_at = CampusTime()


class Window(Dates):
    section = SectionName()


class Windows(Listing):
    """List the sections that have dates of their own."""

    shape = Window
    sorts = {"id": "pk", "opens_at": "opens_at", "closes_at": "closes_at"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        return held_campaign(ids["campaign_id"]).windows.select_related("section")


class OneWindow(Endpoint):
    @extend_schema(request=Dates, responses=Window)
    def put(self, request: Request, campaign_id: int, section_id: int) -> Response:
        """Give a section dates of its own."""
        campaign, section = held_campaign(campaign_id), get_object_or_404(Section, pk=section_id)
        dates = self.body(Dates)
        set_window(campaign, [section], by=self.person, **dates)
        return Response(Window({**dates, "section": section}).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, campaign_id: int, section_id: int) -> Response:
        """Give a section the campaign's dates again."""
        campaign = held_campaign(campaign_id)
        section = get_object_or_404(Section, pk=section_id, windows__campaign=campaign)
        remove_window(campaign, section, self.person)
        return Response(status=204)
