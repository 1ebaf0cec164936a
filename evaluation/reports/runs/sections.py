"""The engine's account of a run or a table study, as sections of a page."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from evaluation.reports.charts import plots
from evaluation.reports.charts.figures import Figure, Section, Stat
from evaluation.reports.charts.tables import Table, written
from evaluation.reports.runs.networks import network_sections
from evaluation.reports.runs.tiers import tier_section
from evaluation.scoring.wording import model_names, say, weighting_names
from surveys.base.sheets import Column

WEAK_ITEM = 0.3  # item–total correlation
ACCEPTABLE_ALPHA = 0.7
REPEATS_ALPHA = 0.95


def model_sections(
    account: Mapping[str, Any], names: Mapping[str, str], grades: Sequence[str]
) -> list[Section]:
    """For `office/runs/sections.html`.

    `account` is a `models_engine.result.Account`. `names` words the codes of items and groups,
    and a code that it lacks is shown as it is. `grades` are best first.
    """
    sections = [_notes(account)]
    if account["counts"]["scored"]:
        items = {
            code: _label(code, names) for code in _in_order(account["weights"]["final"], names)
        }
        sections += [_weights(account, items, names), *network_sections(account, items)]
        if account["som"]:
            sections.append(tier_section(account["som"], items, grades))
        if account["reliability"]:
            sections.append(_reliability(account["reliability"], items))
    return sections


def _in_order(weights: Mapping[str, Any], names: Mapping[str, str]) -> list[str]:
    """PostgreSQL does not keep the order of an account's keys, so `names` gives it."""
    return [code for code in {**names, **weights} if code in weights]


def _label(code: str, names: Mapping[str, str]) -> str:
    name = names.get(code) or code
    return name if name == code else f"{code} {name}"


def _notes(account: Mapping[str, Any]) -> Section:
    models = model_names()
    section = Section("notes", _("In brief"))
    section.paragraphs.append(
        _("The official score is: %(model)s. The other models are shown for comparison.")
        % {"model": models[account["official"]]}
    )
    section.paragraphs += map(say, account["notes"])
    for model, reason in sorted(account["skipped"].items()):
        words = {"model": models[model], "reason": say(reason)}
        section.notices.append(("warning", _("%(model)s was skipped. %(reason)s") % words))
    return section


def _weights(
    account: Mapping[str, Any], items: Mapping[str, str], names: Mapping[str, str]
) -> Section:
    weights = account["weights"]
    offered = {_("Used"): "final", _("Entropy"): "entropy", _("Experts (AHP)"): "ahp"}
    series = {
        title: [weights[key][code] for code in items]
        for title, key in offered.items()
        if weights.get(key)
    }
    table = Table(
        _("Weight of each item"),
        [Column(_("Item")), *(Column(title, "0.0%") for title in series)],
        list(zip(items.values(), *series.values(), strict=True)),
    )
    spec = plots.bars(list(items.values()), series, _("Weight"), number_format="~%")
    section = Section("weights", _("Weights"), figures=[Figure(spec, table)])
    section.paragraphs = [
        _("Rule: %(rule)s.") % {"rule": weighting_names()[weights["method"]]},
        _("A high entropy weight means that an item varies a lot, not that it matters most."),
    ]
    if groups := _in_order(weights["groups"], names):
        rows = [(_label(code, names), weights["groups"][code]) for code in groups]
        table = Table(
            _("Weight of each group"), [Column(_("Group")), Column(_("Used"), "0.0%")], rows
        )
        shares = {"": [share for __, share in rows]}
        spec = plots.bars([name for name, __ in rows], shares, _("Weight"), number_format="~%")
        section.figures.append(Figure(spec, table))
    if weights["nodes"]:
        section.table = _consistency(weights["nodes"], names)
    return section


def _consistency(nodes: Mapping[str, Any], names: Mapping[str, str]) -> Table:
    columns = [
        Column(_("Compared within")),
        Column(_("Experts"), "0"),
        Column(_("Consistent experts"), "0"),
        Column("λmax", "0.0000"),
        Column("CI", "0.0000"),
        Column("CR", "0.0000"),
        Column(_("Agreement"), "0%"),
    ]
    rows = [
        [
            _label(code, names) if code else _("The top level"),
            len(panel["experts"]),
            sum(expert["consistent"] for expert in panel["experts"]),
            *map((panel["combined"] or {}).get, ("lambda_max", "ci", "cr")),
            panel["consensus"],
        ]
        for code, panel in sorted(nodes.items())
    ]
    return Table(_("Experts' consistency"), columns, rows)


def _reliability(figures: Mapping[str, Any], items: Mapping[str, str]) -> Section:
    section, alpha = Section("reliability", _("Reliability")), figures["alpha"]
    section.stats.append(
        Stat(_("Cronbach's α"), written(alpha, "0.00"), _("How well the items hang together"))
    )
    if figures["ballots_needed"]:
        goal = _("For a reliability of %(goal)s") % {"goal": figures["reliability_goal"]}
        section.stats += [
            Stat(_("Ballots needed"), str(figures["ballots_needed"]), goal),
            Stat(
                "ICC",
                written(figures["icc"], "0.00"),
                _("Share of the variation that lies between teachings"),
            ),
        ]
    if alpha is not None and alpha < ACCEPTABLE_ALPHA:
        text = _("α is under 0.7: the items measure different things, so read them one by one.")
        section.notices.append(("warning", text))
    elif alpha is not None and alpha > REPEATS_ALPHA:
        section.paragraphs.append(
            _("α is over 0.95: the items get much the same answers, so fewer might do as well.")
        )
    correlations = [figures["item_total"].get(code) for code in items]
    if any(r is not None for r in correlations):
        title = _("Item–total correlation")
        rows = list(zip(items.values(), correlations, strict=True))
        table = Table(title, [Column(_("Item")), Column(title, "0.00")], rows)
        spec = plots.bars(list(items.values()), {"": correlations}, _("Correlation"))
        note = _("An item under %(limit)s has little in common with the others.")
        section.figures.append(Figure(spec, table, note % {"limit": WEAK_ITEM}))
    return section
