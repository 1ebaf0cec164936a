"""A document as a few kinds of block, so that its page and its PDF say the same things.

`teacher/document.html` and `pdf/document.typ` each lay these out and add no words of their own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from django.utils.safestring import SafeString


@dataclass(frozen=True)
class Drawing:
    svg: SafeString
    text: str = ""  # above it in a table; its description on its own
    kind: str = "drawing"


Cell = str | Drawing


@dataclass(frozen=True)
class Text:
    text: str
    kind: str = "paragraph"  # or "lead", "hint", "subheading", "notice" or "warning"


@dataclass(frozen=True)
class Stats:
    figures: list[tuple[str, str, str]]  # label, value, note
    kind: str = "stats"


@dataclass(frozen=True)
class Lists:
    """Numbered lists side by side: each a heading, and points with a note under each."""

    lists: list[tuple[str, list[tuple[str, str]]]]
    kind: str = "lists"


@dataclass(frozen=True)
class Quotes:
    quotes: list[tuple[str, str]]  # text, note
    kind: str = "quotes"

    def html(self) -> SafeString:
        return SafeString(
            "".join(
                f'<blockquote>{escape(text)} <span class="hint">{escape(note)}</span></blockquote>'
                for text, note in self.quotes
            )
        )


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]  # if there is only one, it is a heading across the table
    bold: bool = False
    link: str = ""  # from the first cell, on the page


@dataclass(frozen=True)
class Table:
    name: str
    columns: Sequence[tuple[Cell, str]]  # heading, and "words", "num", "key", "series" or "drawing"
    rows: list[Row]
    folded: bool = False  # on the page, behind its name
    kind: str = "table"

    def html(self) -> SafeString:
        """Built here because a template takes ten times as long over hundreds of cells."""
        parts = ["<thead><tr>"]
        parts += (f'<th scope="col" class="{css}">{_html(c)}</th>' for c, css in self.columns)
        parts.append("</tr></thead><tbody>")
        for row in self.rows:
            first = _html(row.cells[0])
            if row.link:
                first = f'<a href="{escape(row.link)}">{first}</a>'
            span = f' colspan="{len(self.columns)}"' if len(row.cells) == 1 else ""
            parts.append('<tr class="group">' if row.bold else "<tr>")
            parts.append(f'<th scope="row"{span}>{first}</th>')
            parts += (
                f'<td class="{css}">{_html(cell)}</td>'
                for cell, (_heading, css) in zip(row.cells[1:], self.columns[1:], strict=False)
            )
            parts.append("</tr>")
        return SafeString("".join(parts) + "</tbody>")


def _html(cell: Cell) -> str:
    return escape(cell) if isinstance(cell, str) else escape(cell.text) + cell.svg


Block = Text | Stats | Lists | Quotes | Table | Drawing


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    folded: bool = False  # on the page, behind its title


@dataclass(frozen=True)
class Document:
    above: str
    title: str
    subtitle: str
    footer: str
    notices: list[Text] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"
