"""Grades and indicators, named in the active language."""

from django.utils.translation import get_language

from evaluation.scoring.models import Analysis
from surveys.indicators.layout import Indicator


def grade_name(analysis: Analysis, grade: int | None) -> str:
    name = analysis.grade_name(grade)
    return name.pick(get_language()) if name else ""


def indicator_names(indicators: tuple[Indicator, ...]) -> dict[str, str]:
    """The wording of every group and item, by code."""
    names, language = {}, get_language()
    for indicator in indicators:
        names[indicator.code] = indicator.wording.pick(language)
        if indicator.children:
            names |= indicator_names(indicator.children)
    return names
