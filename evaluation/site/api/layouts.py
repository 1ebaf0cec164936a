"""A questionnaire's content as JSON. The shapes check types; `check_layout` has the rules."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from evaluation.site.api.fields import Shape, Wording
from models_engine.scales import SCALES
from surveys.indicators.checking import MOST_ITEMS, MOST_OPTIONS

_STANDARD_SCALES = {name: scale for name, scale in SCALES.items() if not scale.is_measured}
_LONGEST_LIST = max(MOST_ITEMS, MOST_OPTIONS) + 1  # so that `check_layout` words the refusal


def _many(shape: type[Shape], **options: Any) -> Any:
    return shape.many_init(max_length=_LONGEST_LIST, **options)


class Option(Shape):
    points = serializers.FloatField()
    label = Wording()  # type: ignore[assignment]


class Scale(Shape):
    name = serializers.CharField(
        help_text=f"With no other field, one of: {', '.join(_STANDARD_SCALES)}."
    )
    options = _many(Option, required=False, help_text="Worst first.")
    grades = _many(Wording, required=False, help_text="Best first.")
    cutoffs = serializers.ListField(
        child=serializers.FloatField(),
        max_length=_LONGEST_LIST,
        required=False,
        help_text="The lowest score of each grade but the last.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if set(attrs) == {"name"} and attrs["name"] in _STANDARD_SCALES:
            return _STANDARD_SCALES[attrs["name"]].to_data()
        if set(attrs) != set(self.fields):
            raise serializers.ValidationError(
                _("Give options, grades and cutoffs, or only one of these names: %(names)s.")
                % {"names": ", ".join(_STANDARD_SCALES)}
            )
        return attrs


class Indicator(Shape):
    code = serializers.CharField(default="", allow_blank=True, help_text="Empty: one is chosen.")
    wording = Wording()
    reverse = serializers.BooleanField(default=False, help_text="The top option is the worst.")

    def get_fields(self) -> dict[str, Any]:
        children = _many(Indicator, default=list, help_text="None makes it an item.")
        return {**super().get_fields(), "children": children}


class Layout(Shape):
    scale = Scale()
    indicators = _many(Indicator)
    overall = Indicator(allow_null=True, default=None)
    prompts = _many(Wording, default=list, help_text="For comments.")
    allows_not_applicable = serializers.BooleanField(default=True)
