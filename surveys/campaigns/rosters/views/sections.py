"""One section: its details, teachers and students."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from surveys.base.errors import Refused
from surveys.base.forms import delete_page, form_page, refusal_as_message
from surveys.base.paging import is_id, page_of, query_text, sorted_rows
from surveys.campaigns.rosters import corrections
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Department, Person, Role, Section, Term
from surveys.roster.sections import matching, with_details
from surveys.roster.sign_in.names import people_numbered, tidy

MERGE_CHOICES = 20


class SectionForm(forms.Form):
    course_name = forms.CharField(label=gettext_lazy("Course name"), max_length=200)
    course_type = forms.CharField(
        label=gettext_lazy("Course type"),
        max_length=100,
        required=False,
        help_text=gettext_lazy("Such as lecture or lab. Each type can have its own questionnaire."),
    )
    department = forms.ModelChoiceField(
        Department.objects.all(), label=gettext_lazy("Department"), empty_label=""
    )


class NewSectionForm(SectionForm):
    course_code = forms.CharField(label=gettext_lazy("Course code"), max_length=100, required=False)
    code = forms.CharField(label=gettext_lazy("Section"), max_length=200)
    field_order = ["course_name", "course_code", "code"]


def _section(section_id: int) -> Section:
    sections = Section.objects.select_related("term", "department", "merged_into")
    return get_object_or_404(sections, pk=section_id)


def _address(section: Section) -> str:
    return reverse("section", args=[section.pk])


@allow(Role.OFFICE)
def section_page(request: SignedInRequest, section_id: int) -> HttpResponse:
    section = _section(section_id)
    students = Person.objects.filter(enrolments__section=section).select_related("department")
    if text := query_text(request):
        students = students.filter(Q(name__icontains=text) | Q(number__icontains=text))
    columns = {"number": "number", "name": "name", "department": "department__name"}
    context = {
        "section": section,
        "teachings": section.teachings.select_related("teacher").order_by("pk"),
        "merged": section.merged.order_by("pk"),
        "page": page_of(request, sorted_rows(request, students, columns)),
    }
    return render(request, "office/roster/section.html", context)


@allow(Role.OFFICE)
def section_new(request: SignedInRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    return form_page(
        request,
        NewSectionForm,
        lambda **details: _address(corrections.add_section(term, request.user, **details)),
        title=_("Add a section to %(term)s") % {"term": term},
        intro=_("You add its teachers and students on the next page."),
        warning=""
        if Department.objects.exists()
        else _("Add a department first, under Roster › Departments."),
        back=reverse("term", args=[term.pk]),
    )


@allow(Role.OFFICE)
def section_edit(request: SignedInRequest, section_id: int) -> HttpResponse:
    section = _section(section_id)

    def save(**details: Any) -> str:
        corrections.edit_section(section, request.user, **details)
        return _address(section)

    return form_page(
        request,
        SectionForm,
        save,
        initial={name: getattr(section, name) for name in SectionForm.base_fields},
        title=str(section),
        intro=_("Later imports keep what you save here."),
        back=_address(section),
    )


@allow(Role.OFFICE)
def section_delete(request: SignedInRequest, section_id: int) -> HttpResponse:
    section = _section(section_id)

    def delete() -> str:
        corrections.delete_section(section, request.user)
        return reverse("term", args=[section.term_id])

    return delete_page(
        request,
        section,
        delete,
        warning=_(
            "This cannot be undone, and an import that lists the section adds it again. "
            "To keep it from being rated, leave it out instead."
        ),
        back=_address(section),
    )


@allow(Role.OFFICE)
def section_merge(request: SignedInRequest, section_id: int) -> HttpResponse:
    section = _section(section_id)
    others = section.term.sections.filter(merged_into=None, left_out=False).exclude(pk=section.pk)
    if text := query_text(request):
        others = matching(others, text)
    else:
        taught = others.filter(teachings__teacher__in=section.teachings.values("teacher"))
        others = others.filter(pk__in=taught.values("pk"))
    page = page_of(request, with_details(others).order_by("course_code", "pk"), MERGE_CHOICES)
    context = {
        "section": section,
        "page": page,
        "obstacle": corrections.obstacle_to_merging(section),
    }
    return render(request, "office/roster/merge.html", context)


@allow(Role.OFFICE)
@require_POST
def section_change(request: SignedInRequest, section_id: int) -> HttpResponse:
    section = _section(section_id)
    with refusal_as_message(request):
        _change(
            section, request.POST.get("action", ""), request.POST.get("which", ""), request.user
        )
        messages.success(request, _("Saved."))
    return redirect(_address(section))


def _change(section: Section, action: str, which: str, by: Person) -> None:
    """`which` is a person's ID, or for a merge the other section's key."""
    match action:
        case "leave-out" | "put-back":
            corrections.leave_out_section(section, action == "leave-out", by)
        case "merge" if is_id(which):
            corrections.merge_section(section, _section(int(which)), by)
        case "unmerge":
            corrections.unmerge_section(section, by)
        case "add-teacher":
            corrections.add_teacher(section, _person(which), by)
        case "remove-teacher":
            teaching = get_object_or_404(section.teachings, teacher=_person(which))
            corrections.remove_teacher(teaching, by)
        case "leave-out-teacher" | "put-back-teacher":
            teaching = get_object_or_404(section.teachings, teacher=_person(which))
            corrections.leave_out_teaching(teaching, action == "leave-out-teacher", by)
        case "enrol":
            corrections.enrol_student(section, _person(which), by)
        case "drop":
            corrections.drop_student(section, _person(which), by)
        case _:
            raise Http404


def _person(number: str) -> Person:
    number = tidy(number[:200])
    if person := people_numbered(number).first():
        return person
    raise Refused(
        _("Nobody has the ID “%(number)s”. Add them on the People page first.") % {"number": number}
    )
