"""The office's pages about people. None says what a student has rated, or whether they came."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Func, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from surveys.base.alphabet import Alphabetical
from surveys.base.forms import refusal_as_message, refusal_on
from surveys.base.paging import page_of, query_id, query_text, sorted_rows
from surveys.roster.access import SignedInRequest, allow, departments_under
from surveys.roster.models import Department, Person, Role
from surveys.roster.models.people import BY_HOME_CLASS
from surveys.roster.people.editing import add_person, correct_person, set_roles
from surveys.roster.people.forms import EraseForm, PersonForm
from surveys.roster.people.guard import may_take_over, people_visible_to
from surveys.roster.people.leaving import deactivate_person, erase_person, reactivate_person
from surveys.roster.sign_in.names import tidy

COLUMNS: dict[str, str | Func] = {
    "number": "number",
    "name": "name",
    "email": "email",
    "department": "department__name",
    "class": BY_HOME_CLASS,
}
STATES = {
    "active": Q(is_active=True),
    "no-email": Q(is_active=True, email=""),
    "deactivated": Q(is_active=False, is_erased=False),
    "erased": Q(is_erased=True),
}
STATE_LABELS = {
    "active": gettext_lazy("Active"),
    "no-email": gettext_lazy("No e-mail address"),
    "deactivated": gettext_lazy("Deactivated"),
    "erased": gettext_lazy("Erased"),
}
MAX_SEARCH_WORDS = 6


def _filtered(request: SignedInRequest) -> QuerySet[Person]:
    people = people_visible_to(request.user)
    people = people.filter(STATES.get(query_text(request, "state"), Q(is_erased=False)))
    for word in tidy(query_text(request)).split()[:MAX_SEARCH_WORDS]:
        people = people.filter(
            Q(name__icontains=word)
            | Q(number__icontains=word)
            | Q(email__contains=word.lower())
            | Q(home_class__icontains=word)
        )
    if (role := query_text(request, "role")) in Role.values:
        people = people.filter(**{f"is_{role}": True})
    if department := query_id(request, "department"):
        people = people.filter(department__in=departments_under({department}))
    return people


@allow(Role.OFFICE, Role.ADMIN)
def people_list(request: SignedInRequest) -> HttpResponse:
    people = sorted_rows(request, _filtered(request).select_related("department"), COLUMNS)
    context = {
        "page": page_of(request, people),
        "roles": Role.choices,
        "departments": Department.objects.all(),
        "states": STATE_LABELS,
    }
    return render(request, "office/people/list.html", context)


@allow(Role.OFFICE, Role.ADMIN)
def new_person(request: SignedInRequest) -> HttpResponse:
    form = PersonForm(request.POST or None, request.user, Person())
    if form.is_valid():
        with refusal_on(form):
            heads = form.cleaned_data["heads"]
            person = add_person(request.user, form.details(), form.roles(), heads)
            messages.success(request, _("%(name)s was added.") % {"name": person})
            return redirect("person", person.pk)
    return render(request, "office/people/new.html", {"form": form})


@allow(Role.OFFICE, Role.ADMIN)
def person_page(request: SignedInRequest, person_id: int) -> HttpResponse:
    actor = request.user
    person = get_object_or_404(people_visible_to(actor), pk=person_id)
    form = PersonForm(request.POST or None, actor, person)
    if form.is_valid():
        with refusal_on(form):
            with transaction.atomic():
                correct_person(actor, person, form.details())
                heads, checked = form.cleaned_data["heads"], form.is_address_checked()
                saved = set_roles(actor, person, form.roles(), heads, address_checked=checked)
            messages.success(request, _("Saved."))
            if saved.runs_the_site and not person.runs_the_site:
                advice = _("They have no password now. If they have no other way in, make a code.")
                messages.warning(request, advice)
            if saved == actor and not saved.runs_the_site:
                return redirect("home")
            return redirect("person", person.pk)
    newest = ("-section__term_id", Alphabetical("section__course_name"))
    context = {
        "person": person,
        "form": form,
        "may_take_over": may_take_over(actor, person),
        "teachings": person.teachings.select_related("section__term").order_by(*newest),
        "enrolments": person.enrolments.select_related("section__term").order_by(*newest),
    }
    return render(request, "office/people/person.html", context)


@allow(Role.OFFICE, Role.ADMIN)
@require_POST
def set_active(request: SignedInRequest, person_id: int, active: bool) -> HttpResponse:
    person = get_object_or_404(people_visible_to(request.user), pk=person_id)
    with refusal_as_message(request):
        (reactivate_person if active else deactivate_person)(request.user, person)
        messages.success(request, _("Saved."))
    return redirect("person", person.pk)


@allow(Role.OFFICE, Role.ADMIN)
def erase(request: SignedInRequest, person_id: int) -> HttpResponse:
    person = get_object_or_404(people_visible_to(request.user), pk=person_id, is_erased=False)
    form = EraseForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form):
            erase_person(request.user, person)
            messages.success(request, _("The person was erased."))
            return redirect("people")
    context = {
        "title": _("Erase %(name)s (%(number)s)") % {"name": person, "number": person.number},
        "warning": _(
            "This cannot be undone. Their name, ID, e-mail address, home class, password and mail "
            "are removed for good. Their ballots still count, and published figures stay as they "
            "are."
        ),
        "intro": _("To stop someone signing in but keep their record, deactivate them instead."),
        "form": form,
        "submit": _("Erase for good"),
        "back": reverse("person", args=[person.pk]),
    }
    return render(request, "shared/form_page.html", context)
