"""A table of figures, written once for the page, the workbook and the PDF."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any, Self

from django.utils.safestring import SafeString

from evaluation.reports.formats import NO_DATA, figure, percent
from surveys.base.sheets import Column, Sheet


class Link(str):
    """Text that a page links somewhere."""

    href: str

    def __new__(cls, text: str, href: str) -> Self:
        link = super().__new__(cls, text)
        link.href = href
        return link


class Shaded(float):
    """A figure in a heat map. `shade` runs from 1 (far below) through 4 to 7 (far above)."""

    shade: int

    def __new__(cls, value: float, shade: int) -> Self:
        shaded = super().__new__(cls, value)
        shaded.shade = shade
        return shaded


@dataclass(frozen=True)
class Table:
    """A column with a number format holds figures. The first column names the row."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    meanings: Mapping[str, str] = field(default_factory=dict)  # of headings that are codes

    def sheet(self, prefix: str = "") -> Sheet:
        return Sheet(prefix + self.title, self.columns, self.rows, 1)

    def texts(self) -> list[list[str]]:
        formats = [column.number_format for column in self.columns]
        return [list(map(written, row, formats)) for row in self.rows]

    def _heading(self, title: str) -> str:
        if meaning := self.meanings.get(title):
            return f'<abbr title="{escape(meaning)}">{escape(title)}</abbr>'
        return escape(title)

    def html(self) -> SafeString:
        """Built here because a template takes ten times as long over a heat map's cells."""
        kinds = ["num" if column.number_format else "" for column in self.columns]
        head = "".join(
            f'<th scope="col" class="{kind}">{self._heading(column.title)}</th>'
            for column, kind in zip(self.columns, kinds, strict=True)
        )
        body = "".join(
            f'<tr><th scope="row">{_linked(row[0], texts[0])}</th>'
            + "".join(map(_cell, row[1:], texts[1:], kinds[1:]))
            + "</tr>"
            for row, texts in zip(self.rows, self.texts(), strict=True)
        )
        return SafeString(
            f'<div class="table" tabindex="0" role="group" aria-label="{escape(self.title)}">'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        )


def written(value: Any, number_format: str) -> str:
    """A cell as Excel would show it under "0", "0.00", "0.0%" or "General"."""
    if value is None:
        return NO_DATA
    if isinstance(value, str):
        return str(value)
    if number_format in ("", "General"):
        return f"{value:.4g}" if isinstance(value, float) else str(value)
    places = number_format.partition(".")[2].count("0")
    return percent(value, places) if number_format.endswith("%") else figure(value, places)


def _linked(value: Any, text: str) -> str:
    if isinstance(value, Link):
        return f'<a href="{escape(value.href)}">{escape(text)}</a>'
    return escape(text)


def _cell(value: Any, text: str, kind: str) -> str:
    shade = f" heat-{value.shade}" if isinstance(value, Shaded) else ""
    return f'<td class="{kind}{shade}">{_linked(value, text)}</td>'
