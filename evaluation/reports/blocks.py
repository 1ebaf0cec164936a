"""A document as a few kinds of block, so that its page and its PDF say the same things.

`markup.py` and `pdf/document.typ` each lay these out and add no words of their own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.safestring import SafeString


@dataclass(slots=True)
class Drawing:
    svg: SafeString
    text: str = ""  # above it in a table; its description on its own
    kind: str = "drawing"


Cell = str | Drawing


@dataclass(slots=True)
class Text:
    text: str
    kind: str = "paragraph"  # or "lead", "hint", "subheading", "notice" or "warning"


@dataclass(slots=True)
class Stats:
    figures: list[tuple[str, str, str]]  # label, value, note
    kind: str = "stats"


@dataclass(slots=True)
class Lists:
    """Numbered lists side by side: each a heading, and points with a note under each."""

    lists: list[tuple[str, list[tuple[str, str]]]]
    kind: str = "lists"


@dataclass(slots=True)
class Quotes:
    quotes: list[tuple[str, str]]  # text, note
    kind: str = "quotes"


@dataclass(slots=True)
class Row:
    cells: Sequence[Cell]  # if there is only one, it is a heading across the table
    bold: bool = False
    link: str = ""  # from the first cell, on the page


@dataclass(slots=True)
class Table:
    name: str
    columns: Sequence[tuple[Cell, str]]  # heading, and "words", "num", "key", "series" or "drawing"
    rows: list[Row]
    folded: bool = False  # on the page, behind its name
    kind: str = "table"


Block = Text | Stats | Lists | Quotes | Table | Drawing


@dataclass(slots=True)
class Section:
    title: str
    blocks: list[Block]
    folded: bool = False  # on the page, behind its title


@dataclass(slots=True)
class Document:
    above: str
    title: str
    subtitle: str
    footer: str
    notices: list[Text] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
