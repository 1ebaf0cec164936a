"""Dashboards for the office and for department heads."""

from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from evaluation.reports.charts.figures import add_charts
from evaluation.reports.dashboards import exporting
from evaluation.reports.dashboards.overview import Overview
from evaluation.reports.dashboards.scope import Scope, dashboard_runs, scope_for
from evaluation.reports.dashboards.teachers import find_teachers
from evaluation.reports.dashboards.teachings import (
    FIELDS,
    RENAMED,
    SORTS,
    Search,
    described,
    find_teachings,
    flags,
)
from evaluation.reports.visibility import current_publications, runs_visible_to
from surveys.base.files import download
from surveys.base.paging import page_of, query_id, query_text, sorted_rows
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role


def asked_scope(request: SignedInRequest, run_id: int) -> Scope:
    chosen = query_id(request, "questionnaire"), query_id(request, "department")
    return scope_for(request.user, run_id, *chosen)


def render_scope(
    request: SignedInRequest, template: str, scope: Scope, context: dict[str, Any]
) -> HttpResponse:
    """With what `office/dashboards/frame.html` needs."""
    publication = getattr(scope.run, "publication", None)
    current = current_publications().filter(campaign=scope.run.campaign).first()
    frame = {
        "scope": scope,
        "publication": publication,
        "waiting": publication and publication.visible_from > timezone.now(),
        "current": current if current and current.run_id != scope.run.pk else None,
        "workbook_address": scope.address("dashboard-workbook"),
        "summary_address": scope.address("dashboard-summary"),
    }
    return render(request, template, frame | context)


@allow(Role.OFFICE, Role.HEAD)
def run_list(request: SignedInRequest) -> HttpResponse:
    """Each campaign's current publication and, for the office, its latest run."""
    runs = dashboard_runs(request.user).annotate(
        is_current=Exists(current_publications().filter(run=OuterRef("pk")))
    )
    wanted = Q(is_current=True)
    if request.user.is_office:
        later = runs_visible_to(request.user).filter(
            campaign=OuterRef("campaign"), pk__gt=OuterRef("pk")
        )
        wanted |= Q(~Exists(later))
    runs = runs.filter(wanted).select_related("campaign__term")
    if text := query_text(request):
        runs = runs.filter(
            Q(campaign__name__icontains=text) | Q(campaign__term__name__icontains=text)
        )
    page = page_of(request, runs.order_by("-campaign__closes_at", "-pk"))
    return render(request, "office/dashboards/list.html", {"page": page})


@allow(Role.OFFICE, Role.HEAD)
def dashboard(request: SignedInRequest, run_id: int) -> HttpResponse:
    scope = asked_scope(request, run_id)
    if overview := Overview.of(scope):
        add_charts(request, overview.figures)
    context = {"overview": overview, "teachings": scope.address("dashboard-teachings")}
    return render_scope(request, "office/dashboards/overview.html", scope, context)


@allow(Role.OFFICE, Role.HEAD)
def teachings(request: SignedInRequest, run_id: int) -> HttpResponse:
    scope = asked_scope(request, run_id)
    search = Search(
        query_text(request),
        grade=query_id(request, "grade"),
        tier=query_id(request, "tier"),
        teacher=query_id(request, "teacher"),
        flag=query_text(request, "flag"),
    )
    found = sorted_rows(request, find_teachings(scope, search), SORTS)
    page = page_of(request, found.values_list("pk", flat=True))  # joining every row is slow
    context = {
        "page": page,
        "rows": described(scope, found.filter(pk__in=list(page)).values(*FIELDS, **RENAMED)),
        "grades": dict(enumerate(scope.grades)),
        "tiers": [tier["tier"] for tier in scope.analysis.tiers],
        "flags": flags(),
        "has_quotas": bool(scope.analysis.rules["quotas"]),
    }
    return render_scope(request, "office/dashboards/teachings.html", scope, context)


@allow(Role.OFFICE, Role.HEAD)
def teachers(request: SignedInRequest, run_id: int) -> HttpResponse:
    scope = asked_scope(request, run_id)
    found = find_teachers(scope, query_text(request), query_text(request, "sort"))
    context = {"page": page_of(request, found), "teachings": scope.address("dashboard-teachings")}
    return render_scope(request, "office/dashboards/teachers.html", scope, context)


@allow(Role.OFFICE, Role.HEAD)
@require_POST
def workbook(request: SignedInRequest, run_id: int) -> HttpResponseBase:
    scope = asked_scope(request, run_id)
    if exporting.is_slow_to_export(scope):
        return redirect("job", exporting.start_export(scope).pk)
    return download(*exporting.export_workbook(scope))


@allow(Role.OFFICE, Role.HEAD)
@require_POST
def summary(request: SignedInRequest, run_id: int) -> HttpResponse:
    scope, language = asked_scope(request, run_id), request.POST.get("language", "")
    if language not in dict(settings.LANGUAGES):
        language = request.LANGUAGE_CODE
    return redirect("job", exporting.start_export(scope, "pdf", language).pk)
