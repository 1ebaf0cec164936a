"""Ranks, and who deserves a classroom visit."""

from typing import NamedTuple

import numpy as np
from django.db.models import Case, FloatField, Q, Value, When
from django.utils.translation import gettext as _

from evaluation.reports.dashboards.scope import SCORED, Scope

#: How far under its department's mean a whole interval must lie, as a share of the scale's range.
VISIT_MARGIN = 0.1


class Rank(NamedTuple):
    place: int
    best: int | None
    worst: int | None


def department_ranks(scope: Scope) -> dict[int, Rank]:
    """By result. A rank in the university would tell a head how other departments scored."""
    from models_engine.ranking import rank_range, rank_within  # loads SciPy
    from models_engine.uncertainty import Spread, between_variance, shrink

    ranked = scope.scored.exclude(rank=None).order_by("pk")
    rows = list(ranked.values_list("pk", "score", "exact", "se"))
    if not rows:
        return {}
    ids, scores, exact, se = np.array(rows, dtype=float).T
    spread = Spread(exact, se, se)
    if scope.analysis.official != "shrunken":
        spread = shrink(spread, between_variance(spread))
    places = rank_within(scores, np.zeros(len(rows), dtype=int))[0]
    ranges = rank_range(places, spread.score, spread.se)
    return {
        int(pk): Rank(int(place), *(int(end) if end > 0 else None for end in ends))
        for pk, place, *ends in zip(ids, places, *ranges, strict=True)
    }


class Visits:
    """A teaching deserves one if it is clearly under its department, or under every cut-off."""

    def __init__(self, scope: Scope) -> None:
        margin = VISIT_MARGIN * (scope.layout.scale.highest - scope.layout.scale.lowest)
        self.limits = {pk: mean.score - margin for pk, mean in scope.means.items() if pk}
        self.floor = min(scope.analysis.cutoffs, default=scope.layout.scale.lowest)

    def condition(self) -> Q:
        limits = (When(department=pk, then=Value(limit)) for pk, limit in self.limits.items())
        limit = Case(*limits, default=Value(-1e9), output_field=FloatField())
        return Q(status=SCORED) & (Q(score__lt=self.floor) | Q(high__lt=limit))

    def reason(self, department: int, score: float | None, high: float | None) -> str:
        if score is not None and score < self.floor:
            return _("Under the lowest cut-off")
        if high is not None and high < self.limits.get(department, high):
            return _("Clearly below its department")
        return ""
