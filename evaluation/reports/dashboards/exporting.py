"""Handing out a scope's workbook or summary. Each one is noted in the audit trail."""

from collections.abc import Callable
from typing import NamedTuple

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
MOST_WHILE_WAITING = 200  # teachings; a larger workbook is made by a job


class Format(NamedTuple):
    write: Callable[[Scope], bytes]
    job_title: str
    audited_as: str


FORMATS = {
    "xlsx": Format(
        results_workbook,
        gettext_noop("Results of %(campaign)s for Excel"),
        gettext_noop("Exported results"),
    ),
    "pdf": Format(
        summary_pdf,
        gettext_noop("Summary of %(campaign)s as a PDF"),
        gettext_noop("Exported a summary"),
    ),
}


def _file(scope: Scope, extension: str) -> tuple[str, bytes]:
    name = f"{scope.run.campaign.name[:100]} - {scope.name[:100]}.{extension}"
    return name, FORMATS[extension].write(scope)


def _audit(scope: Scope, extension: str) -> None:
    subject = f"{scope.run.campaign.name} #{scope.run.number}: {scope.name}"
    record(scope.viewer, FORMATS[extension].audited_as, subject)


def is_slow_to_export(scope: Scope) -> bool:
    results = TeachingResult.objects.filter(analysis__in=scope.analyses)
    if scope.department_id is not None:
        results = results.filter(department__in=scope.tree.under(scope.department_id))
    return results.count() > MOST_WHILE_WAITING


def export_workbook(scope: Scope) -> tuple[str, bytes]:
    _audit(scope, "xlsx")
    return _file(scope, "xlsx")


@transaction.atomic
def start_export(scope: Scope, extension: str = "xlsx", language: str = "") -> Job:
    """Queue the workbook or, as "pdf", the summary. `language` defaults to the active one."""
    payload = {
        "run": scope.run.pk,
        "questionnaire": scope.analysis.questionnaire_id,
        "department": scope.department_id,
        "format": extension,
        "language": language or translation.get_language(),
    }
    _audit(scope, extension)
    title, names = FORMATS[extension].job_title, {"campaign": scope.run.campaign}
    return start_job(EXPORT_RESULTS, title, payload, scope.viewer, names=names)


def export_in_job(attempt: Attempt) -> None:
    owner, asked = attempt.job.owner, attempt.job.payload
    assert owner is not None
    try:
        scope = scope_for(owner, asked["run"], asked["questionnaire"], asked["department"])
    except Http404:
        raise Refused(_("These results are no longer open to you.")) from None
    attempt.progress(0.1, _("Writing the file"))
    with translation.override(asked["language"]):
        name, content = _file(scope, asked["format"])
    with attempt.finishing() as outcome:
        outcome["file"] = str(StoredFile.objects.create(owner=owner, name=name, content=content).pk)
