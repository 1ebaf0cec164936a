"""The OpenAPI schema."""

import json
from functools import cache
from typing import Any

from django.http import HttpResponse
from django.urls import include, path, reverse
from django.utils import translation
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.encoders import JSONEncoder

from evaluation.site.api.endpoints import Endpoint, Listing
from evaluation.site.api.errors import CODES
from evaluation.site.api.fields import Detail, Shape
from evaluation.site.api.routes import ROUTES, load_view


class Error(Shape):
    code = serializers.ChoiceField(list(CODES.values()))
    message = serializers.CharField()
    details = Detail(many=True)


class Failure(Shape):
    error = Error()


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "evaluation.site.api.callers.TokenAuthentication"
    name = "token"

    def get_security_requirement(self, auto_schema: Any) -> Any:
        return {self.name: []} if auto_schema.view.takes_tokens else None

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class BrowserScheme(SessionScheme):  # type: ignore[no-untyped-call]
    target_class = "evaluation.site.api.callers.BrowserAuthentication"
    name = "browser"


@cache
def _page_of(shape: type[Shape]) -> Any:
    fields: dict[str, Any] = {
        "count": serializers.IntegerField(),
        "next": serializers.URLField(allow_null=True),
        "previous": serializers.URLField(allow_null=True),
        "results": shape(many=True),
    }
    return inline_serializer(f"{shape.__name__}Page", fields)


class Operation(AutoSchema):
    """Describes a `Listing` from its declarations, and adds roles and failures to everything."""

    view: Any

    def _is_listing(self) -> bool:
        return isinstance(self.view, Listing) and self.method == "GET"

    def get_operation_id(self) -> str:
        name = next(name for _route, view, name in ROUTES if view.endswith(self._view_name()))
        return f"{self.method.lower()}-{name.removeprefix('api-')}"

    def _view_name(self) -> str:
        return f".{type(self.view).__name__}"

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def _words(self) -> list[str]:
        text = getattr(self.view, self.method.lower()).__doc__ or self.view.__doc__
        return [" ".join(part.split()) for part in text.split("\n\n")]

    def get_summary(self) -> str:
        return self._words()[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        who = ", ".join(role.value for role in self.view.roles) or "anyone signed in"
        return "\n\n".join([*self._words()[1:], f"Open to: {who}."])

    def get_override_parameters(self) -> list[Any]:
        return [self.view.query_shape()] if self._is_listing() else []

    def get_response_serializers(self) -> Any:
        return _page_of(self.view.shape) if self._is_listing() else None

    def get_operation(self, *args: Any, **options: Any) -> Any:
        operation = super().get_operation(*args, **options)
        if operation:
            failure = OpenApiResponse(Failure, "A failure")
            operation["responses"]["default"] = self._get_response_for_code(failure, "400")  # type: ignore[no-untyped-call]
        return operation


@cache
def schema_text() -> str:
    routes = [path(route, load_view(view)) for route, view, _name in ROUTES]
    patterns = [path(reverse("api-root").removeprefix("/"), include(routes))]
    with translation.override("en"):
        schema = SchemaGenerator(patterns=patterns).get_schema(public=True)  # type: ignore[no-untyped-call]
        return json.dumps(schema, cls=JSONEncoder, ensure_ascii=False)


class Schema(Endpoint):
    authentication_classes = permission_classes = throttle_classes = ()

    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(schema_text(), content_type="application/json")
