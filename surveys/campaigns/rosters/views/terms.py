"""The terms, and one term's sections."""

from typing import Any

from django import forms
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from surveys.base.forms import delete_page, form_page, refusal_as_message
from surveys.base.narrowing import among
from surveys.base.paging import page_of, query_id, query_text, sorted_rows
from surveys.roster.access import SignedInRequest, allow, departments_under
from surveys.roster.models import Department, Enrolment, Role, Section, Term
from surveys.roster.rated import rated_teachings
from surveys.roster.sections import STATES, ids_by_size, in_state, matching, with_details
from surveys.roster.terms import check_term_is_unused, save_term, start_deleting_term

COLUMNS = {
    "course": "course_code",
    "name": "course_name",
    "section": "code",
    "department": "department__name",
}


class TermForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=100,
        help_text=gettext_lazy("As the registrar writes it, such as 2026-2027-1."),
    )


@allow(Role.OFFICE)
def term_list(request: SignedInRequest) -> HttpResponse:
    terms = Term.objects.annotate(
        size=Count("sections"), departments=Count("sections__department", distinct=True)
    ).order_by("-pk")
    signed = dict(Term.objects.values_list("pk").annotate(Count("sign_offs")))
    rows = [(term, signed.get(term.pk, 0)) for term in terms]
    return render(request, "office/roster/terms.html", {"rows": rows})


def section_table(request: HttpRequest, sections: QuerySet[Section]) -> dict[str, Any]:
    """The context of `section_table.html`: these sections as the address filters and sorts them."""
    if text := query_text(request):
        sections = matching(sections, text)
    sections = in_state(sections, query_text(request, "state"))
    if (sort := query_text(request, "sort")) in ("students", "-students"):
        page = page_of(request, ids_by_size(sections, largest_first=sort == "-students"))
    else:
        page = page_of(
            request, sorted_rows(request, sections, COLUMNS).values_list("pk", flat=True)
        )
    ids = list(page)
    shown = with_details(Section.objects.all()).in_bulk(ids)
    page.object_list = [shown[pk] for pk in ids if pk in shown]
    return {"page": page, "states": STATES}


@allow(Role.OFFICE)
def term_page(request: SignedInRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    sections = everything = term.sections.all()
    if department := query_id(request, "department"):
        sections = sections.filter(department__in=departments_under({department}))
    if course_type := query_text(request, "type"):
        sections = sections.filter(course_type=course_type)
    types = everything.exclude(course_type="").order_by("course_type").distinct()
    context = {
        **section_table(request, sections),
        "term": term,
        "departments": Department.objects.all(),
        "types": types.values_list("course_type", flat=True),
        "size": everything.count(),
        "teachings": rated_teachings(term.pk).count(),
        "enrolments": Enrolment.objects.filter(among("section", term.sections.all())).count(),
        "untaught": in_state(everything, "no-teacher").count(),
    }
    return render(request, "office/roster/term.html", context)


@allow(Role.OFFICE)
def term_form(request: SignedInRequest, term_id: int | None = None) -> HttpResponse:
    term = Term() if term_id is None else get_object_or_404(Term, pk=term_id)

    def save(name: str) -> str:
        save_term(term, name, request.user)
        return reverse("term", args=[term.pk])

    return form_page(
        request,
        TermForm,
        save,
        initial={"name": term.name},
        title=_("Rename the term") if term.pk else _("Add a term"),
        back=reverse("terms"),
    )


@allow(Role.OFFICE)
def term_delete(request: SignedInRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    with refusal_as_message(request):
        check_term_is_unused(term)
        return delete_page(
            request,
            term,
            lambda: reverse("job", args=[start_deleting_term(term, request.user).pk]),
            warning=_(
                "This cannot be undone. The term's sections, teachings and enrolments are deleted. "
                "People and departments stay."
            ),
            back=reverse("term", args=[term.pk]),
        )
    return redirect("term", term.pk)
