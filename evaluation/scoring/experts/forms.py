from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from evaluation.scoring.experts.levels import Level, Ratios
from surveys.base.prose import listed
from surveys.roster.models import Person
from surveys.roster.sign_in.names import people_known_as

STRENGTHS = [str(n) for n in range(2, 10)]

#: Which of a pair matters more ("first", "equal", "second" or ""), and by how much.
Choice = tuple[str, str]


class LevelsForm(forms.Form):
    def __init__(self, data: Any, levels: list[Level]) -> None:
        super().__init__(data)
        self.fields["levels"] = forms.TypedMultipleChoiceField(
            label=_("What should the experts compare?"),
            coerce=int,
            choices=[(n, self._describe(level)) for n, level in enumerate(levels)],
            initial=[0],
            widget=forms.CheckboxSelectMultiple,
            help_text=_("Where experts are not asked, entropy shares out the weight."),
        )

    @staticmethod
    def _describe(level: Level) -> str:
        return ngettext(
            "%(level)s: %(size)s indicators, %(count)s pair",
            "%(level)s: %(size)s indicators, %(count)s pairs",
            len(level.pairs),
        ) % {"level": level.title, "size": len(level.children), "count": len(level.pairs)}


class PersonForm(forms.Form):
    person = forms.CharField(label=gettext_lazy("Name, staff ID or e-mail address"), max_length=254)

    def clean_person(self) -> Person:
        typed = self.cleaned_data["person"]
        staff = Person.objects.filter(name__iexact=typed, is_active=True, is_student=False)
        people = people_known_as(typed) or list(staff[:10])
        if not people:
            raise forms.ValidationError(_("Nobody on the roster has this name, ID or address."))
        if len(people) > 1:
            ids = listed(person.number for person in people)
            raise forms.ValidationError(
                _("Several people match. Type an ID: %(ids)s.") % {"ids": ids}
            )
        return people[0]


class OutsiderForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("person", "Name"), max_length=200)
    email = forms.EmailField(
        label=gettext_lazy("E-mail address"),
        max_length=254,
        required=False,
        help_text=gettext_lazy("Optional. You will also see the link, to send yourself."),
    )


class MatrixForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Whose judgements are these?"),
        max_length=200,
        help_text=gettext_lazy("The same name again replaces the matrix that you typed before."),
    )
    matrix = forms.CharField(
        label=gettext_lazy("Matrix"),
        max_length=10_000,
        strip=False,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
        help_text=gettext_lazy(
            "One row a line, or paste from a spreadsheet. Each cell says how many times the row's "
            "indicator matters more than the column's, from 1/9 to 9. 1/3 and 0.33 both work."
        ),
    )


def posted_choices(level: Level, data: QueryDict) -> list[Choice]:
    numbers = range(1, len(level.pairs) + 1)
    return [(data.get(f"side-{n}", ""), data.get(f"by-{n}", "")) for n in numbers]


def to_ratio(choice: Choice) -> float | None:
    side, strength = choice
    if side in ("first", "second") and strength in STRENGTHS:
        return float(strength) if side == "first" else 1 / float(strength)
    return 1.0 if side == "equal" else None


def to_choices(ratios: Ratios) -> list[Choice]:
    def choice(ratio: float | None) -> Choice:
        if ratio is None or ratio == 1:
            return ("equal" if ratio else "", "")
        return ("first", f"{ratio:.0f}") if ratio > 1 else ("second", f"{1 / ratio:.0f}")

    return [choice(ratio) for ratio in ratios]
