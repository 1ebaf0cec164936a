"""A policy as a form. People type percentages; the rules hold shares."""

from typing import Any

from django import forms
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from evaluation.scoring import wording
from evaluation.scoring.campaign_policy import LONGEST_REASON
from evaluation.scoring.describing import quota_names
from evaluation.scoring.models import Policy
from evaluation.scoring.policies import latest_policies
from evaluation.scoring.rules import general_rules, specific_rules
from models_engine.rules import MAX_THRESHOLD, MAX_TRIM, MIN_THRESHOLD, OFFICIAL_SCORES, STUDENTS
from surveys.indicators.models import Questionnaire

Part = tuple[str, str, list[forms.BoundField]]  # a heading, a hint and its fields


def policy_field(including: Policy | None = None) -> "forms.ModelChoiceField[Policy]":
    """Each policy's latest version, and an older one that is in use."""
    return forms.ModelChoiceField(
        latest_policies() | Policy.objects.filter(pk=including.pk if including else 0),
        label=gettext_lazy("Policy"),
        required=False,
        empty_label=gettext_lazy("Standard rules"),
    )


def reason_field(hint: Any = "") -> forms.CharField:
    return forms.CharField(
        label=gettext_lazy("Reason"),
        max_length=LONGEST_REASON,
        widget=forms.Textarea({"rows": 3}),
        help_text=hint,
    )


def _percentage(label: str, share: float | None, most: float = 1, hint: str = "") -> forms.Field:
    return forms.FloatField(
        label=f"{label} (%)",
        required=False,
        min_value=0,
        max_value=round(100 * most),
        initial=None if share is None else f"{100 * share:.10g}",
        help_text=hint,
    )


def _radios(label: str, choices: dict[str, str], initial: str) -> forms.Field:
    return forms.ChoiceField(
        label=label, choices=choices.items(), initial=initial, widget=forms.RadioSelect
    )


class PolicyForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=200)

    def __init__(self, data: Any, policy: Policy | None, name: str = "") -> None:
        super().__init__(data, initial={"name": name})
        rules, names, models = general_rules(policy), wording.setting_names(), wording.model_names()
        hints = {
            "weighted": _("recommended, as it can be explained line by line"),
            "shrunken": _("small classes are pulled towards the average"),
            "relative_bp": _("a neural network's prediction of the overall rating"),
            "eda_bp": _("the same, from a network found by evolutionary search"),
        }
        scores = {score: f"{models[score]} · {hints[score]}" for score in OFFICIAL_SCORES}
        for key, choices in (
            ("official", scores),
            ("weighting", wording.weighting_choices()),
            ("low_response", wording.low_response_names()),
        ):
            self.fields[key] = _radios(names[key], choices, rules[key])
        self.fields["threshold"] = forms.IntegerField(
            label=names["threshold"],
            required=False,
            min_value=MIN_THRESHOLD,
            max_value=MAX_THRESHOLD,
            initial=rules["threshold"],
            help_text=_("Empty: as the campaign promises. It can be higher, but never lower."),
        )
        self.fields["min_response_rate"] = _percentage(
            names["min_response_rate"], rules["min_response_rate"]
        )
        self.fields["trim"] = _percentage(
            names["trim"], rules["trim"], MAX_TRIM, _("Rounded down to whole ballots.")
        )
        self.fields["exclude_one_answer"] = forms.BooleanField(
            label=names["exclude_one_answer"],
            required=False,
            initial=rules["exclude_one_answer"],
            help_text=_(
                "The best teachers get the most of these ballots, so this costs them most."
            ),
        )
        weights = rules["rater_weights"] or {STUDENTS: 1}
        for group, label in wording.rater_names().items():
            self.fields[group] = _percentage(label, weights.get(group, 0) / sum(weights.values()))
        quotas = dict(enumerate(rules["quotas"]))
        self.quotas = [f"quota_{grade}" for grade in range(len(quota_names()))]
        for grade, label in enumerate(quota_names()):
            self.fields[self.quotas[grade]] = _percentage(label, quotas.get(grade))

    def parts(self) -> list[Part]:
        names = wording.setting_names()
        parts = [
            (
                _("The score"),
                _("Once this is saved, you can set cut-offs and weights for each questionnaire."),
                ["name", "official", "weighting"],
            ),
            (
                _("Which ballots count"),
                "",
                ["threshold", "min_response_rate", "low_response", "trim", "exclude_one_answer"],
            ),
            (
                names["rater_weights"],
                _(
                    "They add up to 100. A group with 0 is shown beside the score. Where a group "
                    "gave no rating, the others fill its share."
                ),
                list(wording.rater_names()),
            ),
            (
                names["quotas"],
                _(
                    "The most teachings that may get each grade. Leave empty for no quota. A quota "
                    "can lower a grade but never raises one, and unused places pass down."
                ),
                self.quotas,
            ),
        ]
        return [(title, hint, [self[name] for name in fields]) for title, hint, fields in parts]

    def clean(self) -> None:
        if self.errors:
            return
        total = sum(self.cleaned_data[group] or 0 for group in wording.rater_names())
        if abs(total - 100) > 0.11:  # three times 33.3 will do
            said = _("The rater groups' weights add up to %(total)s, not 100.")
            self.add_error(STUDENTS, said % {"total": f"{total:g}"})
        for above, below in zip(self.quotas, self.quotas[1:], strict=False):
            if self.cleaned_data[above] is None and self.cleaned_data[below] is not None:
                self.add_error(above, _("This grade needs a quota, because a lower one has one."))
                return

    def rules(self) -> dict[str, Any]:
        data = self.cleaned_data
        plain = ("official", "weighting", "threshold", "low_response", "exclude_one_answer")
        weights = {group: data[group] / 100 for group in wording.rater_names() if data[group]}
        return {
            **{key: data[key] for key in plain},
            **{key: (data[key] or 0) / 100 for key in ("min_response_rate", "trim")},
            "rater_weights": {} if set(weights) == {STUDENTS} else weights,
            "quotas": [data[name] / 100 for name in self.quotas if data[name] is not None],
        }


