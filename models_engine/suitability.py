"""Whether a policy suits a questionnaire. Pages ask this, so it loads no SciPy."""

from collections.abc import Sequence
from dataclasses import replace

from models_engine.notes import EngineError
from models_engine.rules import Rules
from models_engine.scales import PERCENT, Scale
from models_engine.study import Indicator, leaves
from models_engine.weighting import Hierarchy


def check_rules(rules: Rules, scale: Scale, indicators: Sequence[Indicator]) -> None:
    """Raise an `EngineError` if the policy cannot score this questionnaire."""
    Hierarchy(indicators, rules)
    grading_scale(rules, scale, indicators)


def grading_scale(rules: Rules, scale: Scale, indicators: Sequence[Indicator]) -> Scale:
    """The scale that scores are graded on, with the policy's cut-offs."""
    if scale.is_measured:
        if not all(item.bounds for item in leaves(indicators)):
            return scale
        scale = PERCENT
    count, cutoffs = len(scale.cutoffs), rules.cutoffs or scale.cutoffs
    if len(cutoffs) != count or not all(scale.lowest < cut <= scale.highest for cut in cutoffs):
        raise EngineError(
            "cutoffs_do_not_fit", count=count, lowest=scale.lowest, highest=scale.highest
        )
    if len(rules.quotas) > count:
        raise EngineError("too_many_quotas", count=count)
    return replace(scale, cutoffs=cutoffs)
