"""The mathematics of Pingjiao: arrays in, arrays out.

Names load on first use, so that importing `models_engine.scales` loads neither NumPy nor SciPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from models_engine.entropy import entropy_weights as entropy_weights
    from models_engine.grading import convert_score as convert_score
    from models_engine.grading import grade_of as grade_of
    from models_engine.grading import round_half_up as round_half_up
    from models_engine.grading import round_to_total as round_to_total
    from models_engine.learners.bp import RelativeErrorBP as RelativeErrorBP
    from models_engine.learners.eda import EdaBP as EdaBP
    from models_engine.learners.influence import indicator_influence as indicator_influence
    from models_engine.learners.inputs import LearningError as LearningError
    from models_engine.learners.som import AdaptiveSOM as AdaptiveSOM
    from models_engine.matrix_reader import format_ratio as format_ratio
    from models_engine.notes import EngineError as EngineError
    from models_engine.pairwise import Judgement as Judgement
    from models_engine.pairwise import Panel as Panel
    from models_engine.pairwise import ahp as ahp
    from models_engine.pairwise import ahp_panel as ahp_panel
    from models_engine.pipeline import score_study as score_study
    from models_engine.result import Result as Result
    from models_engine.rules import ModelSettings as ModelSettings
    from models_engine.rules import Rules as Rules
    from models_engine.study import Indicator as Indicator
    from models_engine.study import RaterGroup as RaterGroup
    from models_engine.study import Study as Study
    from models_engine.suitability import check_rules as check_rules
    from models_engine.tally import score_rating as score_rating
    from models_engine.uncertainty import Estimate as Estimate
    from models_engine.uncertainty import compare as compare
    from models_engine.uncertainty import group_mean as group_mean

_EXPORTS = {
    "entropy": ("entropy_weights",),
    "grading": ("convert_score", "grade_of", "round_half_up", "round_to_total"),
    "learners.bp": ("RelativeErrorBP",),
    "learners.eda": ("EdaBP",),
    "learners.influence": ("indicator_influence",),
    "learners.inputs": ("LearningError",),
    "learners.som": ("AdaptiveSOM",),
    "matrix_reader": ("format_ratio",),
    "notes": ("EngineError",),
    "pairwise": ("Judgement", "Panel", "ahp", "ahp_panel"),
    "pipeline": ("score_study",),
    "result": ("Result",),
    "rules": ("ModelSettings", "Rules"),
    "study": ("Indicator", "RaterGroup", "Study"),
    "suitability": ("check_rules",),
    "tally": ("score_rating",),
    "uncertainty": ("Estimate", "compare", "group_mean"),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
