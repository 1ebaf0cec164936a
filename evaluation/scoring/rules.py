"""What a policy means for one questionnaire, as the engine's `Rules`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

import models_engine
from evaluation.scoring.models import Policy
from evaluation.scoring.wording import refusing_engine_errors
from models_engine.rules import Rules
from models_engine.study import ROOT, Indicator, walk
from surveys.base.errors import Refused
from surveys.indicators import layout
from surveys.indicators.models import Questionnaire

#: The rules that a policy sets for all questionnaires. These values also score every campaign
#: that has no policy, open ones included, so they do not follow the engine's defaults.
STANDARD_RULES: Mapping[str, Any] = {
    "threshold": None,  # the campaign's
    "weighting": "combined",
    "official": "weighted",
    "min_response_rate": 0.5,
    "low_response": "flag",
    "trim": 0.0,
    "exclude_one_answer": False,
    "rater_weights": {},
    "quotas": [],
}
WITHOUT_EXPERTS = ("entropy", "equal")


def engine_tree(indicators: Sequence[layout.Indicator]) -> tuple[Indicator, ...]:
    return tuple(Indicator(n.code, engine_tree(n.children), n.reverse) for n in indicators)


def general_rules(policy: Policy | None) -> dict[str, Any]:
    return {**STANDARD_RULES, **(policy.rules if policy else {})}


def specific_rules(policy: Policy | None, questionnaire: Questionnaire) -> dict[str, Any]:
    """They are shared by a questionnaire's versions, so that rewording an item loses nothing."""
    return dict(policy.specifics.get(str(questionnaire.family), {})) if policy else {}


def student_rules(policy: Policy | None, questionnaire: Questionnaire, threshold: int) -> Rules:
    """Raises `Refused` if the policy does not fit. `threshold` is the campaign's."""
    general = general_rules(policy)
    general["threshold"] = max(general["threshold"] or 0, threshold)
    return _fit(general, policy, questionnaire)


def named_rules(policy: Policy | None, questionnaire: Questionnaire) -> Rules:
    """For supervisors, peers and self-rating: only the weights and cut-offs apply."""
    equal = general_rules(policy)["weighting"] in WITHOUT_EXPERTS
    return _fit({"weighting": "equal" if equal else "combined"}, policy, questionnaire)


def _fit(general: dict[str, Any], policy: Policy | None, questionnaire: Questionnaire) -> Rules:
    specific, asked = specific_rules(policy, questionnaire), questionnaire.layout
    tree = engine_tree(asked.indicators)
    try:
        with refusing_engine_errors():
            rules = replace(Rules.from_data(general), cutoffs=tuple(specific.get("cutoffs", ())))
            if by_hand := specific.get("manual_weights"):
                rules = replace(rules, weighting="manual", manual_weights=by_hand)
            elif rules.weighting not in WITHOUT_EXPERTS:
                rules = replace(rules, judgements=_matrices(specific.get("judgements", {}), tree))
            models_engine.check_rules(rules, asked.scale, tree)
    except Refused as refusal:
        raise Refused(
            _("The policy does not fit the questionnaire “%(questionnaire)s”. %(reason)s")
            % {"questionnaire": questionnaire, "reason": refusal}
        ) from refusal
    return rules


def _matrices(judged: Mapping[str, Any], tree: tuple[Indicator, ...]) -> dict[str, list[Any]]:
    """The experts' matrices, with rows and columns in the order that the indicators have now."""
    children = {n.code: [child.code for child in n.children] for n in walk([Indicator(ROOT, tree)])}
    matrices = {}
    for node, judgement in judged.items():
        if sorted(children.get(node, ())) != sorted(judgement["children"]):
            raise Refused(
                _(
                    "Its indicators are not those that the experts compared. "
                    "Adopt the weights of a new panel, or remove the experts' weights."
                )
            )
        order = [judgement["children"].index(code) for code in children[node]]
        matrices[node] = [[[m[i][j] for j in order] for i in order] for m in judgement["matrices"]]
    return matrices
