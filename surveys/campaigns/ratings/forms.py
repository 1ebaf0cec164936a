from django import forms
from django.utils.translation import gettext_lazy as _

from surveys.campaigns.models.campaigns import HIGHEST_THRESHOLD, LOWEST_THRESHOLD, USUAL_THRESHOLD
from surveys.campaigns.ratings.batch import Destination


class DestinationForm(forms.Form):
    term = forms.CharField(
        label=_("Term"),
        max_length=100,
        required=False,
        widget=forms.TextInput({"list": "terms", "autocomplete": "off"}),
        help_text=_("One that is on the roster, or a new name."),
    )
    name = forms.CharField(
        label=_("Name of the campaign"),
        max_length=200,
        required=False,
        help_text=_("Leave it empty to use the term's."),
    )
    ended_on = forms.DateField(
        label=_("Rating ended on"),
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text=_("This puts the campaign in its place in trends. Leave it empty for today."),
    )
    threshold = forms.IntegerField(
        label=_("Fewest ballots for a result"),
        min_value=LOWEST_THRESHOLD,
        max_value=HIGHEST_THRESHOLD,
        initial=USUAL_THRESHOLD,
    )
    department = forms.CharField(
        label=_("Department"),
        max_length=200,
        required=False,
        widget=forms.TextInput({"list": "departments", "autocomplete": "off"}),
        help_text=_("For new sections, if the file has no column of departments."),
    )
    teachers_are = forms.ChoiceField(
        label=_("The teacher column holds"),
        required=False,
        choices=[("", _("Work it out")), ("ids", _("Staff IDs")), ("names", _("Names"))],
    )
    corrects_direction = forms.BooleanField(
        label=_("The earlier import read the scale the wrong way round"), required=False
    )

    def destination(self) -> Destination:
        ended_on = self.cleaned_data["ended_on"]
        return Destination(
            **self.cleaned_data | {"ended_on": ended_on.isoformat() if ended_on else ""}
        )
