"""Heads check and sign off their lists, and the office sees who has."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from surveys.base.forms import refusal_as_message
from surveys.base.paging import query_id
from surveys.campaigns.rosters.views.terms import section_table
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role, Term
from surveys.roster.sign_offs import (
    departments_visible_to,
    list_digest,
    may_sign_off,
    sign_off,
    standings,
)


@allow(Role.OFFICE)
def term_sign_offs(request: SignedInRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    context = {"term": term, "standings": standings(term, request.user)}
    return render(request, "office/roster/term_sign_offs.html", context)


@allow(Role.HEAD, Role.OFFICE)
def my_sign_offs(request: SignedInRequest) -> HttpResponse:
    mine = departments_visible_to(request.user)
    terms = list(Term.objects.filter(sections__department__in=mine).distinct())
    asked = query_id(request, "term")
    term = next((term for term in terms if term.pk == asked), terms[0] if terms else None)
    rows = standings(term, request.user) if term else []
    context = {"terms": terms, "term": term, "standings": rows}
    return render(request, "office/roster/sign_offs.html", context)


@allow(Role.HEAD, Role.OFFICE)
def list_to_sign(request: SignedInRequest, term_id: int, department_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    department = get_object_or_404(departments_visible_to(request.user), pk=department_id)
    if request.method == "POST":
        with refusal_as_message(request):
            sign_off(term, department, request.user, request.POST.get("digest", ""))
            messages.success(request, _("Thank you. The office can see that you have signed."))
        return redirect("sign-off", term.pk, department.pk)
    context = {
        "digest": list_digest(term, department),  # first, so that it is never newer than the list
        **section_table(request, term.sections.filter(department=department)),
        "term": term,
        "department": department,
        "signed": term.sign_offs.filter(department=department).select_related("by").first(),
        "may_sign": may_sign_off(request.user, department),
    }
    return render(request, "office/roster/sign_off.html", context)
