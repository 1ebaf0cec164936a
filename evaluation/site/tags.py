"""Tags and filters that every template has without `{% load %}`."""

import re
import zlib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from django import template
from django.template import Context, Node, RequestContext
from django.template.base import Parser, Token
from django.templatetags.i18n import do_translate
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from evaluation.reports import formats
from models_engine.scales import Wording

register = template.Library()
register.filter("moment", formats.moment)


class FixedWords(Node):
    """Words that depend on the language alone, so they are rendered once for each."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.rendered: dict[tuple[str, bool], str] = {}

    def render(self, context: Context) -> str:
        key = get_language(), context.autoescape
        if key not in self.rendered:
            self.rendered[key] = self.node.render(context)
        return self.rendered[key]


@register.tag
def translate(parser: Parser, token: Token) -> Node:
    """Django's tag, but quicker on a bare string, of which a page has dozens."""
    node = do_translate(parser, token)
    return (
        FixedWords(node)
        if re.fullmatch(r"""translate ("[^"]*"|'[^']*')""", token.contents)
        else node
    )


@register.simple_tag
@cache
def address(route: str) -> str:
    """`{% url %}` for a route without arguments, looked up once."""
    return reverse(route)


@register.simple_tag
@cache
def asset(name: str) -> str:
    """The address of one of our static files, which changes whenever the file does."""
    digest = zlib.crc32((Path(__file__).parent / f"static/{name}").read_bytes())
    return f"{static(name)}?v={digest:x}"


@register.filter
def worded(wording: Wording | None) -> str:
    """A bilingual text in the reader's language."""
    return wording.pick(get_language()) if wording else ""


@register.filter
def figure(value: float | str | None, places: int = 2) -> str:
    return formats.figure(value if isinstance(value, int | float) else None, places)


@register.filter
def percent(share: float | str | None, places: int = 0) -> str:
    return formats.percent(share if isinstance(share, int | float) else None, places)


@register.simple_tag(takes_context=True)
def sort_header(context: RequestContext, name: str, label: str, css: str = "") -> str:
    """A `<th>` that sorts by this column of `sorted_rows`, and reverses on a second click."""
    query = context.request.GET.copy()
    order = {name: "ascending", f"-{name}": "descending"}.get(query.get("sort", ""), "none")
    query["sort"] = f"-{name}" if order == "ascending" else name
    query.pop("page", None)
    return format_html(
        '<th scope="col" class="{}" aria-sort="{}"><a href="?{}">{}</a></th>',
        css,
        order,
        query.urlencode(),
        label,
    )


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, href: str, label: str) -> str:
    """A link in `<nav class="tabs">`, marked when it is the page being shown."""
    current = "page" if context.request.path == href else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', href, current, label)


@register.simple_tag(takes_context=True)
def search_box(context: RequestContext, label: str = "") -> str:
    """The `q` field of a `<form class="filters">`."""
    return format_html(
        '<label>{}<input type="search" name="q" value="{}"></label>',
        label or _("Search"),
        context.request.GET.get("q", ""),
    )


@register.simple_tag(takes_context=True)
def filter_select(
    context: RequestContext,
    name: str,
    label: str,
    choices: Iterable[Any],
    blank: str = "",
    default: str = "",
) -> str:
    """A drop-down of a `<form class="filters">`, which starts with `blank` or "All".

    `choices` is a mapping, or holds (value, label) pairs, model instances or plain values.
    `default` is the choice while the query has none.
    """
    pairs = [
        choice if isinstance(choice, tuple) else (getattr(choice, "pk", choice), choice)
        for choice in (choices.items() if isinstance(choices, Mapping) else choices)
    ]
    chosen = context.request.GET.get(name, default)
    options = format_html_join(
        "",
        '<option value="{}"{}>{}</option>',
        (
            (value, " selected" if str(value) == chosen else "", text)
            for value, text in [("", blank or _("All")), *pairs]
        ),
    )
    return format_html('<label>{}<select name="{}">{}</select></label>', label, name, options)
