"""The list of table studies, and a finished one's pages."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from evaluation.reports.charts.figures import add_section_charts
from evaluation.reports.runs.sections import model_sections
from evaluation.scoring.models.studies import FIGURES
from evaluation.scoring.studies.studies import delete_study, studies_visible_to
from models_engine.scales import Wording
from surveys.base.files import download
from surveys.base.paging import page_of, query_id, query_text, sorted_rows
from surveys.base.prose import listed
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role


@allow(Role.OFFICE)
def study_list(request: SignedInRequest) -> HttpResponse:
    studies = studies_visible_to(request.user).filter(name__icontains=query_text(request))
    page = page_of(request, studies.defer("account", "summary", "rules").order_by("-pk"))
    return render(request, "office/studies/list.html", {"page": page})


@allow(Role.OFFICE)
def ranked_rows(request: SignedInRequest, study_id: int) -> HttpResponse:
    study = get_object_or_404(studies_visible_to(request.user), pk=study_id)
    if study.account is None:
        return render(request, "office/studies/unfinished.html", {"study": study, "job": study.job})
    rows = study.rows.filter(name__icontains=query_text(request))
    if tier := query_id(request, "tier"):
        rows = rows.filter(tier=tier)
    page = page_of(request, sorted_rows(request, rows, {n: n for n in (*FIGURES, "name")}))
    grades = dict(enumerate(_grades(study.summary)))
    context = {
        "study": study,
        "page": page,
        "rows": [(row, grades.get(row.grade)) for row in page],
        "tiers": [one["tier"] for one in (study.account["som"] or {}).get("tiers", ())],
        "costs": listed(study.plan["costs"]),
    }
    return render(request, "office/studies/rows.html", context)


@allow(Role.OFFICE)
def study_models(request: SignedInRequest, study_id: int) -> HttpResponse:
    study = get_object_or_404(studies_visible_to(request.user), pk=study_id)
    if study.account is None or study.summary is None:
        return redirect("study", study_id)
    names = {code: code for code in (*study.summary["items"], *study.summary["groups"])}
    sections = model_sections(study.account, names, _grades(study.summary))
    add_section_charts(request, sections)
    return render(request, "office/studies/models.html", {"study": study, "sections": sections})


def _grades(summary: Any) -> list[str]:
    return [Wording(*grade).pick(get_language()) for grade in summary["grades"]]


@allow(Role.OFFICE)
def workbook(request: SignedInRequest, study_id: int) -> FileResponse:
    finished = studies_visible_to(request.user).filter(account__isnull=False)
    study = get_object_or_404(finished, pk=study_id)
    return download(f"{study.name}.xlsx", bytes(study.workbook))


@allow(Role.OFFICE)
@require_POST
def delete(request: SignedInRequest, study_id: int) -> HttpResponse:
    delete_study(get_object_or_404(studies_visible_to(request.user), pk=study_id), request.user)
    messages.success(request, _("The study was deleted."))
    return redirect("studies")
