from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from surveys.roster.models import Department, Person, Role, Term
from surveys.roster.people.editing import GUARDED_ROLES, ROLE_ACTIONS, Details
from surveys.roster.people.guard import may_take_over
from surveys.roster.rated import newest_term_with_students
from surveys.roster.sign_in.codes import DEFAULT_DAYS, MAX_DAYS

ROLE_HINTS = {
    Role.STUDENT: _("Rates the teaching in their sections."),
    Role.TEACHER: _("Reads their own reports."),
    Role.OBSERVER: _("Rates the teaching that is assigned to them."),
    Role.OFFICE: _("Runs evaluations and sees all results."),
    Role.ADMIN: _("Manages people, the office's roles and the system."),
}


class PersonForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("person", "Name"), max_length=200)
    number = forms.CharField(label=_("Student or staff ID"), max_length=64)
    email = forms.EmailField(label=_("E-mail address (optional)"), max_length=254, required=False)
    department = forms.ModelChoiceField(
        Department.objects.all(), label=_("Department"), required=False, empty_label=_("None")
    )
    home_class = forms.CharField(
        label=_("Home class (optional)"),
        max_length=100,
        required=False,
        help_text=_("A student's cohort or tutor group."),
    )
    heads = forms.ModelMultipleChoiceField(
        Department.objects.all(),
        label=_("Head of"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("A head sees the results of these departments and of those under them."),
    )
    address_checked = forms.BooleanField(
        label=_("I have checked that this e-mail address is theirs"),
        required=False,
        help_text=_(
            "Making someone office staff or an administrator removes their password and signs "
            "them out. Unless you tick this or type a new address, it removes their address too."
        ),
    )

    def __init__(self, data: Any, actor: Person, person: Person) -> None:
        super().__init__(data, initial=forms.model_to_dict(person, list(self.base_fields)))
        for role in ROLE_ACTIONS:
            self.fields[role.value] = forms.BooleanField(
                label=role.label,
                help_text=ROLE_HINTS[role],
                required=False,
                initial=person.has_role(role),
                disabled=role in GUARDED_ROLES and not actor.is_admin,
            )
        for name in ("number", "email"):
            self.fields[name].disabled = not may_take_over(actor, person)
        if not (actor.is_admin and person.pk) or person.runs_the_site:
            del self.fields["address_checked"]

    def role_fields(self) -> list[forms.BoundField]:
        return [self[role.value] for role in ROLE_ACTIONS]

    def details(self) -> Details:
        typed = self.cleaned_data
        return Details(
            typed["number"], typed["name"], typed["email"], typed["department"], typed["home_class"]
        )

    def is_address_checked(self) -> bool:
        return bool(self.cleaned_data.get("address_checked")) or "email" in self.changed_data

    def roles(self) -> list[Role]:
        return [role for role in ROLE_ACTIONS if self.cleaned_data[role.value]]


class EraseForm(forms.Form):
    understood = forms.BooleanField(label=_("I understand that this cannot be undone"))


class CodesForm(forms.Form):
    department = forms.ModelChoiceField(
        Department.objects.all(),
        label=_("Department"),
        required=False,
        empty_label=_("Whole university"),
        help_text=_(
            "A student with no department on the roster counts in every department whose courses "
            "they take. For one section, open it under Roster. For one person, open their page."
        ),
    )
    home_class = forms.CharField(
        label=_("Home class (optional)"),
        max_length=100,
        required=False,
        help_text=_("Its full name, as on the roster. Leave it empty for every class."),
    )
    who = forms.ChoiceField(
        label=_("Codes for"),
        choices=[("students", _("Students")), ("staff", _("Teachers and other staff"))],
        initial="students",
        widget=forms.RadioSelect,
    )
    term = forms.ModelChoiceField(
        Term.objects.all(),
        label=_("Only students enrolled in"),
        required=False,
        empty_label=_("Any term, or none"),
        initial=newest_term_with_students,
    )
    only_without_password = forms.BooleanField(
        label=_("Leave out people who have chosen a password"), initial=True, required=False
    )
    days = forms.IntegerField(
        label=_("Days until the codes expire"),
        min_value=1,
        max_value=MAX_DAYS,
        initial=DEFAULT_DAYS,
    )
