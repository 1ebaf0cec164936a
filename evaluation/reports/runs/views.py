"""The office's pages on a run's models."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from evaluation.reports.charts.figures import add_section_charts
from evaluation.reports.dashboards.scope import dashboard_runs, scope_for
from evaluation.reports.dashboards.views import render_scope
from evaluation.reports.runs.differences import change_table, compare_runs
from evaluation.reports.runs.exporting import start_comparison_export
from evaluation.reports.runs.sections import model_sections
from evaluation.scoring.grade_changes import grade_changes
from surveys.base.paging import page_of, query_id
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role


@allow(Role.OFFICE)
def models(request: SignedInRequest, run_id: int) -> HttpResponse:
    scope = scope_for(request.user, run_id, query_id(request, "questionnaire"))
    sections = model_sections(scope.analysis.account, scope.names, scope.grades)
    add_section_charts(request, sections)
    return render_scope(request, "office/runs/models.html", scope, {"sections": sections})


@allow(Role.OFFICE)
def comparison(request: SignedInRequest) -> HttpResponse:
    """With one run or none chosen, the latest is compared with the one before it."""
    runs = list(dashboard_runs(request.user).order_by("-campaign__closes_at", "-pk"))
    known = {run.pk: run for run in runs}
    asked = query_id(request, "first"), query_id(request, "second")
    if any(pk is not None and pk not in known for pk in asked):
        raise Http404
    context: dict[str, Any] = {"runs": runs}
    if len(runs) > 1:
        second = known[asked[1]] if asked[1] else runs[0]
        at = runs.index(second)
        first = known[asked[0]] if asked[0] else runs[at + 1 if at + 1 < len(runs) else at - 1]
        sections = compare_runs(first, second)
        add_section_charts(request, sections)
        context |= {"first": first, "second": second, "sections": sections}
        if first.campaign == second.campaign:
            page = page_of(request, grade_changes(first, second))
            context |= {"page": page, "changes": change_table(list(page))}
    return render(request, "office/runs/compare.html", context)


@allow(Role.OFFICE)
@require_POST
def comparison_workbook(request: SignedInRequest, first_id: int, second_id: int) -> HttpResponse:
    runs = dashboard_runs(request.user)
    first, second = get_object_or_404(runs, pk=first_id), get_object_or_404(runs, pk=second_id)
    return redirect("job", start_comparison_export(first, second, request.user).pk)
