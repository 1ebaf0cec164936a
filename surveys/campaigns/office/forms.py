"""The office's forms for a campaign. The rules are in the functions that they feed."""

from typing import Any

from django import forms
from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from surveys.base.prose import listed
from surveys.campaigns.assignments import OBSERVER_GROUPS
from surveys.campaigns.models import Campaign, RaterGroup
from surveys.campaigns.models.campaigns import HIGHEST_THRESHOLD, LONGEST_NOTICE, LOWEST_THRESHOLD
from surveys.campaigns.office.times import closing_field, opening_field
from surveys.campaigns.planning import SETTINGS, fixed_choices, rated_sections
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person, Term
from surveys.roster.sign_in.names import people_numbered, tidy


class SettingsForm(forms.Form):
    def __init__(self, *args: Any, only: list[str] | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        fields = {
            "name": forms.CharField(
                label=_("Name"), max_length=200, help_text=_("Students see it in their mail.")
            ),
            "opens_at": opening_field(),
            "closes_at": closing_field(),
            "threshold": forms.IntegerField(
                label=_("Fewest ballots for a result"),
                min_value=LOWEST_THRESHOLD,
                max_value=HIGHEST_THRESHOLD,
                help_text=_(
                    "A teaching with fewer ballots is withheld, to protect its students. They are "
                    "told this number, so it cannot change after opening."
                ),
            ),
            "sends_invitations": forms.BooleanField(
                label=_("Send invitations at opening"), required=False
            ),
            "reminder_days": forms.IntegerField(
                label=_("Send a reminder this many days before closing"),
                min_value=0,
                max_value=LONGEST_NOTICE,
                help_text=_("It goes only to those with something left. Enter 0 for none."),
            ),
        }
        self.fields.update({name: fields[name] for name in only or SETTINGS})


class NewCampaignForm(SettingsForm):
    term = forms.ModelChoiceField(Term.objects.all(), label=gettext_lazy("Term"), empty_label=None)
    questionnaire = forms.ModelChoiceField(
        Questionnaire.objects.defer("definition"),
        label=gettext_lazy("Students' questionnaire"),
        required=False,
        empty_label=gettext_lazy("Choose later"),
    )

    def __init__(self, *args: Any, is_copy: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        self.order_fields(["term", "name", "questionnaire"])
        if is_copy:
            del self.fields["questionnaire"]


class QuestionnairesForm(forms.Form):
    """A grid: a row for all courses and one for each course type, a column per rater group."""

    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(data)
        chosen = {(c.group, c.course_type): c.questionnaire_id for c in campaign.choices.all()}
        sections = dict(
            rated_sections(campaign.term_id).values_list("course_type").annotate(Count("pk"))
        )
        types = sorted({*sections, *(kind for _group, kind in chosen)} - {""})
        self.questionnaires = Questionnaire.objects.defer("definition").in_bulk()
        offered = [(pk, str(questionnaire)) for pk, questionnaire in self.questionnaires.items()]
        self.keys: dict[str, tuple[str, str]] = {}
        self.fixed = fixed_choices(campaign)
        self.free = [group for group in RaterGroup if (group, "") not in self.fixed]
        self.grid = []
        for kind in ["", *types]:
            cells = []
            for group in RaterGroup:
                # Named by the type itself: an import may add a type while the page is open.
                name = f"{group.value}-{kind.encode().hex()}".rstrip("-")
                self.keys[name] = (group.value, kind)
                self.fields[name] = forms.TypedChoiceField(
                    choices=[("", _("As for all courses") if kind else _("Not asked")), *offered],
                    coerce=int,
                    required=False,
                    initial=chosen.get(self.keys[name]),
                    label=group.label,
                )
                if group in self.free:
                    cells.append(self[name])
            self.grid.append((kind, sections.get(kind, 0), cells))

    def chosen(self) -> dict[tuple[str, str], Questionnaire]:
        return self.fixed | {
            self.keys[name]: self.questionnaires[pk] for name, pk in self.cleaned_data.items() if pk
        }


class DeadlineForm(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["closes_at"] = closing_field()


class WindowForm(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields.update(opens_at=opening_field(), closes_at=closing_field())


class AssignForm(forms.Form):
    rater = forms.CharField(
        label=gettext_lazy("Who will rate"),
        max_length=200,
        help_text=gettext_lazy("A staff ID or a full name."),
        widget=forms.TextInput({"list": "observers", "autocomplete": "off"}),
    )
    group = forms.ChoiceField(
        label=gettext_lazy("Rater group"),
        choices=[(group.value, group.label) for group in OBSERVER_GROUPS],
    )

    def clean_rater(self) -> Person:
        typed = self.cleaned_data["rater"]
        people = Person.objects.filter(is_active=True)
        found = list(people_numbered(tidy(typed)).filter(is_active=True))
        if not found:
            namesakes = people.filter(name__iexact=typed).order_by("number")
            found = list(namesakes.exclude(is_student=True, is_teacher=False)[:10])
        if not found:
            raise forms.ValidationError(
                _("No member of staff has this ID or name. Add them under People first.")
            )
        if len(found) > 1:
            raise forms.ValidationError(
                _("Several people have this name. Enter one of their IDs: %(numbers)s.")
                % {"numbers": listed(person.number for person in found)}
            )
        return found[0]
