"""Sorting and paging of long lists, for `shared/pager.html` and the `sort_header` tag."""

from collections.abc import Mapping
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import F, Func, QuerySet
from django.http import HttpRequest

from surveys.base.alphabet import Alphabetical

PAGE_SIZE = 50


def sorted_rows(
    request: HttpRequest, rows: QuerySet[Any, Any], columns: Mapping[str, str | Func]
) -> QuerySet[Any, Any]:
    """Order by `?sort=name` or `?sort=-name`. `columns` maps names to fields; the first leads.

    A field that ends in "name" is sorted alphabetically.
    """
    asked = request.GET.get("sort", "")
    column = columns.get(asked.removeprefix("-")) or next(iter(columns.values()))
    key = _key_of(column) if isinstance(column, str) else column
    order = key.desc if asked.startswith("-") else key.asc
    return rows.order_by(order(nulls_last=True), "pk")


def _key_of(field: str) -> F | Func:
    return Alphabetical(field) if field.endswith("name") else F(field)


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def query_text(request: HttpRequest, name: str = "q") -> str:
    """A search word or filter from the address. PostgreSQL refuses NUL in text."""
    return request.GET.get(name, "").replace("\0", "").strip()[:200]


def is_id(text: str) -> bool:
    """Digits, and few enough for the database to compare."""
    return text.isdecimal() and len(text) < 19


def query_id(request: HttpRequest, name: str) -> int | None:
    text = query_text(request, name)
    return int(text) if is_id(text) else None
