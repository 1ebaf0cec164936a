"""Everything on a dashboard's first page. The workbook and the PDF are made from it too."""

from dataclasses import dataclass
from typing import Self

from django.db.models import Count, Q
from django.utils.translation import gettext as _

import models_engine as engine
from evaluation.reports.charts.figures import Figure, Stat, in_pairs
from evaluation.reports.charts.tables import Table
from evaluation.reports.dashboards import distributions
from evaluation.reports.dashboards.comparisons import Comparison, compare_parts
from evaluation.reports.dashboards.scope import Scope
from evaluation.reports.dashboards.standings import Visits
from evaluation.reports.dashboards.teachings import (
    FIELDS,
    RENAMED,
    Row,
    Search,
    described,
    find_teachings,
)
from evaluation.reports.dashboards.trends import trend_of
from evaluation.reports.formats import figure, percent, shown
from evaluation.scoring.models import DepartmentResult, TeachingResult
from surveys.base.sheets import Column

VISITS_SHOWN = 10


@dataclass(frozen=True)
class Overview:
    counts: dict[str, int]
    stats: list[Stat]
    figures: list[Figure]
    comparison: Comparison
    grades: Table
    heat_map: Table
    indicators: Table
    visits: list[Row]  # the lowest few

    @classmethod
    def of(cls, scope: Scope) -> Self | None:
        """None if nothing in the scope was scored."""
        if not (whole := scope.mean):
            return None
        counts = scope.results.aggregate(
            withheld=Count("pk", filter=Q(status=TeachingResult.Status.WITHHELD)),
            voided=Count("pk", filter=Q(status=TeachingResult.Status.VOIDED)),
            few=Count("pk", filter=Q(low_response=True)),
            ties=Count("pk", filter=Q(quota_tie=True)),
            visits=Count("pk", filter=Visits(scope).condition()),
        )
        comparison = compare_parts(scope, whole)
        grades = distributions.grade_distribution(scope, whole)
        figures = [
            distributions.score_distribution(scope),
            grades,
            comparison.scores(),
            comparison.rates(),
            distributions.tier_distribution(scope),
            trend_of(scope),
        ]
        lowest = find_teachings(scope, Search(flag="visit")).order_by("score", "pk")
        return cls(
            counts,
            _stats(scope, whole, counts),
            [*filter(None, figures)],
            comparison,
            grades.table,
            comparison.heat_map(),
            _indicators(scope, whole),
            described(scope, lowest.values(*FIELDS, **RENAMED)[:VISITS_SHOWN], ranked=False),
        )

    @property
    def pairs(self) -> list[list[Figure]]:
        return in_pairs(self.figures)


def _stats(scope: Scope, whole: DepartmentResult, counts: dict[str, int]) -> list[Stat]:
    ends = {"low": figure(whole.low), "high": figure(whole.high)}
    interval = _("95%% interval %(low)s–%(high)s") % ends
    stats = [Stat(_("Mean score"), figure(whole.score), interval)]
    if university := scope.university:
        mean = engine.round_half_up(university.score)  # the verdict agrees with what is printed
        verdict = {
            "above": _("This department is above it"),
            "below": _("This department is below it"),
            "indistinguishable": _("No clear difference"),
        }[engine.compare(shown(whole.low), shown(whole.high), mean)]
        stats.append(Stat(_("University mean"), figure(mean), verdict))
    left_out = _("Withheld: %(withheld)s · Voided: %(voided)s") % counts
    stats += [
        Stat(_("Teachings scored"), f"{whole.teachings:,}", left_out),
        Stat(_("Teachers"), f"{whole.teachers:,}", _("With a scored teaching")),
    ]
    if not whole.invited:
        return [*stats, Stat(_("Ballots"), f"{whole.n:,}", _("In scored teachings"))]
    ballots = _("Ballots: %(count)s") % {"count": f"{whole.n:,}"}
    return [*stats, Stat(_("Response rate"), percent(whole.n / whole.invited), ballots)]


def _indicators(scope: Scope, whole: DepartmentResult) -> Table:
    columns = [Column(_("Code")), Column(_("Item")), Column(_("Weight"), "0.0%")]
    means = [(_("Mean"), whole.item_means)]
    if university := scope.university:
        means.append((_("University"), university.item_means))
    codes = [item.code for item in scope.layout.items]
    rows = zip(
        codes,
        map(scope.names.get, codes),
        scope.analysis.weights,
        *(map(shown, values) for __, values in means),
        strict=True,
    )
    columns += [Column(title, "0.00") for title, __ in means]
    return Table(_("Indicators"), columns, list(rows))
