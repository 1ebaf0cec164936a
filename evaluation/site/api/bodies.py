"""Reading a request's JSON, within limits."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

import orjson
from django.utils.translation import gettext as _
from rest_framework import exceptions, negotiation, parsers

from surveys.base.sheets.limits import MEGABYTE

MOST_LEVELS = 20


class TooLarge(exceptions.APIException):
    status_code = 413


class AlwaysJson(negotiation.DefaultContentNegotiation):
    """`Accept` changes nothing: a client that asks for a PDF still gets its errors as JSON."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class JsonParser(parsers.BaseParser):
    media_type = "application/json"
    most_bytes = MEGABYTE
    most_containers = 60_000  # brackets within text count too

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        body = stream.read(self.most_bytes + 1)
        if len(body) > self.most_bytes:
            raise TooLarge(
                _("The request is larger than the limit of %(limit)s MB.")
                % {"limit": self.most_bytes // MEGABYTE}
            )
        # Counted before parsing, since an empty list takes 3 bytes to send and 60 to hold.
        if body.count(b"[") + body.count(b"{") > self.most_containers:
            raise TooLarge(
                _("The request has more than the limit of %(limit)s lists and objects.")
                % {"limit": f"{self.most_containers:,}"}
            )
        try:
            data = orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
        except orjson.JSONDecodeError as error:
            raise exceptions.ParseError(
                _("This is not JSON in UTF-8: see line %(line)s, column %(column)s.")
                % {"line": error.lineno, "column": error.colno}
            ) from None
        _check_nesting(data)
        return data


def _check_nesting(data: Any) -> None:
    level = [data]
    for _depth in range(MOST_LEVELS):
        level = [x for outer in level for x in _inside(outer) if type(x) in (dict, list)]
    if level:
        raise TooLarge(
            _("The request is nested deeper than the limit of %(limit)s levels.")
            % {"limit": MOST_LEVELS}
        )


def _inside(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()
