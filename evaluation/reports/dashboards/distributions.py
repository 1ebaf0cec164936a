"""How a scope's scores, grades and tiers are spread."""

import numpy as np
from django.db.models import Avg, Count, Max, Min
from django.utils.translation import gettext as _

from evaluation.reports.charts import plots
from evaluation.reports.charts.figures import Figure
from evaluation.reports.charts.tables import Link, Table
from evaluation.reports.charts.theme import ramp
from evaluation.reports.dashboards.scope import Scope
from evaluation.reports.formats import shown
from evaluation.reports.runs.tiers import tier_name, what_tiers_mean
from evaluation.scoring.models import DepartmentResult
from surveys.base.prose import listed, paragraph
from surveys.base.sheets import Column

#: In hundredths of a point, which is how scores are rounded.
BIN_WIDTHS = (5, 10, 25, 50, 100, 250, 500, 1000, 5000, 100_000)


def score_distribution(scope: Scope) -> Figure:
    counted = scope.scored.order_by().values_list("score").annotate(Count("pk"))
    scores, counts = np.array(list(counted), dtype=float).T
    hundredths = np.round(scores * 100).astype(int)
    wanted = np.clip(2 * np.sqrt(counts.sum()), 12, 30)
    width = next((w for w in BIN_WIDTHS if np.ptp(hundredths) / w <= wanted), BIN_WIDTHS[-1])
    # The top of the scale belongs to the last bin, not to one beyond the scale.
    index = np.minimum(hundredths, round(scope.layout.scale.highest * 100) - 1) // width
    first = int(index.min())
    bins = [
        ((first + at) * width / 100, (first + at + 1) * width / 100, int(count))
        for at, count in enumerate(np.bincount(index - first, counts))
    ]
    columns = [Column(_("From"), "0.00"), Column(_("To"), "0.00"), Column(_("Teachings"), "0")]
    spec = plots.histogram(bins, scope.analysis.cutoffs, _("Score"), _("Teachings"))
    return Figure(spec, Table(_("Scores"), columns, bins), _("A dashed line is a grade's cut-off."))


def grade_distribution(scope: Scope, whole: DepartmentResult) -> Figure:
    counts, graded = whole.grade_counts, sum(whole.grade_counts)
    rows = [
        [Link(name, scope.address("dashboard-teachings", grade=at)), n, n / graded if n else 0]
        for at, (name, n) in enumerate(zip(scope.grades, counts, strict=True))
    ]
    columns = [Column(_("Grade")), Column(_("Teachings"), "0"), Column(_("Share"), "0%")]
    spec = plots.bars(
        scope.grades, {"": counts}, _("Teachings"), number_format="d", colours=ramp(len(counts))
    )
    cutoffs = listed(f"{cutoff:g}" for cutoff in scope.analysis.cutoffs)
    notes = [_("Cut-offs: %(cutoffs)s.") % {"cutoffs": cutoffs}]
    if scope.analysis.rules["quotas"]:
        notes.append(_("Quotas within each department have also been applied."))
    if ungraded := whole.teachings - graded:
        notes.append(_("Scored but given no grade: %(count)s.") % {"count": ungraded})
    return Figure(spec, Table(_("Grades"), columns, rows), paragraph(notes))


def tier_distribution(scope: Scope) -> Figure | None:
    members = scope.scored.exclude(tier=None).order_by("tier").values_list("tier")
    tiers = list(members.annotate(Count("pk"), Avg("exact"), Min("score"), Max("score")))
    if not tiers:
        return None
    rows = [
        [
            Link(tier_name(tier), scope.address("dashboard-teachings", tier=tier)),
            n,
            shown(mean),
            *ends,
        ]
        for tier, n, mean, *ends in tiers
    ]
    columns = [
        Column(_("Tier")),
        Column(_("Teachings"), "0"),
        *(Column(title, "0.00") for title in (_("Mean score"), _("Lowest"), _("Highest"))),
    ]
    estimates = [(f"{name} ({n})", mean, low, high) for name, n, mean, low, high in rows]
    spec = plots.intervals(estimates, _("Lowest, mean and highest score"))
    return Figure(spec, Table(_("Tiers"), columns, rows), what_tiers_mean())
