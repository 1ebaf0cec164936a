"""All of a run's reports as one ZIP, made by a job and stored in parts to bound memory."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from evaluation.reports.blocks import Document
from evaluation.reports.teacher.building import build_reports, readable_results
from evaluation.reports.teacher.document import document_pdf, report_document
from evaluation.reports.teacher.report import Report
from evaluation.scoring.models import Run, TeachingResult
from surveys.base.attempts import Attempt
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job, StoredFile
from surveys.roster.access import departments_under
from surveys.roster.models import Department, Person, Role

ARCHIVE_REPORTS = "archive-reports"
BATCH = 100
MOST_THREADS = 4  # typst works outside the GIL
PART_BYTES = 8 * 2**20


@transaction.atomic
def start_archive(run: Run, by: Person, department: Department | None, language: str) -> Job:
    """Queue a ZIP of the reports that `by` may read, or return the same one if it is under way."""
    unit = department.pk if department else None
    results = _results(by, run.pk, unit)
    payload = {"run": run.pk, "department": unit, "language": language}
    if not by.has_role(Role.OFFICE, Role.HEAD) or not results.exists():
        raise Refused(_("There are no reports to put in a ZIP."))
    for job in archives_of(by).filter(state__in=Job.UNFINISHED):
        if job.payload == payload:
            return job
    subject = " · ".join(str(part) for part in (run.campaign, department) if part)
    record(by, gettext_noop("Exported all reports"), f"{subject} #{run.number}")
    title = gettext_noop("Reports of %(subject)s")
    return start_job(ARCHIVE_REPORTS, title, payload, by, names={"subject": subject})


def archives_of(person: Person) -> QuerySet[Job]:
    return Job.objects.filter(kind=ARCHIVE_REPORTS, owner=person)


def _results(person: Person, run: int, department: int | None) -> QuerySet[TeachingResult]:
    results = readable_results(person).filter(analysis__run=run)
    return results.filter(department__in=departments_under({department})) if department else results


class _Parts:
    """A file that can only be written forwards, and goes into the database as it grows."""

    def __init__(self, job: Job) -> None:
        self._job, self._pending = job, bytearray()
        self.ids: list[str] = []
        self.size = 0

    def write(self, data: bytes) -> int:
        self._pending += data
        self.size += len(data)
        if len(self._pending) >= PART_BYTES:
            self.flush()
        return len(data)

    def flush(self) -> None:
        if self._pending:
            part = StoredFile.objects.create(owner=self._job.owner, content=bytes(self._pending))
            self.ids.append(str(part.pk))
            self._pending.clear()

    def close(self) -> None:
        self.flush()


def build_archive(attempt: Attempt) -> None:
    job = attempt.job
    assert job.owner
    results = _results(job.owner, job.payload["run"], job.payload["department"])
    ids = list(results.order_by("teacher", "pk").values_list("pk", flat=True))
    if not ids or not job.owner.has_role(Role.OFFICE, Role.HEAD):
        raise Refused(_("These results are no longer open to you."))
    parts = _Parts(job)
    stage, language = _("Making the PDFs"), job.payload["language"]

    def compiled(document: Document) -> bytes:
        with translation.override(language):
            return document_pdf(document, tagged=False)

    try:
        with (
            ZipFile(parts, "w", ZIP_DEFLATED) as archive,
            ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as threads,
            translation.override(language),
        ):
            for start in range(0, len(ids), BATCH):
                attempt.progress(start / len(ids), stage)
                batch = list(results.filter(pk__in=ids[start : start + BATCH]))
                reports = build_reports(batch, job.owner)
                pdfs = threads.map(compiled, [report_document(report) for report in reports])
                for report, pdf in zip(reports, pdfs, strict=True):
                    archive.writestr(_path(report), pdf)
        ready = ngettext(
            "The ZIP has %(count)s report. It is kept for a day.",
            "The ZIP has %(count)s reports. It is kept for a day.",
            len(ids),
        )
        with attempt.finishing() as outcome:
            outcome.update(parts=parts.ids, size=parts.size, message=ready % {"count": len(ids)})
            outcome.update(url=reverse("report-archive-file", args=[job.pk]), label=_("Download"))
    except Exception:
        StoredFile.objects.filter(pk__in=parts.ids).only("pk").delete()
        raise


def _path(report: Report) -> str:
    """Short and harmless on any system. The id keeps namesakes apart."""

    def safe(name: str, longest: int) -> str:
        return " ".join(re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", name).split())[:longest].strip(". ")

    teacher = safe(f"{report.teacher} {report.teacher_number}", 30)
    folder = safe(report.department, 40) or "_"
    return f"{folder}/{teacher} - {safe(report.section, 45)} - {report.id}.pdf"


def is_kept(job: Job) -> bool:
    parts = job.outcome.get("parts")
    return bool(parts) and StoredFile.objects.filter(pk__in=parts).count() == len(parts)


def archive_bytes(job: Job) -> Iterator[bytes]:
    for part in job.outcome["parts"]:
        yield bytes(StoredFile.objects.get(pk=part).content)
