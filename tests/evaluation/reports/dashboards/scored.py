"""Scored campaigns, and ways to read what dashboards hand out."""

import io
import re
from html import unescape

from django.urls import resolve, reverse
from python_calamine import CalamineWorkbook

from evaluation.reports.publishing import publish_run
from evaluation.scoring.runs import start_run
from models_engine import ModelSettings
from surveys.campaigns.lifecycle import close_campaign
from tests.cast import make_person, work_off
from tests.evaluation.reports.publishing_steps import words_in


def ballots(*codes):
    """One ballot for each code, with that answer throughout: code 4 is 5 points."""
    return [[code] * 5 for code in codes]


def add_teachers(cast, department, count, prefix="X"):
    return [
        cast.add_teaching(
            f"{prefix}{n}-01", make_person(f"{prefix}{n}", is_teacher=True, department=department)
        )
        for n in range(count)
    ]


def run_again(cast, *, publish=False, reason="", learners=False):
    run = start_run(cast.campaign, cast.office, ModelSettings(learners=learners))
    work_off()
    run.refresh_from_db()
    assert run.finished_at, run.job.error
    if publish:
        publish_run(run, cast.office, reason=reason)
    return run


def score(cast, votes=None, **options):
    """Unless `votes` differs, the teacher gets 4.50, the colleague 3.20, the outsider 1.83."""
    usual = {
        cast.teaching: ballots(4, 4, 4, 3, 3, 3),
        cast.colleague_teaching: ballots(2, 2, 2, 2, 3),
        cast.outsider_teaching: ballots(1, 1, 1, 1, 1, 0),
    }
    cast.open()
    for teaching, answers in (usual | (votes or {})).items():
        cast.vote(teaching, answers)
    close_campaign(cast.campaign, cast.office)
    return run_again(cast, **options)


def get(client, route, run, **query):
    response = client.get(reverse(route, args=[run.pk]), query)
    assert response.status_code == 200
    return response


def words(response):
    """The text of a page's main part, with that of its charts."""
    main = response.text.partition("<main")[2].partition(">")[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", main)).split())


def read_workbook(response):
    book = CalamineWorkbook.from_filelike(io.BytesIO(response.getvalue()))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def exported(client, route, run, query="", **form):
    """The download, whether it comes at once or from a job."""
    response = client.post(reverse(route, args=[run.pk]) + query, form)
    if response.status_code != 302:
        return response
    work_off()
    return client.get(reverse("job-file", kwargs=resolve(response.url).kwargs))


def workbook(client, run, query=""):
    return read_workbook(exported(client, "dashboard-workbook", run, query))


def summary_text(client, run, language="en"):
    return words_in(exported(client, "dashboard-summary", run, language=language).getvalue())


def records(sheet):
    return [dict(zip(sheet[0], row, strict=True)) for row in sheet[1:]]
