"""The department tree."""

from django import forms
from django.db.models import Count, prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from surveys.base.forms import delete_page, form_page
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.departments import delete_department, department_tree, save_department
from surveys.roster.models import Department, Role, Section


class DepartmentForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=200)
    parent = forms.ModelChoiceField(
        Department.objects.all(),
        label=gettext_lazy("Part of"),
        required=False,
        empty_label=gettext_lazy("None"),
        help_text=gettext_lazy("The heads of that department also see this one's results."),
    )


@allow(Role.OFFICE)
def department_list(request: SignedInRequest) -> HttpResponse:
    tree = department_tree()
    prefetch_related_objects([department for _depth, department in tree], "heads")
    sections = dict(Section.objects.values_list("department").annotate(Count("pk")))
    rows = [(range(depth), one, sections.get(one.pk, 0)) for depth, one in tree]
    return render(request, "office/roster/departments.html", {"rows": rows})


@allow(Role.OFFICE)
def department_form(request: SignedInRequest, department_id: int | None = None) -> HttpResponse:
    is_new = department_id is None
    department = Department() if is_new else get_object_or_404(Department, pk=department_id)

    def save(name: str, parent: Department | None) -> str:
        save_department(department, name, parent, request.user)
        return reverse("departments")

    return form_page(
        request,
        DepartmentForm,
        save,
        initial={"name": department.name, "parent": department.parent_id},
        title=_("Add a department") if is_new else department.name,
        intro="" if is_new else _("If you rename it, imports still know it by its old name."),
        back=reverse("departments"),
    )


@allow(Role.OFFICE)
def department_delete(request: SignedInRequest, department_id: int) -> HttpResponse:
    department = get_object_or_404(Department, pk=department_id)

    def delete() -> str:
        delete_department(department, request.user)
        return reverse("departments")

    return delete_page(
        request,
        department,
        delete,
        warning=_("This cannot be undone."),
        back=reverse("departments"),
    )
