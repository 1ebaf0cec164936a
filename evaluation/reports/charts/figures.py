"""Charts with their captions and numbers, for `shared/chart.html`, and sections made of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.http import HttpRequest

from evaluation.reports.charts.drawing import Spec, already_drawn, drawn
from evaluation.reports.charts.tables import Table
from evaluation.reports.charts.theme import NARROW


@dataclass
class Figure:
    """The table's title is the caption. `add_charts` fills in the last five fields."""

    spec: Spec
    table: Table
    note: str = ""
    svg: str = ""
    narrow_svg: str = ""
    number: int = 0
    fetches: bool = False  # this one asks for all that are not drawn yet
    replaces: bool = False  # this one is in the answer


class Stat(NamedTuple):
    label: str
    value: str
    note: str = ""


@dataclass
class Section:
    """Part of a page, for `office/runs/section.html`."""

    key: str
    title: str
    paragraphs: list[str] = field(default_factory=list)
    notices: list[tuple[str, str]] = field(default_factory=list)  # CSS class, text
    stats: list[Stat] = field(default_factory=list)
    table: Table | None = None  # shown above the figures
    figures: list[Figure] = field(default_factory=list)
    appendices: list[Table] = field(default_factory=list)  # shown below them

    @property
    def pairs(self) -> list[list[Figure]]:
        return in_pairs(self.figures)


def in_pairs(figures: list[Figure]) -> list[list[Figure]]:
    return [figures[at : at + 2] for at in range(0, len(figures), 2)]


def tables_of(sections: Iterable[Section]) -> Iterator[Table]:
    for section in sections:
        if section.table:
            yield section.table
        yield from (figure.table for figure in section.figures)
        yield from section.appendices


def add_charts(request: HttpRequest, figures: Sequence[Figure]) -> None:
    """Give the figures their SVG, without keeping a first reader waiting.

    The page comes with the charts that have been drawn before. If any are missing, htmx asks for
    the same address again and swaps them in, so the page needs `shared/htmx.html`.
    """
    specs, follow_up = [figure.spec for figure in figures], "HX-Request" in request.headers
    specs += [spec | NARROW for spec in specs]
    charts = drawn(specs) if follow_up or "draw" in request.GET else already_drawn(specs)
    pairs = list(zip(charts[: len(figures)], charts[len(figures) :], strict=True))
    first_missing = next((n for n, pair in enumerate(pairs) if not all(pair)), None)
    for n, (figure, pair) in enumerate(zip(figures, pairs, strict=True)):
        figure.svg, figure.narrow_svg = pair if all(pair) else ("", "")
        figure.number = n
        figure.fetches, figure.replaces = n == first_missing, follow_up


def add_section_charts(request: HttpRequest, sections: Iterable[Section]) -> None:
    add_charts(request, [figure for section in sections for figure in section.figures])
