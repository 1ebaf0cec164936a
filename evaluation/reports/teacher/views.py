"""A teacher's pages. Heads and the office read reports and dossiers here too."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http.response import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from evaluation.reports import appeals
from evaluation.reports.blocks import Document
from evaluation.reports.markup import document_html
from evaluation.reports.names import grade_name
from evaluation.reports.replies import LONGEST_TEXT, write_reply
from evaluation.reports.teacher.building import readable_result, readable_results, report_on
from evaluation.reports.teacher.document import document_pdf, report_document
from evaluation.reports.teacher.dossier import current_results, read_dossier
from evaluation.scoring.models import TeachingResult
from surveys.base.files import download
from surveys.base.forms import refusal_as_message
from surveys.base.paging import is_id, query_text
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Person, Role

READERS = (Role.TEACHER, Role.HEAD, Role.OFFICE)


@allow(Role.TEACHER)
def my_reports(request: SignedInRequest) -> HttpResponse:
    results = current_results(request.user, request.user).select_related("appeal")
    runs = [
        (run, [(result, grade_name(result.analysis, result.grade)) for result in group])
        for run, group in groupby(results, lambda result: result.analysis.run)
    ]
    return render(request, "teacher/reports.html", {"runs": runs})


@allow(*READERS)
def report_page(request: SignedInRequest, result_id: int) -> HttpResponse:
    return _report_page(request, readable_result(request.user, result_id))


def _report_page(request: SignedInRequest, result: TeachingResult, **typed: Any) -> HttpResponse:
    viewer = request.user
    report = report_on(result, viewer)
    document = report_document(report)
    context: dict[str, Any] = {"report": report, "document": document, "result": result}
    is_own, made = result.teacher_id == viewer.pk, []
    if report.version and (is_own or viewer.is_office):  # a head does not see appeals
        made = appeals.appeals_against([version.report_id for version in report.versions])
    if report.version and is_own:
        latest = report.versions[-1]
        context |= {
            "may_respond": True,
            "appeals_until": latest.appeals_until,
            "bar": appeals.bar_to_appeal(
                result, latest.appeals_until, latest.report_id == result.pk, made
            ),
            "longest": LONGEST_TEXT,
        }
    context |= {"body": document_html(document), "is_own": is_own, "appeals": made, **typed}
    return render(request, "teacher/report.html", context)


@allow(Role.TEACHER)
@require_POST
def reply(request: SignedInRequest, result_id: int) -> HttpResponse:
    return _respond(request, result_id, "reply", write_reply, _("Your reply is saved."))


@allow(Role.TEACHER)
@require_POST
def appeal(request: SignedInRequest, result_id: int) -> HttpResponse:
    done = _("Your appeal has gone to the evaluation office.")
    return _respond(request, result_id, "grounds", appeals.make_appeal, done)


def _respond(
    request: SignedInRequest,
    result_id: int,
    field: str,
    action: Callable[[TeachingResult, str, Person], object],
    done: str,
) -> HttpResponse:
    result = get_object_or_404(readable_results(request.user), pk=result_id, teacher=request.user)
    text = request.POST.get(field, "")
    with refusal_as_message(request):
        action(result, text, request.user)
        messages.success(request, done)
        return redirect("report", result_id)
    return _report_page(request, result, **{f"typed_{field}": text})


@allow(*READERS)
def report_pdf(request: SignedInRequest, result_id: int) -> HttpResponseBase:
    result = readable_result(request.user, result_id)

    def build() -> Document:
        return report_document(report_on(result, request.user, exported=True))

    return _pdf(request, build) or redirect("report", result_id)


@allow(*READERS)
def dossier_page(request: SignedInRequest, person_id: int) -> HttpResponse:
    teacher, chosen = get_object_or_404(Person, pk=person_id), _terms(request)
    document, terms = read_dossier(teacher, request.user, chosen)
    context = {"teacher": teacher, "document": document, "body": document_html(document)}
    context |= {"terms": terms, "chosen": terms.keys() & chosen or terms}
    return render(request, "teacher/dossier.html", context)


@allow(*READERS)
def dossier_pdf(request: SignedInRequest, person_id: int) -> HttpResponseBase:
    teacher = get_object_or_404(Person, pk=person_id)

    def build() -> Document:
        return read_dossier(teacher, request.user, _terms(request), exported=True)[0]

    return _pdf(request, build) or redirect("dossier", person_id)


def _terms(request: SignedInRequest) -> set[int]:
    return {int(pk) for pk in request.GET.getlist("term") if is_id(pk)}


def _pdf(request: SignedInRequest, build: Callable[[], Document]) -> HttpResponseBase | None:
    """The download, in the language asked for; or None, after leaving a message."""
    asked = query_text(request, "language")
    language = asked if asked in dict(settings.LANGUAGES) else translation.get_language()
    with refusal_as_message(request), translation.override(language):
        document = build()
        name = f"{document.title} · {document.subtitle}"[:80]
        return download(f"{name}.pdf", document_pdf(document))
    return None
