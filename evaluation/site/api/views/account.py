"""The API's front door."""

from typing import Any

from django.conf import settings
from django.http import Http404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.site.api.endpoints import Endpoint
from evaluation.site.api.fields import PersonName, Shape
from surveys.base.campus import campus
from surveys.roster.models import Role


class Welcome(Shape):
    person = PersonName()
    roles = serializers.ListField(child=serializers.ChoiceField(Role.choices))
    read_only = serializers.BooleanField()  # type: ignore[assignment]
    university = serializers.CharField()
    time_zone = serializers.CharField()
    schema = serializers.URLField()
    docs = serializers.URLField()


class Root(Endpoint):
    roles = ()

    @extend_schema(responses=Welcome)
    def get(self, request: Request) -> Response:
        """Say who is calling, and where the reference is."""
        welcome = {
            "person": self.person,
            "roles": self.person.roles,
            "read_only": getattr(request.auth, "read_only", False),
            "university": campus().name,
            "time_zone": campus().time_zone,
            "schema": settings.SITE_URL + reverse("api-schema"),
            "docs": settings.SITE_URL + reverse("api-docs"),
        }
        return Response(Welcome(welcome).data)


class Nowhere(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise Http404
