"""Every way of reading a result gives the same figures, and the same people the same secrets."""

import io
import json
from zipfile import ZipFile

from django.urls import reverse

from evaluation.reports.archive import archive_bytes, start_archive
from evaluation.reports.teacher.building import read_report
from evaluation.scoring.models import TeachingResult
from surveys.roster.models import Department
from tests.cast import work_off
from tests.evaluation.reports.dashboards.scored import (
    add_teachers,
    ballots,
    get,
    records,
    score,
    words,
    workbook,
)
from tests.evaluation.reports.publishing_steps import pdf, words_in
from tests.evaluation.site.api.calling import Api


def reports_read_by(person, client, result):
    """The page, the PDF, the ZIP's PDF and the API's reply."""
    job = start_archive(result.analysis.run, person, None, "en")
    work_off()
    job.refresh_from_db()
    files = ZipFile(io.BytesIO(b"".join(archive_bytes(job))))
    [name] = [name for name in files.namelist() if name.endswith(f" {result.pk}.pdf")]
    return [
        words(client.get(reverse("report", args=[result.pk]))),
        pdf(client, "report-pdf", result.pk),
        words_in(files.read(name)),
        json.dumps(Api(person).get(f"reports/{result.pk}/")),
    ]


def test_s10_a_half_rounds_up_everywhere(cast, client_of):
    eight = cast.add_teaching("MA800-01", cast.teacher, students=8)
    run, head = score(cast, {eight: ballots(4, 4, 3, 3, 2)}, publish=True), client_of(cast.head)
    result = TeachingResult.objects.get(teaching=eight)
    *printed, api = reports_read_by(cast.head, head, result)
    printed += [words(get(head, "dashboard-teachings", run, q="MA800"))]
    for text in printed:
        assert "63%" in text and f"{result.low:.2f}–{result.high:.2f}" in text
    [row] = [r for r in records(workbook(head, run)["Teachings"]) if r["Section"] == "MA800-01"]
    assert row["Response rate"] == json.loads(api)["response_rate"] == 0.625


def test_a_head_cannot_work_out_other_departments_from_a_report(cast, client_of):
    run, head = score(cast, publish=True), client_of(cast.head)
    result = TeachingResult.objects.get(teaching=cast.teaching)
    # Three times the university's mean, less the head's two scores, is the outsider's.
    assert read_report(result.pk, cast.teacher).figures.references[0].score == 3.18
    for text in [*reports_read_by(cast.head, head, result), str(workbook(head, run))]:
        assert "4.5" in text
        assert not any(secret in text.lower() for secret in ("3.18", "shrunken", '"rank'))
    cast.teacher.is_head = True
    cast.teacher.heads.add(cast.maths)
    assert read_report(result.pk, cast.teacher).figures.references == []


def test_a_head_gets_the_university_once_it_is_a_crowd_but_never_the_faculty(cast):
    faculty = Department.objects.create(name="Sciences")
    Department.objects.exclude(pk=faculty.pk).update(parent=faculty)
    others = add_teachers(cast, Department.objects.create(name="Law"), 4)
    score(cast, dict.fromkeys(others, ballots(3, 3, 3, 3, 3)), publish=True)
    pk = TeachingResult.objects.get(teaching=cast.teaching).pk
    named = [
        [unit.name for unit in read_report(pk, reader).figures.references]
        for reader in (cast.teacher, cast.head)
    ]
    assert named == [["Sciences", "Whole university"], ["Whole university"]]
