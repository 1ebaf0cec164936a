"""An analysis as an Excel workbook."""

from typing import Any

from evaluation.scoring.wording import model_names
from surveys.base.errors import gettext as _
from surveys.base.prose import listed
from surveys.base.sheets import Column, Sheet, write_workbook

from .wording import error_columns, findings, key_titles

#: Where rows are subjects, the Items sheet only rescales the user's own file, and past this many
#: cells it takes longer to write than everything else together.
MOST_ITEM_CELLS = 250_000


def analysis_workbook(data: dict[str, Any]) -> bytes:
    """`data` is from `analysis_data`."""
    sheets = [_scores(data), *([_item_means(data)] if _has_items(data) else []), _weights(data)]
    if data["validation"]:
        sheets.append(_validation(data))
    if data["som"]:
        sheets.append(_tiers(data))
    return write_workbook([*sheets, _about(data)])


def _has_items(data: dict[str, Any]) -> bool:
    return bool(data["row_is"] == "ballot" or data["rows"] * len(data["items"]) <= MOST_ITEM_CELLS)


def _scores(data: dict[str, Any]) -> Sheet:
    has_ballots, subjects, keys = data["row_is"] == "ballot", data["subjects"], key_titles(data)
    offered = {
        "n": Column(_("Ballots"), "0") if has_ballots else None,
        "shown": Column(_("Score"), "0.00"),
        "low": Column(_("Interval from"), "0.00"),
        "high": Column(_("Interval to"), "0.00"),
        "grade": Column(_("Grade")),
        "tier": Column(_("Tier"), "0"),
        "rank": Column(_("Rank"), "0"),
        "rank_best": Column(_("Best plausible rank"), "0"),
        "rank_worst": Column(_("Worst plausible rank"), "0"),
        "relative_bp": Column(_("Relative-error BP"), "0.00"),
        "eda_bp": Column(_("EDA-BP"), "0.00"),
        "shrunken": Column(_("Shrunken score"), "0.00"),
        "overall": Column(_("Overall rating"), "0.00"),
    }
    columns = {
        name: column
        for name, column in offered.items()
        if column and (name == "shown" or any(s[name] is not None for s in subjects))
    }
    withheld, borderline = _("Withheld: too few answers"), _("Borderline grade")
    rows = (
        [
            *s["key"],
            *(s[name] for name in columns),
            *s["group_scores"],
            withheld if s["withheld"] else borderline if s["borderline"] else None,
        ]
        for s in subjects
    )
    groups = [Column(group, "0.00") for group in data["groups"]]
    return Sheet(_("Scores"), [*keys, *columns.values(), *groups, _("Note")], rows, len(keys))


def _item_means(data: dict[str, Any]) -> Sheet:
    keys = key_titles(data)
    columns = [*map(Column, keys), *(Column(item, "0.00") for item in data["items"])]
    rows = ([*subject["key"], *subject["item_means"]] for subject in data["subjects"])
    return Sheet(_("Items"), columns, rows, len(keys))


def _weights(data: dict[str, Any]) -> Sheet:
    figures = {
        _("Weight"): data["weights"],
        _("Entropy weight"): data["weighting"].get("entropy"),
        _("AHP weight"): data["weighting"].get("ahp"),
        _("Item–total correlation"): data["reliability"].get("item_total"),
        **{
            _("Importance in %(model)s") % {"model": model_names()[model]}: network["importance"]
            for model, network in data["networks"].items()
        },
    }
    figures = {title: values for title, values in figures.items() if values}
    rows = [
        [
            item,
            data["indicator_groups"].get(item),
            _("lower is better") if item in data["costs"] else None,
            *(values.get(item) for values in figures.values()),
        ]
        for item in data["items"]
    ]
    columns: list[Column | str] = [
        _("Item"),
        _("Group"),
        _("Direction"),
        *(Column(t, "0.0000") for t in figures),
    ]
    return Sheet(_("Weights"), columns, rows, 1)


def _validation(data: dict[str, Any]) -> Sheet:
    columns = error_columns()
    rows = [
        [model_names()[model], *map(errors.get, columns)]
        for model, errors in data["validation"].items()
    ]
    return Sheet(_("Validation"), [_("Model"), *columns.values()], rows, 1)


def _tiers(data: dict[str, Any]) -> Sheet:
    rows = [
        [
            tier["tier"],
            tier["count"],
            tier["score"],
            None if tier["grade"] is None else data["grades"][tier["grade"]],
            tier["stability"],
            *map(tier["sample"].get, data["items"]),
        ]
        for tier in data["som"]["tiers"]
    ]
    columns: list[Column | str] = [
        _("Tier"),
        _("Subjects"),
        Column(_("Score"), "0.00"),
        _("Grade"),
        Column(_("Stability"), "0%"),
        *(Column(item, "0.00") for item in data["items"]),
    ]
    return Sheet(_("Tiers"), columns, rows, 1)


def _about(data: dict[str, Any]) -> Sheet:
    facts = [
        (_("Rows analysed"), data["rows"]),
        (_("Scale"), data["scale"]),
        (_("Overall rating"), data["overall"]),
        (_("Fewest ballots for a score"), data["threshold"]),
        (_("Grade cut-offs"), listed(f"{cutoff:g}" for cutoff in data["cutoffs"]) or None),
        (_("Cronbach's α"), data["reliability"].get("alpha")),
        (_("Seed"), data["seed"]),
        *((_("Note"), text) for text in (*data["assumptions"], *findings(data))),
    ]
    if not _has_items(data):
        said = _("There is no Items sheet, as the table has over %(limit)s values.")
        facts.append((_("Note"), said % {"limit": f"{MOST_ITEM_CELLS:,}"}))
    rows = [fact for fact in facts if fact[1] is not None]
    return Sheet(_("About"), [_("Name"), Column(_("Value"), width=100, wrap=True)], rows)
