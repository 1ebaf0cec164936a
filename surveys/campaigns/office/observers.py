"""Who observes which teachings. These pages say whether a rating is in, never what it says."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from surveys.base.alphabet import Alphabetical
from surveys.base.forms import refusal_as_message, refusal_on
from surveys.base.paging import page_of, query_text, sorted_rows
from surveys.campaigns.assignments import OBSERVER_GROUPS, assign_teachings, withdraw_assignment
from surveys.campaigns.models import RaterGroup
from surveys.campaigns.office.forms import AssignForm
from surveys.campaigns.office.requests import (
    held_campaign,
    in_department,
    matching,
    teaching_words,
    ticked,
)
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Department, Person, Role
from surveys.roster.rated import rated_teachings

MOST_SUGGESTIONS = 500


@allow(Role.OFFICE)
def assignments(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    found = campaign.assignments.filter(
        matching(request, "rater__name", "rater__number", *teaching_words("teaching__")),
        in_department(request, "teaching__section__department"),
        group__in=OBSERVER_GROUPS,
    )
    if status := query_text(request, "status"):
        found = found.filter(submitted_at__isnull=status != "given")
    found = found.select_related("rater", "teaching__teacher", "teaching__section")
    columns = {
        "rater": "rater__name",
        "group": "group",
        "teacher": "teaching__teacher__name",
        "course": "teaching__section__course_name",
    }
    counts = campaign.assignments.values_list("group").annotate(Count("pk"), Count("submitted_at"))
    context = {
        "campaign": campaign,
        "page": page_of(request, sorted_rows(request, found.defer("answers", "comments"), columns)),
        "counts": [(RaterGroup(group), *rest) for group, *rest in counts.order_by("-group")],
        "has_questionnaire": campaign.choices.filter(group__in=OBSERVER_GROUPS).exists(),
        "statuses": {"waiting": _("To do"), "given": _("Done")},
        "departments": Department.objects.all(),
    }
    return render(request, "office/campaigns/observers.html", context)


@allow(Role.OFFICE)
def assign(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    found = rated_teachings(campaign.term_id).filter(
        matching(request, *teaching_words()), in_department(request, "section__department")
    )
    if query_text(request, "unassigned"):
        observed = campaign.assignments.filter(group__in=OBSERVER_GROUPS)
        found = found.exclude(pk__in=observed.values("teaching"))
    form = AssignForm(request.POST or None)
    chosen = ticked(request, "teaching")
    if form.is_valid():
        rater, group = form.cleaned_data["rater"], form.cleaned_data["group"]
        teachings = found if "all" in request.POST else found.filter(pk__in=chosen)
        with refusal_on(form):
            count = assign_teachings(campaign, rater, group, teachings, request.user)
            message = ngettext(
                "%(count)s more teaching is assigned to %(name)s.",
                "%(count)s more teachings are assigned to %(name)s.",
                count,
            )
            messages.success(request, message % {"count": count, "name": rater})
            return redirect("campaign-observers", campaign.pk)
    columns = {
        "teacher": "teacher__name",
        "course": "section__course_name",
        "department": "section__department__name",
    }
    found = found.select_related("teacher", "section__department")
    observers = Person.objects.filter(is_observer=True, is_active=True).order_by(
        Alphabetical("name")
    )
    context = {
        "campaign": campaign,
        "title": _("Assign teachings"),
        "back": reverse("campaign-observers", args=[campaign.pk]),
        "form": form,
        "chosen": chosen,
        "page": page_of(request, sorted_rows(request, found, columns)),
        "departments": Department.objects.all(),
        "observers": observers.values_list("number", "name")[:MOST_SUGGESTIONS],
    }
    return render(request, "office/campaigns/assign.html", context)


@allow(Role.OFFICE)
@require_POST
def withdraw(request: SignedInRequest, campaign_id: int, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(held_campaign(campaign_id).assignments, pk=assignment_id)
    with refusal_as_message(request):
        withdraw_assignment(assignment, request.user)
    return redirect("campaign-observers", campaign_id)
