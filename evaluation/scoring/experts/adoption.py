"""What a panel's experts say together, and copying it into a policy."""

from dataclasses import dataclass
from functools import cached_property

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.scoring.experts.judging import assessments_of
from evaluation.scoring.experts.levels import Assessment, Level, levels_asked
from evaluation.scoring.models import Expert, Panel, Policy
from evaluation.scoring.policies import create_policy, latest_policies, revise_specifics
from evaluation.scoring.rules import WITHOUT_EXPERTS, general_rules
from models_engine import pairwise
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.roster.models import Person

Answers = dict[Expert, list[Assessment]]


@dataclass(frozen=True)
class Agreement:
    """The finished judgements at one level."""

    level: Level
    finished: dict[Expert, Assessment]

    @cached_property
    def together(self) -> pairwise.Panel:
        return pairwise.ahp_panel([given.judgement.matrix for given in self.finished.values()])


def answers_of(panel: Panel) -> Answers:
    levels = levels_asked(panel)
    experts = panel.experts.select_related("person").prefetch_related("comparisons")
    return {expert: assessments_of(expert, levels) for expert in experts}


def agreements_of(panel: Panel, answers: Answers) -> list[Agreement]:
    return [
        Agreement(level, {e: given[n] for e, given in answers.items() if given[n].is_complete})
        for n, level in enumerate(levels_asked(panel))
    ]


@transaction.atomic
def adopt_weights(panel: Panel, policy: Policy | None, by: Person | None) -> Policy:
    """Copy the consistent judgements into the policy's next version; None makes a new policy.

    They replace any weights that it had for this questionnaire. Later judgements change nothing.
    """
    judgements = {
        agreement.level.code: {
            "children": [child.code for child in agreement.level.children],
            "weights": combined.weights.tolist(),
            "matrices": [e.matrix.tolist() for e in agreement.together.experts if e.consistent],
        }
        for agreement in agreements_of(panel, answers_of(panel))
        if (combined := agreement.together.combined)
    }
    if not judgements:
        raise Refused(_("No expert has finished a consistent set of judgements yet."))
    family = str(panel.family)
    if policy is None:
        name = (_("Experts' weights for %(questionnaire)s") % {"questionnaire": panel.name})[:200]
        policy = latest_policies().filter(name=name).first()
        policy = policy or create_policy(name, {}, by, {family: {"judgements": judgements}})
    if general_rules(policy)["weighting"] in WITHOUT_EXPERTS:
        raise Refused(
            _("This policy does not use experts' weights. Edit its rules, or choose another.")
        )
    cutoffs = policy.specifics.get(family, {}).get("cutoffs")
    specific = {"cutoffs": cutoffs, "judgements": judgements}
    adopted = revise_specifics(policy, family, specific, by)
    record(by, gettext_noop("Adopted experts' weights"), f"{panel.name}: {adopted}")
    return adopted
