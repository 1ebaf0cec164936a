"""An analysis as text for a terminal."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

from evaluation.scoring.wording import model_names
from surveys.base.errors import gettext as _

from .wording import findings, key_titles

_ENDS = 20  # of a long list, this many of the best and of the worst subjects
_WIDTH = 100
_CELL_LENGTH = 60


def summary_text(data: dict[str, Any]) -> str:
    """`data` is from `analysis_data`."""
    parts = [
        _wrapped([_headline(data), *data["assumptions"]]),
        _scores(data),
        _weights(data),
        _validation(data),
        _wrapped(findings(data)),
    ]
    return "\n\n".join(filter(None, parts))


def _headline(data: dict[str, Any]) -> str:
    facts = {
        "rows": f"{data['rows']:,}",
        "subjects": f"{len(data['subjects']):,}",
        "items": len(data["items"]),
        "scale": data["scale"],
    }
    if data["row_is"] == "ballot":
        return (
            _("Ballots: %(rows)s. Subjects: %(subjects)s. Items: %(items)s. Scale: %(scale)s.")
            % facts
        )
    return _("Subjects, one per row: %(rows)s. Items: %(items)s. Scale: %(scale)s.") % facts


def _scores(data: dict[str, Any]) -> str:
    scored = sorted(
        (s for s in data["subjects"] if s["score"] is not None), key=lambda s: -s["score"]
    )
    unscored = [s for s in data["subjects"] if s["score"] is None]
    shown = scored[:_ENDS] + scored[-_ENDS:] if len(scored) > 3 * _ENDS else scored
    has_ballots = data["row_is"] == "ballot"
    columns = [
        (_("Rank"), ">", [_figure(s["rank"], "d") for s in shown]),
        *((t, "<", [s["key"][i] for s in shown]) for i, t in enumerate(key_titles(data))),
        (_("Ballots"), ">", [str(s["n"]) if has_ballots else "" for s in shown]),
        (_("Score"), ">", [_figure(s["shown"], ".2f") for s in shown]),
        (_("Interval"), ">", [_interval(s) for s in shown]),
        (_("Grade"), "<", [(s["grade"] or "") + ("*" if s["borderline"] else "") for s in shown]),
        (_("Tier"), ">", [_figure(s["tier"], "d") for s in shown]),
        (_("BP"), ">", [_figure(s["relative_bp"], ".2f") for s in shown]),
        (_("EDA-BP"), ">", [_figure(s["eda_bp"], ".2f") for s in shown]),
    ]
    lines = _table(columns)
    if hidden := len(scored) - len(shown):
        more = _("… %(count)s more; --json and --out list them all") % {"count": f"{hidden:,}"}
        lines.insert(2 + _ENDS, more)
    if any(s["borderline"] for s in shown):
        lines.append(_("* Borderline: the interval crosses a grade's cut-off."))
    if counts := Counter(s["grade"] for s in scored if s["grade"]):
        grades = ", ".join(
            f"{grade} {counts[grade]:,}" for grade in data["grades"] if counts[grade]
        )
        lines.append(_("Grades: %(grades)s.") % {"grades": grades})
    if unscored:
        names = "; ".join(" / ".join(s["key"]) for s in unscored[:_ENDS])
        facts = {
            "count": f"{len(unscored):,}",
            "threshold": data["threshold"],
            "subjects": names + ("; …" if len(unscored) > _ENDS else ""),
        }
        if has_ballots:
            said = _("Withheld, with fewer than %(threshold)s ballots (%(count)s): %(subjects)s")
        else:
            said = _("Not scored, with no values (%(count)s): %(subjects)s")
        lines.append(_wrapped([said % facts]))
    return "\n".join(lines)


def _interval(subject: dict[str, Any]) -> str:
    return "" if subject["low"] is None else f"{subject['low']:.2f} – {subject['high']:.2f}"


def _weights(data: dict[str, Any]) -> str:
    items = data["items"]
    columns = [
        (_("Group"), "<", [data["indicator_groups"].get(item, "") for item in items]),
        (_("Item"), "<", items),
        (_("Weight"), ">", [_figure(data["weights"][item], ".4f") for item in items]),
        ("", "<", [_("lower is better") if item in data["costs"] else "" for item in items]),
    ]
    return "\n".join(_table(columns))


def _validation(data: dict[str, Any]) -> str:
    errors, names = data["validation"], model_names()
    columns = [
        (_("Error on held-out data"), "<", [names[model] for model in errors]),
        ("RMSE", ">", [_figure(error["rmse"], ".3f") for error in errors.values()]),
        ("MAPE", ">", [_figure(error["mape"], ".1%") for error in errors.values()]),
        (_("Bias"), ">", [_figure(error["bias"], "+.3f") for error in errors.values()]),
    ]
    return "\n".join(_table(columns))


def _figure(value: float | None, style: str) -> str:
    return "" if value is None else format(value, style)


def _table(columns: Sequence[tuple[str, str, Sequence[str]]]) -> list[str]:
    """Lines of a table from (title, alignment, cells). A column with no values is left out."""
    padded = []
    for title, alignment, values in columns:
        if any(values):
            cells = [_printable(cell) for cell in (title, *values)]
            cells = [c if len(c) <= _CELL_LENGTH else c[: _CELL_LENGTH - 1] + "…" for c in cells]
            width = max(map(_display_width, cells))
            cells.insert(1, "-" * width)
            gaps = [(cell, " " * (width - _display_width(cell))) for cell in cells]
            padded.append([cell + gap if alignment == "<" else gap + cell for cell, gap in gaps])
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def _wrapped(sentences: Sequence[str]) -> str:
    return "\n".join(
        textwrap.fill(_printable(sentence), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
        for sentence in sentences
    )


def _printable(text: str) -> str:
    """A name from a file may hold a line break or a terminal's escape codes."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _display_width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)
