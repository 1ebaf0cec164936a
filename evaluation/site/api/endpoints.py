"""What every endpoint shares: its caller, its checked input, and paging."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from evaluation.site.api.fields import Shape
from surveys.base.paging import PAGE_SIZE, sorted_rows
from surveys.campaigns.office.requests import matching
from surveys.roster.models import Person, Role

LARGEST_PAGE = 1000


class Endpoint(APIView):
    roles: Sequence[Role] = (Role.OFFICE,)  # none: anyone signed in
    takes_tokens = True

    @property
    def person(self) -> Person:
        return cast(Person, self.request.user)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # Django would take such a body for an empty one, and a PATCH would quietly do nothing.
        if "Transfer-Encoding" in request.headers and not request.headers.get("Content-Length"):
            raise ParseError(_("Send the request with a Content-Length, not in chunks."))
        # Only lists take parameters: `POST rosters/?dry_run=true` must not store a roster.
        if request.method not in SAFE_METHODS or not isinstance(self, Listing):
            checked(Shape(data=request.query_params.dict()))

    def body(self, shape: type[Shape], *, partial: bool = False) -> dict[str, Any]:
        return checked(shape(data=self.request.data, partial=partial))


def checked(given: Shape) -> dict[str, Any]:
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


class Listing(Endpoint):
    """A paged list. A filter's `source` is its lookup; the first of `sorts` is the default."""

    shape: type[Shape]
    filters: Mapping[str, serializers.Field[Any, Any, Any, Any]] = {}
    searched: Sequence[str] = ()
    sorts: Mapping[str, str] = {"id": "pk"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        raise NotImplementedError

    def complete(self, page: list[Any]) -> list[Any]:
        """Add to a page's rows what is best fetched for all of them at once."""
        return page

    @classmethod
    def query_shape(cls) -> type[Shape]:
        orders = [sign + name for name in cls.sorts for sign in ("", "-")]
        fields = {
            **cls.filters,
            "sort": serializers.ChoiceField(orders, default=orders[0]),
            "page": serializers.IntegerField(min_value=1, max_value=10**7, default=1),
            "page_size": serializers.IntegerField(
                min_value=1, max_value=LARGEST_PAGE, default=PAGE_SIZE
            ),
        }
        if cls.searched:
            fields["q"] = serializers.CharField(
                max_length=200, default="", allow_blank=True, help_text="Words to search for."
            )
        return type(f"{cls.__name__}Query", (Shape,), fields)

    @cached_property
    def query(self) -> dict[str, Any]:
        # A plain dict, or DRF would read an absent true-or-false filter as false.
        return checked(self.query_shape()(data=self.request.query_params.dict()))

    def get(self, request: Request, **ids: int) -> Response:
        rows = self.rows(**ids)  # first, since it may take a filter out of `query` for itself
        lookups = dict(self.query)
        number, size, _sort, _q = (lookups.pop(k, "") for k in ("page", "page_size", "sort", "q"))
        rows = rows.filter(matching(request, *self.searched), **lookups)
        rows = sorted_rows(request, rows, self.sorts)
        count = rows.count()
        # Sorting bare ids, and joining only one page of them, keeps a large term quick.
        wanted = list(rows.values_list("pk", flat=True)[(number - 1) * size : number * size])
        page = self.complete(list(rows.filter(pk__in=wanted)))
        return Response(
            {
                "count": count,
                "next": self._link(number + 1) if number * size < count else None,
                "previous": self._link(number - 1) if number > 1 else None,
                "results": self.shape(page, many=True, context={"viewer": self.person}).data,
            }
        )

    def _link(self, number: int) -> str:
        return replace_query_param(settings.SITE_URL + self.request.get_full_path(), "page", number)
