"""Storing an expert's judgements, given pair by pair or typed as a matrix."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.scoring.experts.levels import Assessment, Level, Ratios, levels_asked
from evaluation.scoring.experts.panels import add_expert, lock_open_panel
from evaluation.scoring.models import Expert, Panel
from evaluation.scoring.wording import refusing_engine_errors
from models_engine.matrix_reader import read_matrix
from models_engine.notes import EngineError
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.roster.models import Person


def assessments_of(expert: Expert, levels: list[Level]) -> list[Assessment]:
    given = {comparison.node: comparison.ratios for comparison in expert.comparisons.all()}
    return [Assessment(lv, given.get(lv.code) or [None] * len(lv.pairs)) for lv in levels]


@transaction.atomic
def save_judgements(expert: Expert, node: str, ratios: Ratios) -> Assessment:
    """Unfinished and inconsistent answers are kept too, but are never adopted."""
    level = _level(expert.panel, node)
    lock_open_panel(expert.panel)
    if not expert.panel.experts.filter(pk=expert.pk).exists():
        raise Refused(_("You are no longer on this panel."))
    given = [ratio for ratio in ratios if ratio is not None]
    if len(ratios) != len(level.pairs) or not all(1 / 9 - 1e-6 <= r <= 9 + 1e-6 for r in given):
        raise Refused(_("Each pair needs a judgement between 1/9 and 9, or none."))
    expert.comparisons.update_or_create(node=node, defaults={"ratios": list(ratios)})
    return Assessment(level, ratios)


@transaction.atomic
def type_matrix(panel: Panel, name: str, node: str, matrix: Any, by: Person | None) -> Assessment:
    """For judgements given on paper. The same name again replaces that expert's typed matrix."""
    level, name = _level(panel, node), name.strip()
    with refusing_engine_errors():
        cells = read_matrix(matrix)
        if len(cells) != len(level.children):
            raise EngineError("matrix_size", expected=len(level.children), found=len(cells))
    # Never an invited expert's row: nobody else may answer in their name.
    typed = panel.experts.filter(person=None, link_hash=None, name=name).first()
    expert = typed or add_expert(panel, name=name)
    record(by, gettext_noop("Typed an expert's matrix"), panel.name)
    return save_judgements(expert, node, [float(cells[pair]) for pair in level.pairs])


def _level(panel: Panel, node: str) -> Level:
    for level in levels_asked(panel):
        if level.code == node:
            return level
    raise Refused(_("This panel does not compare those indicators."))
