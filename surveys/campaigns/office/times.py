"""A form field for a time on the campus's clock."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

FIRST_YEAR, LAST_YEAR = 2000, 2099


class CampusTimeField(forms.DateTimeField):
    def __init__(self, **options: Any) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
        super().__init__(widget=widget, **options)

    def to_python(self, value: Any) -> datetime | None:
        try:
            moment: datetime | None = super().to_python(value)
        except ValidationError as error:
            if error.code != "ambiguous_timezone":
                raise
            raise ValidationError(_clock_change(error.params["datetime"])) from None  # type: ignore[index]
        if moment is None:
            return None
        if not FIRST_YEAR <= moment.year <= LAST_YEAR:
            raise ValidationError(
                _("Enter a year from %(first)s to %(last)s.")
                % {"first": FIRST_YEAR, "last": LAST_YEAR}
            )
        return moment.astimezone(UTC).replace(second=0, microsecond=0)


def _clock_change(typed: datetime) -> str:
    zone = timezone.get_current_timezone()
    words = {"time": f"{typed:%Y-%m-%d %H:%M}", "zone": zone}
    if typed.replace(tzinfo=zone).astimezone(UTC).astimezone(zone).replace(tzinfo=None) != typed:
        message = _("%(time)s does not exist in %(zone)s: the clocks go forward. Choose another.")
    else:
        message = _("%(time)s comes twice in %(zone)s: the clocks go back. Choose another.")
    return message % words


def zone_hint() -> str:
    return _("Campus time (%(zone)s).") % {"zone": timezone.get_current_timezone_name()}


def opening_field() -> CampusTimeField:
    return CampusTimeField(label=_("Opens"), help_text=zone_hint())


def closing_field() -> CampusTimeField:
    hint = _("Campus time (%(zone)s). The last minute counts: 23:59 lasts until midnight.")
    return CampusTimeField(
        label=_("Closes"), help_text=hint % {"zone": timezone.get_current_timezone_name()}
    )
