"""The report's simple charts, written straight as SVG for both page and PDF.

A term has tens of thousands of them, and Vega-Lite takes tens of milliseconds over each. Positions
across are percentages, so that on a page a chart fills any width while its text keeps its size.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from math import ceil, floor, log10

from django.utils.safestring import SafeString

from evaluation.reports.charts.theme import ACCENT, CONTRAST, INK, LINE, MUTED

FULL_WIDTH, CELL_WIDTH = 660, 140  # in a PDF
REFERENCE_COLOURS = (CONTRAST, MUTED)


@dataclass(frozen=True)
class Axis:
    start: float
    end: float
    ticks: list[float]

    @classmethod
    def around(cls, values: Iterable[float], lowest: float, highest: float) -> "Axis":
        """Round ends beyond the values. It stays wide, so that no small gap looks large."""
        values, room = list(values), (highest - lowest) / 8
        start, end = max(min(values) - room, lowest), min(max(values) + room, highest)
        unit = 10 ** floor(log10((end - start) / 4))
        step = next(unit * n for n in (1, 2, 5, 10) if (end - start) / (unit * n) <= 4)
        first, last = floor(start / step), ceil(end / step)
        ticks = [
            t for n in range(first, last + 1) if lowest <= (t := round(n * step, 6)) <= highest
        ]
        return cls(max(first * step, lowest), min(last * step, highest), ticks)

    def share(self, value: float) -> float:
        return min(max((value - self.start) / (self.end - self.start), 0), 1)

    def across(self, value: float, margin: float) -> float:
        return margin + (100 - 2 * margin) * self.share(value)


def _svg(width: int, height: int, parts: Iterable[str], css: str = "fluid") -> SafeString:
    return SafeString(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="{css}" width="{width}" height="{height}"'
        f' font-size="12" aria-hidden="true">{"".join(parts)}</svg>'
    )


def _text(x: float, y: float, words: str, colour: str = MUTED, anchor: str = "middle") -> str:
    printable = "".join(c if c.isprintable() else " " for c in words)  # XML has no control codes
    return (
        f'<text x="{x:.1f}%" y="{y:.0f}" fill="{colour}" text-anchor="{anchor}">'
        f"{escape(printable)}</text>"
    )


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1) -> str:
    return (
        f'<line x1="{x1:.1f}%" y1="{y1:.1f}" x2="{x2:.1f}%" y2="{y2:.1f}" stroke="{colour}"'
        f' stroke-width="{width}"/>'
    )


def _dot(x: float, y: float, radius: float, colour: str = ACCENT) -> str:
    return f'<circle cx="{x:.1f}%" cy="{y:.1f}" r="{radius}" fill="{colour}" stroke="#fff"/>'


def _box(left: float, right: float, y: int, height: int, colour: str) -> str:
    return (
        f'<rect x="{left:.1f}%" y="{y}" width="{right - left:.1f}%" height="{height}"'
        f' fill="{colour}"/>'
    )


def _towards_middle(x: float) -> str:
    return "start" if x < 25 else "end" if x > 75 else "middle"


def swatch(colour: str) -> SafeString:
    return _svg(22, 6, [_box(0, 100, 0, 6, colour)], "swatch")


def stacked_bar(counts: Sequence[int], colours: Sequence[str]) -> SafeString:
    parts, left, total = [], 0.0, sum(counts)
    for count, colour in zip(counts, colours, strict=True):
        if count:
            right = left + 100 * count / total
            parts.append(_box(left, right, 0, 12, colour))
            left = right
    return _svg(CELL_WIDTH, 12, parts)


def axis_labels(axis: Axis) -> SafeString:
    return _svg(CELL_WIDTH, 14, (_text(axis.across(t, 8), 11, f"{t:g}") for t in axis.ticks))


def dot_among(axis: Axis, score: float | None, references: Sequence[float | None]) -> SafeString:
    parts = [_line(8, 8, 92, 8, LINE)]
    for reference, colour in zip(references, REFERENCE_COLOURS, strict=False):
        if reference is not None:
            parts.append(_line(x := axis.across(reference, 8), 0, x, 16, colour, 2))
    if score is not None:
        parts.append(_dot(axis.across(score, 8), 8, 5))
    return _svg(CELL_WIDTH, 16, parts)


def score_strip(
    axis: Axis,
    score: tuple[str, float],
    interval: tuple[float, float],
    bands: Sequence[tuple[str, float, float]],
    reference: tuple[str, float] | None,
) -> SafeString:
    """The score and its interval over the grades. Each value comes after its label."""
    parts, edges = [], {axis.start, axis.end}
    for n, (name, lowest, highest) in enumerate(bands):
        left, right = axis.across(lowest, 2), axis.across(highest, 2)
        if right > left:
            parts.append(_box(left, right, 22, 48, "#f1f3f6" if n % 2 else "#e2ebf5"))
            edges.add(max(lowest, axis.start))
        if right - left > 14:
            parts.append(_text((left + right) / 2, 64, name, INK))
    parts += (_text(axis.across(edge, 2), 85, f"{edge:g}") for edge in sorted(edges))
    if reference:
        x = axis.across(reference[1], 2)
        parts += [
            _line(x, 22, x, 50, CONTRAST, 2),
            _line(x, 89, x, 97, CONTRAST, 2),
            _text(x, 110, reference[0], "#9a4a10", _towards_middle(x)),
        ]
    low, high, x = (axis.across(value, 2) for value in (*interval, score[1]))
    parts += [
        _line(low, 37, high, 37, ACCENT, 3),
        *(_line(end, 31, end, 43, ACCENT, 2) for end in (low, high)),
        _dot(x, 37, 7),
        _text(x, 15, score[0], ACCENT, _towards_middle(x)),
    ]
    return _svg(FULL_WIDTH, 116 if reference else 90, parts)


@dataclass(frozen=True)
class Moment:
    label: str
    mean: float
    values: Sequence[float]
    after_break: bool


def trend_line(axis: Axis, title: str, moments: Sequence[Moment]) -> SafeString:
    """Means joined by a line, except across a break, with their values as pale dots."""

    def up(value: float) -> float:
        return 140 - 105 * axis.share(value)

    gap, staggered = 90 / len(moments), len(moments) > 3
    xs = [9 + gap * (n + 0.5) for n in range(len(moments))]
    parts = [_text(0, 12, title, INK, "start")]
    for tick in axis.ticks:
        parts.append(_line(9, up(tick), 99, up(tick), "#e6e9ee"))
        parts.append(_text(7, up(tick) + 4, f"{tick:g}", anchor="end"))
    for n, moment in enumerate(moments[1:]):
        if moment.after_break:
            parts.append(_line(xs[n] + gap / 2, 28, xs[n] + gap / 2, 146, CONTRAST, 1.5))
        else:
            parts.append(_line(xs[n], up(moments[n].mean), xs[n + 1], up(moment.mean), ACCENT, 2))
    for n, (x, moment) in enumerate(zip(xs, moments, strict=True)):
        parts += (_dot(x, up(value), 3.5, "#7fb0d9") for value in moment.values)
        parts.append(_dot(x, up(moment.mean), 5.5))
        parts.append(_text(x, up(max(moment.values)) - 10, f"{moment.mean:.2f}", INK))
        parts.append(_text(x, 162 + 15 * (staggered and n % 2), moment.label))
    return _svg(FULL_WIDTH, 182 if staggered else 168, parts)