class SpecificsForm(forms.Form):
    """A policy's rules for one questionnaire."""

    def __init__(self, data: Any, policy: Policy, questionnaire: Questionnaire) -> None:
        super().__init__(data)
        layout, language = questionnaire.layout, get_language()
        specific, scale = specific_rules(policy, questionnaire), layout.scale
        chosen = dict(enumerate(specific.get("cutoffs", ())))
        self.cutoffs = [f"cutoff_{grade}" for grade in range(len(scale.cutoffs))]
        for grade, name in enumerate(self.cutoffs):
            self.fields[name] = forms.FloatField(
                label=scale.grades[grade].pick(language),
                min_value=scale.lowest,
                max_value=scale.highest,
                initial=f"{chosen.get(grade, scale.cutoffs[grade]):.10g}",
            )
        self.weights = {f"weight_{n}": item for n, item in enumerate(layout.items)}
        for name, item in self.weights.items():
            weight = specific.get("manual_weights", {}).get(item.code)
            self.fields[name] = forms.FloatField(
                label=f"{item.code} · {item.wording.pick(language)}",
                required=False,
                min_value=0,
                max_value=1_000_000,
                initial=None if weight is None else f"{weight:.10g}",
            )
        if specific.get("judgements"):
            self.fields["drop_judgements"] = forms.BooleanField(
                label=_("Remove the experts' weights from this policy"), required=False
            )

    def parts(self) -> list[Part]:
        names = wording.setting_names()
        parts = [
            (names["cutoffs"], _("The lowest score that earns each grade."), self.cutoffs),
            (
                names["manual_weights"],
                _(
                    "Leave them all empty to use the policy's weights. Otherwise give every item "
                    "a weight, in any unit; 0 keeps an item out of the score."
                ),
                list(self.weights),
            ),
        ]
        if "drop_judgements" in self.fields:
            parts.append((names["local_weights"], "", ["drop_judgements"]))
        return [(title, hint, [self[name] for name in fields]) for title, hint, fields in parts]

    def specifics(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            "cutoffs": [data[name] for name in self.cutoffs],
            "manual_weights": {
                item.code: data[name]
                for name, item in self.weights.items()
                if data[name] is not None
            },
            "keep_judgements": not data.get("drop_judgements"),
        }
