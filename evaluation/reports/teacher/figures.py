"""The figures of a scored teaching."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from django.utils.translation import get_language
from django.utils.translation import gettext as _

import models_engine as engine
from evaluation.reports.formats import shown
from evaluation.reports.names import grade_name, indicator_names
from evaluation.reports.teacher import working
from evaluation.reports.teacher.comparison import Unit
from evaluation.reports.teacher.report import Figures, GroupFigures, ItemFigures, Reference, Tier
from evaluation.scoring.models import TeachingResult
from evaluation.scoring.wording import weighting_names
from models_engine.scales import Scale
from surveys.indicators.layout import Layout
from surveys.indicators.models import frozen_layout

MOST_OPTIONS = 7  # more are shown in ranges
MOST_ADVICE = 3


def figures_of(result: TeachingResult, units: Sequence[Unit]) -> Figures:
    analysis, detail = result.analysis, result.detail
    layout = frozen_layout(analysis.questionnaire_id)
    options = _options(layout.scale)
    items = list(_items(result, layout, [span for _name, span in options], units))
    strengths, improvements = _advice(items)
    return Figures(
        score=result.score or 0.0,
        low=result.low,
        high=result.high,
        lowest=layout.scale.lowest,
        highest=layout.scale.highest,
        grade=grade_name(analysis, result.grade),
        borderline=result.borderline,
        capped=working.is_capped(result),
        grading=working.grading_of(result),
        bands=working.bands_of(analysis, layout.scale),
        references=[_reference(result, unit) for unit in units],
        one_answer=detail["one_answer"],
        left_out=detail["excluded"] + detail["trimmed"],
        overall=shown(detail["overall"]),
        options=[name for name, _span in options],
        items=items,
        groups=list(_groups(result, layout, units)),
        strengths=strengths,
        improvements=improvements,
        raters=working.raters_of(result),
        tier=_tier(result),
        weighting=weighting_names()[analysis.rules["weighting"]],
        working=working.steps_of(result),
    )


def _reference(result: TeachingResult, unit: Unit) -> Reference:
    score = engine.round_half_up(unit.score)  # so that the verdict agrees with what is printed
    name = unit.name or _("Whole university")
    return Reference(name, score, engine.compare(result.low, result.high, score))


def _options(scale: Scale) -> list[tuple[str, slice]]:
    """The columns of the distribution, best first, and the answer codes that each one counts."""
    size, points = len(scale.options), scale.points
    if size <= MOST_OPTIONS:
        columns = [
            (o.label.pick(get_language()), slice(n, n + 1)) for n, o in enumerate(scale.options)
        ]
        return columns[::-1]
    edges = sorted({0, size, *(sum(p < cutoff for p in points) for cutoff in scale.cutoffs)})
    return [
        (f"{points[a]:g}–{points[b - 1]:g}" if b - a > 1 else f"{points[a]:g}", slice(a, b))
        for a, b in pairwise(edges)
    ][::-1]


def _items(
    result: TeachingResult, layout: Layout, spans: list[slice], units: Sequence[Unit]
) -> Iterator[ItemFigures]:
    detail, language = result.detail, get_language()
    parts = engine.round_to_total([c or 0 for c in detail["contributions"]], result.weighted or 0)
    groups = [
        top.wording.pick(language) if top.children else ""
        for top in layout.indicators
        for _item in top.items()
    ]
    for at, item in enumerate(layout.items):
        name, mean = item.wording.pick(language) or item.code, detail["item_means"][at]
        if item.reverse:
            name = _("%(question)s (reversed, so that a high mean is good)") % {"question": name}
        counts, weight = detail["distribution"][at], result.analysis.weights[at]
        yield ItemFigures(
            code=item.code,
            name=name,
            group=groups[at],
            counts=[sum(counts[span]) for span in spans],
            unanswered=result.n - sum(counts),
            mean=shown(mean),
            references=[shown(unit.item_means[at]) for unit in units],
            weight=weight,
            contribution=parts[at],
            headroom=0.0 if mean is None else weight * (layout.scale.highest - mean),
        )


def _advice(items: list[ItemFigures]) -> tuple[list[ItemFigures], list[ItemFigures]]:
    """The best-rated items; and of the others, those with the most of the score to gain."""
    rated = [item for item in items if item.mean is not None]
    rated.sort(key=lambda item: (-(item.mean or 0), -item.weight))
    count = min(MOST_ADVICE, len(rated) // 2)
    rest = sorted(rated[count:], key=lambda item: -item.headroom)
    return rated[:count], [item for item in rest[:MOST_ADVICE] if item.headroom >= 0.005]


def _groups(
    result: TeachingResult, layout: Layout, units: Sequence[Unit]
) -> Iterator[GroupFigures]:
    names = indicator_names(layout.indicators)
    for at, code in enumerate(result.analysis.groups):
        references = [shown(unit.group_scores[at]) for unit in units]
        yield GroupFigures(
            names[code] or code, shown(result.detail["group_scores"][at]), references
        )


def _tier(result: TeachingResult) -> Tier | None:
    """A tier's size and mean stay out: in a small one they would be a colleague's score."""
    tiers = result.analysis.tiers
    for tier in tiers:
        if tier["tier"] == result.tier:
            return Tier(tier["tier"], len(tiers), grade_name(result.analysis, tier["grade"]))
    return None
