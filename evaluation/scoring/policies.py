"""Writing policies. A version never changes: every edit makes the next one."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.scoring.models import Policy
from evaluation.scoring.rules import STANDARD_RULES, named_rules, specific_rules
from evaluation.scoring.wording import rater_names, refusing_engine_errors
from models_engine.notes import EngineError
from models_engine.rules import Rules
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person


def latest_policies() -> QuerySet[Policy]:
    later = Policy.objects.filter(family=OuterRef("family"), version__gt=OuterRef("version"))
    return Policy.objects.exclude(Exists(later))


@transaction.atomic
def create_policy(
    name: str, rules: Mapping[str, Any], by: Person | None, specifics: dict[str, Any] | None = None
) -> Policy:
    """`rules` has any keys of `STANDARD_RULES`. `specifics` come from a policy or a panel."""
    policy = Policy(name=name.strip(), rules=_checked(rules), specifics=specifics or {})
    _check_name(policy)
    policy.save()
    record(by, gettext_noop("Created a policy"), str(policy))
    return policy


def revise_policy(policy: Policy, name: str, rules: Mapping[str, Any], by: Person | None) -> Policy:
    return _next_version(policy, by, name.strip(), _checked(rules), policy.specifics)


def set_questionnaire_rules(
    policy: Policy,
    questionnaire: Questionnaire,
    by: Person | None,
    *,
    cutoffs: Sequence[float] = (),
    manual_weights: Mapping[str, float] | None = None,
    keep_judgements: bool = True,
) -> Policy:
    """No cut-offs means the scale's own. Weights set by hand replace the policy's weighting."""
    judgements = specific_rules(policy, questionnaire).get("judgements")
    specific = {
        "cutoffs": [] if tuple(cutoffs) == questionnaire.layout.scale.cutoffs else list(cutoffs),
        "manual_weights": dict(manual_weights or {}),
        "judgements": judgements if keep_judgements else None,
    }
    with transaction.atomic():
        revised = revise_specifics(policy, str(questionnaire.family), specific, by)
        named_rules(revised, questionnaire)  # refuses what does not fit
    return revised


def revise_specifics(
    policy: Policy, family: str, specific: Mapping[str, Any], by: Person | None
) -> Policy:
    specifics = policy.specifics | {family: {k: v for k, v in specific.items() if v}}
    kept = {key: rules for key, rules in specifics.items() if rules}
    return _next_version(policy, by, policy.name, policy.rules, kept)


@transaction.atomic
def _next_version(
    policy: Policy, by: Person | None, name: str, rules: dict[str, Any], specifics: dict[str, Any]
) -> Policy:
    versions = Policy.objects.filter(family=policy.family).order_by("version")
    versions.select_for_update(no_key=True).first()
    latest = versions.latest("version")
    if (latest.name, latest.rules, latest.specifics) == (name, rules, specifics):
        return latest
    if latest != policy:
        raise Refused(
            _("This policy has a newer version. Open that one and make the change there.")
        )
    revised = Policy(
        family=policy.family,
        version=policy.version + 1,
        name=name,
        rules=rules,
        specifics=specifics,
    )
    _check_name(revised)
    revised.save()
    record(by, gettext_noop("Revised a policy"), str(revised))
    return revised


def _check_name(policy: Policy) -> None:
    if not 0 < len(policy.name) <= 200:
        raise Refused(_("Give the policy a name of at most 200 characters."))
    if latest_policies().filter(name=policy.name).exclude(family=policy.family).exists():
        raise Refused(_("Another policy already has this name."))


def _checked(rules: Mapping[str, Any]) -> dict[str, Any]:
    complete = {**STANDARD_RULES, **rules}
    with refusing_engine_errors():
        for name in sorted(rules.keys() - STANDARD_RULES.keys()):
            raise EngineError("unknown_setting", field=name)
        given = {k: v for k, v in complete.items() if (k, v) != ("threshold", None)}
        checked = Rules.from_data(given).to_data()
        for group in sorted(checked["rater_weights"].keys() - rater_names().keys()):
            raise EngineError("unknown_setting", field=group)
    return {key: checked[key] for key in STANDARD_RULES} | {"threshold": complete["threshold"]}
