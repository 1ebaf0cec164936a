"""A policy's rules in plain words."""

from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _

from evaluation.scoring import wording
from evaluation.scoring.models import Policy
from evaluation.scoring.rules import WITHOUT_EXPERTS, general_rules, specific_rules
from surveys.indicators.layout import Indicator
from surveys.indicators.models import Questionnaire

Lines = list[tuple[str, str]]


def policy_title(policy: Policy | None) -> str:
    return str(policy) if policy else _("Standard rules")


def quota_names() -> list[str]:
    return [_("Top grade"), pgettext("place", "Second grade"), _("Third grade"), _("Fourth grade")]


def describe_policy(policy: Policy | None) -> Lines:
    rules, raters = general_rules(policy), wording.rater_names()
    weights = rules["rater_weights"]
    total = sum(weights.values())
    quotas = zip(quota_names(), rules["quotas"], strict=False)
    values = {
        "official": wording.model_names()[rules["official"]],
        "weighting": wording.weighting_names()[rules["weighting"]],
        "threshold": str(rules["threshold"] or _("As the campaign promises")),
        "min_response_rate": _percent(rules["min_response_rate"]),
        "low_response": wording.low_response_names()[rules["low_response"]],
        "trim": _percent(rules["trim"]) if rules["trim"] else _("None"),
        "exclude_one_answer": _("Yes") if rules["exclude_one_answer"] else _("No"),
        "rater_weights": " · ".join(
            f"{name} {_percent(weights[g] / total)}" for g, name in raters.items() if weights.get(g)
        )
        or _("Students alone; other groups are shown beside them"),
        "quotas": " · ".join(f"{name} ≤ {_percent(share)}" for name, share in quotas) or _("None"),
    }
    names = wording.setting_names()
    return [(names[key], value) for key, value in values.items()]


def describe_specifics(policy: Policy | None, questionnaire: Questionnaire) -> Lines:
    specific, names = specific_rules(policy, questionnaire), wording.setting_names()
    scale = questionnaire.layout.scale
    cutoffs = zip(scale.grades, specific.get("cutoffs") or scale.cutoffs, strict=False)
    said = " · ".join(f"{grade.pick(get_language())} ≥ {cutoff:g}" for grade, cutoff in cutoffs)
    lines = [(names["cutoffs"], said)]
    if by_hand := specific.get("manual_weights"):
        total = sum(by_hand.values())
        order = [item.code for item in questionnaire.layout.items if item.code in by_hand]
        said = " · ".join(f"{code} {_percent(by_hand[code] / total)}" for code in order)
        lines.append((names["manual_weights"], said))
    if judgements := specific.get("judgements"):
        groups = _group_names(questionnaire.layout.indicators)
        said = " · ".join(
            f"{groups.get(code) or code} {_percent(weight)}"
            for judgement in judgements.values()
            for code, weight in zip(judgement["children"], judgement["weights"], strict=True)
        )
        if by_hand or general_rules(policy)["weighting"] in WITHOUT_EXPERTS:
            said = _("Adopted, but not used under this policy's weights")
        lines.append((names["local_weights"], said))
    return lines


def _group_names(indicators: tuple[Indicator, ...]) -> dict[str, str]:
    """Items go by their codes, as their wording is a whole sentence."""
    names: dict[str, str] = {}
    for group in (indicator for indicator in indicators if indicator.children):
        names |= {group.code: group.wording.pick(get_language()), **_group_names(group.children)}
    return names


def _percent(share: float) -> str:
    return f"{round(100 * share, 1):g}%"
