"""A term's summary as a PDF."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.reports.charts.drawing import drawn
from evaluation.reports.charts.tables import Table
from evaluation.reports.dashboards.overview import Overview
from evaluation.reports.dashboards.scope import Scope
from evaluation.reports.dashboards.workbook import provenance, scopes_with_results
from evaluation.reports.pdf import compile_pdf
from evaluation.scoring.wording import model_names
from surveys.base.campus import campus
from surveys.base.prose import labelled, paragraph

HEAT_COLUMNS = 14  # as many as fit across a page


def summary_pdf(scope: Scope) -> bytes:
    parts = [
        _part(part, overview)
        for part in scopes_with_results(scope)
        if (overview := Overview.of(part))
    ]
    campaign = scope.run.campaign.name
    data = {
        "above": campus().name,
        "title": _("Summary of results"),
        "subtitle": f"{campaign} · {scope.name}",
        "footer": f"{campaign} · {scope.name} · " + _("Confidential"),
        "facts": " · ".join(labelled(*fact) for fact in provenance(scope)[2:]),
        "warning": ""
        if hasattr(scope.run, "publication")
        else _("These results are not published."),
        "empty": _("No teaching here has enough ballots to be scored."),
        "parts": parts,
    }
    return compile_pdf("dashboards/summary.typ", data)


def _part(scope: Scope, overview: Overview) -> dict[str, Any]:
    heat, model = overview.heat_map, model_names()[scope.analysis.official]
    head, texts = [column.title for column in heat.columns], heat.texts()
    shades = [[getattr(cell, "shade", 4) for cell in row] for row in heat.rows]
    strips = [
        [0, *range(start, min(start + HEAT_COLUMNS, len(head)))]
        for start in range(1, len(head), HEAT_COLUMNS)
    ]
    svgs = drawn([figure.spec for figure in overview.figures])
    lead = [
        _("Official score: %(model)s.") % {"model": model},
        _("Teachings that deserve a classroom visit: %(visits)s.") % overview.counts,
        _("Teachings with a low response rate: %(few)s.") % overview.counts,
    ]
    return {
        "title": str(scope.analysis.questionnaire),
        "lead": paragraph(lead),
        "stats": [list(stat) for stat in overview.stats],
        "figures": [
            {"svg": svg, "title": figure.table.title, "note": figure.note}
            for svg, figure in zip(svgs, overview.figures, strict=True)
        ],
        "tables": [
            _table(overview.comparison.table(), 1),
            _table(overview.grades, 1),
            _table(overview.indicators, 2),
        ],
        "heat": {
            "title": heat.title,
            "note": _("Blue is above the item's mean in the last row, and orange is below it."),
            "strips": [
                {
                    "head": [head[at] for at in strip],
                    "rows": [[row[at] for at in strip] for row in texts],
                    "shades": [[row[at] for at in strip] for row in shades],
                }
                for strip in strips
            ],
        },
    }


def _table(table: Table, words: int) -> dict[str, Any]:
    head = [column.title for column in table.columns]
    return {"title": table.title, "head": head, "rows": table.texts(), "words": words}
