"""Releasing runs to teachers."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.reports import models
from evaluation.reports.publishing import APPEAL_DAYS, publish_run, withdraw_publication
from evaluation.scoring.models import Run
from evaluation.site.api.endpoints import Endpoint, Listing
from evaluation.site.api.fields import CampusTime, Id, Named, Reference, Shape


class Publication(Shape):
    id = serializers.IntegerField()
    campaign = Named()
    version = serializers.IntegerField()
    run = serializers.IntegerField(source="run_id")
    reason = serializers.CharField()
    visible_from = serializers.DateTimeField()
    appeals_until = serializers.DateTimeField()


class NewPublication(Shape):
    run = Reference(Run.objects.all())
    visible_from = CampusTime(required=False, help_text="By default, now.")
    appeal_days = serializers.IntegerField(default=APPEAL_DAYS)
    reason = serializers.CharField(default="", allow_blank=True, help_text="For a correction.")


class Publications(Listing):
    """List every version of every publication."""

    shape = Publication
    filters = {"campaign": Id(required=False), "term": Id(source="campaign__term", required=False)}
    sorts = {"id": "pk", "visible_from": "visible_from"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        return models.Publication.objects.select_related("campaign")

    @extend_schema(request=NewPublication, responses={201: Publication})
    def post(self, request: Request) -> Response:
        """Publish a finished run.

        Once teachers can read it, it is frozen. A correction is a new run, with a reason.
        """
        publication = publish_run(by=self.person, **self.body(NewPublication))
        return Response(Publication(publication).data, status=201)


class OnePublication(Endpoint):
    @extend_schema(responses=Publication)
    def get(self, request: Request, publication_id: int) -> Response:
        """Read a publication."""
        return Response(Publication(get_object_or_404(models.Publication, pk=publication_id)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, publication_id: int) -> Response:
        """Withdraw a publication whose date has not come."""
        withdraw_publication(get_object_or_404(models.Publication, pk=publication_id), self.person)
        return Response(status=204)
