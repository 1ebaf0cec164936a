"""Whether to believe the two networks, and how they were trained."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from evaluation.reports.charts import plots
from evaluation.reports.charts.figures import Figure, Section
from evaluation.reports.charts.tables import Table
from evaluation.scoring.tables.wording import error_columns
from evaluation.scoring.wording import model_names, say
from models_engine.rules import NETWORKS
from surveys.base.prose import labelled, paragraph
from surveys.base.sheets import Column

MODELS = (*NETWORKS, "linear", "mean")
MOST_STEPS = 60  # of a curve that are drawn and listed


def network_sections(account: Mapping[str, Any], items: Mapping[str, str]) -> list[Section]:
    names = model_names()
    networks = {names[m]: account["networks"][m] for m in NETWORKS if m in account["networks"]}
    sections = [_validation(account, networks)] if account["validation"] else []
    training = _training(networks, items)
    return [*sections, training] if training.figures else sections


def _validation(account: Mapping[str, Any], networks: Mapping[str, Any]) -> Section:
    names, training = model_names(), account["training"]
    columns = error_columns()
    rows = [
        [names[model], *map(account["validation"][model].get, columns)]
        for model in MODELS
        if model in account["validation"]
    ]
    section = Section("validation", _("Can the networks be believed?"))
    section.table = Table(_("Held-out errors"), [Column(_("Model")), *columns.values()], rows)
    for model in NETWORKS:
        if verdict := account["verdicts"].get(model):
            good = verdict["code"] == "beats_linear"
            level = "warning" if verdict["code"] == "no_better_than_mean" else ""
            text = labelled(names[model], say(verdict))
            section.notices.append(("success" if good else level, text))
    if training:
        section.paragraphs = [_how_validated(training)]
    for name, network in networks.items():
        if network.get("predicted"):
            section.figures.append(_predicted(name, network["predicted"]))
    return section


def _how_validated(training: Mapping[str, Any]) -> str:
    target = {
        "overall": _("The networks predict the overall rating from the items."),
        "label": _("The networks predict each subject's label from the items."),
        "weighted": _("The networks predict the weighted score from the items."),
    }[training["target"]]
    held_out = {
        "teacher": _("Errors are measured on %(rows)s rows from teachers that they never saw."),
        "subject": _("Errors are measured on %(rows)s rows from teachings that they never saw."),
        "row": _("Errors are measured on %(rows)s rows that they never saw."),
        None: _("Errors are measured on %(rows)s rows. A reused network may have seen them."),
    }[training["held_out"]] % {"rows": training["tested"]}
    return paragraph([target, held_out, _("Smaller errors are better; a higher R is better.")])


def _predicted(name: str, points: Sequence[Mapping[str, Any]]) -> Figure:
    columns = [Column(_("Predicted"), "0.00"), Column(_("Actual"), "0.00"), Column(_("Rows"), "0")]
    rows = [(point["predicted"], point["actual"], point["n"]) for point in points]
    spec = plots.against_diagonal([row[:2] for row in rows], _("Predicted"), _("Actual"))
    note = _("Perfect predictions would lie on the dashed line.")
    if points[0]["n"] > 1:
        note = _("Each dot is the mean of many rows, so it hides their scatter: see the errors.")
    title = _("%(model)s: predicted against actual") % {"model": name}
    return Figure(spec, Table(title, columns, rows), note)


def _training(networks: Mapping[str, Any], items: Mapping[str, str]) -> Section:
    section = Section("training", _("How the networks learned"))
    for name, network in networks.items():
        if network.get("curve"):
            title = _("%(model)s: training curve") % {"model": name}
            note = _("%(hidden)s hidden neurons, trained on %(rows)s rows.") % network
            series = {_("Loss"): network["curve"]}
            section.figures.append(curve(title, series, _("Iteration"), _("Loss"), note))
        if search := network.get("hidden_search"):
            title = _("%(model)s: hidden sizes tried") % {"model": name}
            columns = [Column(_("Hidden neurons"), "0"), Column(_("Loss"), "General")]
            rows = [(trial["hidden"], trial["loss"]) for trial in search]
            section.appendices.append(Table(title, columns, rows))
    for network in networks.values():
        if (search := network.get("convergence")) and search["best"]:
            series = {_("Best"): search["best"], _("Mean of the population"): search["mean"]}
            note = _("The search has settled when the population comes close to its best network.")
            title = _("EDA convergence")
            section.figures.append(curve(title, series, _("Generation"), _("Fitness"), note))
    shares = {
        name: [network["importance"][code] for code in items]
        for name, network in networks.items()
        if network.get("importance")
    }
    if shares:
        columns = [Column(_("Item")), *(Column(name, "0.0%") for name in shares)]
        listed = list(zip(items.values(), *shares.values(), strict=True))
        spec = plots.bars(list(items.values()), shares, _("Share of influence"), number_format="~%")
        note = _("How much each item moves a prediction. This shows association, not cause.")
        table = Table(_("What drives the networks"), columns, listed)
        section.figures.append(Figure(spec, table, note))
    return section


def curve(title: str, series: Mapping[str, Sequence[float]], x: str, y: str, note: str) -> Figure:
    length = len(next(iter(series.values())))
    kept = sorted({round(n * (length - 1) / (MOST_STEPS - 1)) for n in range(MOST_STEPS)})
    thinned = {name: [values[at] for at in kept] for name, values in series.items()}
    steps, every = [at + 1 for at in kept], [v for values in thinned.values() for v in values]
    log = 0 < 30 * min(every) < max(every)
    axis = _("%(quantity)s (logarithmic)") % {"quantity": y} if log else y
    columns = [Column(x, "0"), *(Column(name, "General") for name in series)]
    table = Table(title, columns, list(zip(steps, *thinned.values(), strict=True)))
    return Figure(plots.curves(thinned, steps, x, axis, log=log), table, note)
