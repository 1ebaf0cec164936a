"""The models' settings. Every field may be left empty, for its default."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from evaluation.scoring.wording import preset_names, setting_names
from models_engine.rules import BP_PRESETS, PRESETS, SETTING_RANGES, ModelSettings


class SettingsForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names, presets, defaults = setting_names(), preset_names(), ModelSettings()
        for name, choices in (("bp", BP_PRESETS), ("eda", PRESETS), ("som", PRESETS)):
            self.fields[name] = forms.ChoiceField(
                label=names[name], required=False, choices=[(c, presets[c]) for c in choices]
            )
        hints = {
            "seed": _("The same ballots, policy and seed give the same results."),
            "hidden": _("Of the relative-error BP network. Empty: as in its preset."),
            "sample": _("Past this, a sample is drawn. Every ballot is scored."),
        }
        for name, (lowest, highest) in SETTING_RANGES.items():
            self.fields[name] = forms.IntegerField(
                label=names[name],
                required=False,
                min_value=lowest,
                max_value=highest,
                initial=getattr(defaults, name),
                help_text=hints.get(name, ""),
            )

    def model_settings(self) -> ModelSettings:
        known = ModelSettings().to_data()
        given = {k: v for k, v in self.cleaned_data.items() if k in known and v not in (None, "")}
        return ModelSettings.from_data(given)
