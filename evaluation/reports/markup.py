"""Lays out a `blocks.Document` for a page, as `pdf/document.typ` does for print.

A template takes ten times as long over a report's hundreds of cells.
"""

from collections.abc import Iterator
from html import escape

from django.utils.safestring import SafeString

from evaluation.reports.blocks import Block, Cell, Document, Drawing, Lists, Quotes, Stats, Table


def document_html(document: Document) -> SafeString:
    parts = [*map(_block, document.notices)]
    for section in document.sections:
        heading, body = f"<h2>{escape(section.title)}</h2>", "\n".join(map(_block, section.blocks))
        if section.folded:
            parts.append(f'<details class="card"><summary>{heading}</summary>{body}</details>')
        else:
            parts.append(f'<section class="card">{heading}{body}</section>')
    return SafeString("\n".join(parts))


def _block(block: Block) -> str:
    match block:
        case Table():
            name = escape(block.name)
            table = (
                f'<div class="table" tabindex="0" role="group" aria-label="{name}">'
                f"<table>{''.join(_rows(block))}</table></div>"
            )
            return f"<details><summary>{name}</summary>{table}</details>" if block.folded else table
        case Quotes():
            return "".join(f"<blockquote>{_noted(*quote)}</blockquote>" for quote in block.quotes)
        case Drawing():
            return f'<div role="img" aria-label="{escape(block.text)}">{block.svg}</div>'
        case Stats():
            figures = (
                "<div><dt>{}</dt><dd>{}<small>{}</small></dd></div>".format(*map(escape, stat))
                for stat in block.figures
            )
            return f'<dl class="stats">{"".join(figures)}</dl>'
        case Lists():
            return f'<div class="columns">{"".join(_list(*each) for each in block.lists)}</div>'
    if block.kind == "subheading":
        return f"<h3>{escape(block.text)}</h3>"
    css = "notice warning" if block.kind == "warning" else block.kind
    return f'<p class="prose {css}">{escape(block.text)}</p>'


def _noted(text: str, note: str) -> str:
    return f'{escape(text)} <span class="hint">{escape(note)}</span>'


def _list(title: str, points: list[tuple[str, str]]) -> str:
    items = "".join(f"<li>{_noted(*point)}</li>" for point in points)
    return f'<div><h3>{escape(title)}</h3><ol class="points">{items}</ol></div>'


def _rows(table: Table) -> Iterator[str]:
    yield "<thead><tr>"
    yield from (f'<th scope="col" class="{css}">{_cell(head)}</th>' for head, css in table.columns)
    yield "</tr></thead><tbody>"
    for row in table.rows:
        first = _cell(row.cells[0])
        if row.link:
            first = f'<a href="{escape(row.link)}">{first}</a>'
        span = f' colspan="{len(table.columns)}"' if len(row.cells) == 1 else ""
        yield '<tr class="group">' if row.bold else "<tr>"
        yield f'<th scope="row"{span}>{first}</th>'
        for cell, (_head, css) in zip(row.cells[1:], table.columns[1:], strict=False):
            yield f'<td class="{css}">{_cell(cell)}</td>'
        yield "</tr>"
    yield "</tbody>"


def _cell(cell: Cell) -> str:
    return escape(cell) if isinstance(cell, str) else escape(cell.text) + cell.svg
