"""Handing out a scope's workbook or summary. Each one is noted in the audit trail."""

from dataclasses import replace

from django.db import transaction
from django.http import Http404
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.reports.dashboards.scope import Scope, scope_for
from evaluation.reports.dashboards.summary import summary_pdf
from evaluation.reports.dashboards.workbook import results_workbook
from evaluation.scoring.models import TeachingResult
from surveys.base.attempts import Attempt
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job, StoredFile

EXPORT_RESULTS = "export-results"
MOST_WHILE_WAITING = 2500  # teachings; a larger workbook is made by a job


def _subject(scope: Scope) -> str:
    return f"{scope.run.campaign.name} #{scope.run.number}: {scope.name}"


def _file_name(scope: Scope, extension: str) -> str:
    return f"{scope.run.campaign.name[:100]} - {scope.name[:100]}.{extension}"


def is_slow_to_export(scope: Scope) -> bool:
    results = TeachingResult.objects.filter(analysis__in=scope.analyses)
    if scope.department_id is not None:
        results = results.filter(department__in=scope.tree.under(scope.department_id))
    return results.count() > MOST_WHILE_WAITING


def export_workbook(scope: Scope) -> tuple[str, bytes]:
    content = results_workbook(scope)
    record(scope.viewer, gettext_noop("Exported results"), _subject(scope))
    return _file_name(scope, "xlsx"), content


def export_summary(scope: Scope, language: str) -> tuple[str, bytes]:
    with translation.override(language):
        # Afresh, since a scope keeps its wording in the language that first asked for it.
        worded = replace(scope)
        name, content = _file_name(worded, "pdf"), summary_pdf(worded)
    record(scope.viewer, gettext_noop("Exported a summary"), _subject(scope))
    return name, content


@transaction.atomic
def start_export(scope: Scope) -> Job:
    payload = {
        "run_id": scope.run.pk,
        "questionnaire": scope.analysis.questionnaire_id,
        "department": scope.department_id,
    }
    record(scope.viewer, gettext_noop("Exported results"), _subject(scope))
    title = _("Results of %(campaign)s for Excel") % {"campaign": scope.run.campaign}
    return start_job(EXPORT_RESULTS, title, payload, scope.viewer)


def export_in_job(attempt: Attempt) -> None:
    owner = attempt.job.owner
    assert owner is not None
    try:
        scope = scope_for(owner, **attempt.job.payload)
    except Http404:
        raise Refused(_("These results are no longer open to you.")) from None
    attempt.progress(0.1, _("Writing the workbook"))
    content = results_workbook(scope)
    with attempt.finishing() as outcome:
        name = _file_name(scope, "xlsx")
        outcome["file"] = str(StoredFile.objects.create(owner=owner, name=name, content=content).pk)
