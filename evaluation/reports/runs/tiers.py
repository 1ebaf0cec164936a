"""The self-organising map, its tiers and their standard samples."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from evaluation.reports.charts import plots
from evaluation.reports.charts.figures import Figure, Section, Stat
from evaluation.reports.charts.tables import Table, written
from evaluation.reports.runs.networks import curve
from surveys.base.sheets import Column

STEADY = 0.7


def tier_name(tier: int) -> str:
    return _("Tier %(number)s") % {"number": tier}


def what_tiers_mean() -> str:
    return _(
        "Tiers follow the whole profile of items, so their score ranges overlap. A tier is "
        "relative and a grade is absolute: the last tier can still be good."
    )


def tier_section(
    som: Mapping[str, Any], items: Mapping[str, str], grades: Sequence[str]
) -> Section:
    tiers = som["tiers"]
    names = [tier_name(tier["tier"]) for tier in tiers]
    section = Section("tiers", _("Tiers"), [what_tiers_mean()], stats=_quality(som))
    if som["stability"] is not None and som["stability"] < STEADY:
        text = _("Many would land in another tier by chance. Base no decision on a tier alone.")
        section.notices.append(("warning", text))
    columns = [
        Column(_("Tier")),
        Column(_("Members"), "0"),
        Column(_("Mean score"), "0.00"),
        Column(_("Stability"), "0%"),
        *([Column(_("Grade of its mean"))] if grades else []),
    ]
    rows = [
        [name, tier["count"], tier["score"], tier["stability"]]
        + ([None if tier["grade"] is None else grades[tier["grade"]]] if grades else [])
        for name, tier in zip(names, tiers, strict=True)
    ]
    section.table = Table(_("Tiers"), columns, rows)
    section.figures.append(_map(som["neurons"], names))
    if som["curve"]:
        change = _("Largest change of a neuron")
        note = _("Training stops once the neurons have all but ceased to move.")
        title = _("SOM: training curve")
        section.figures.append(curve(title, {change: som["curve"]}, _("Epoch"), change, note))
    samples = [[name, *(tier["sample"][code] for tier in tiers)] for code, name in items.items()]
    columns = [Column(_("Item")), *(Column(name, "0.00") for name in names)]
    section.appendices.append(Table(_("Standard samples: each tier's profile"), columns, samples))
    return section


def _quality(som: Mapping[str, Any]) -> list[Stat]:
    kept = {
        "ballots": _("Keep their tier when ballots are redrawn"),
        "rows": _("Keep their tier when rows are redrawn"),
    }[som["resampled"]]
    stop = _("Settled by itself") if som["converged"] else _("Stopped at the limit")
    return [
        Stat(_("Stability"), written(som["stability"], "0%"), kept),
        Stat(_("Epochs"), str(som["epochs"]), stop),
        Stat(
            _("Quantisation error"),
            written(som["quantisation_error"], "0.000"),
            _("Mean distance to the nearest neuron"),
        ),
        Stat(
            _("Topographic error"),
            written(som["topographic_error"], "0%"),
            _("Whose two nearest neurons lie apart"),
        ),
    ]


def _map(neurons: Sequence[Mapping[str, Any]], names: Sequence[str]) -> Figure:
    titles = (_("Row"), _("Column"), _("Tier"), _("Members"))
    columns = [*(Column(title, "0") for title in titles), Column(_("Mean score"), "0.00")]
    rows = [[n["row"] + 1, n["column"] + 1, n["tier"], n["count"], n["score"]] for n in neurons]
    note = _("Similar profiles lie close together. Each cell shows how many fall on that neuron.")
    spec = plots.som_map(neurons, names, _("Column"), _("Row"))
    return Figure(spec, Table(_("The map"), columns, rows), note)
