from functools import cache
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from surveys.base.models import Campus


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    zones = sorted(z for z in available_timezones() if "/" in z and not z.startswith("Etc/"))
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *zones]]


class CampusForm(forms.ModelForm[Campus]):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=time_zone_choices,
        help_text=_("Every date is shown and typed in this zone. China uses Asia/Shanghai."),
    )

    class Meta:
        model = Campus
        fields = ["name", "time_zone", "language"]
