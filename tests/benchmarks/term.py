"""One term of 2,000 teachings, against the targets: five times the best open-source peer."""

import statistics

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from evaluation.scoring.models import TeachingResult
from surveys.roster.models import Person
from tests.benchmarks import universities as u
from tests.benchmarks.load import send_all
from tests.benchmarks.measuring import (
    job_figures,
    median_ms,
    posted,
    production_site,
    row,
    table,
    timed,
    verdict,
    wait_until_idle,
)
from tests.benchmarks.rushes import rating_requests, submit_all
from tests.processes import seeds


def queries_and_kb(number, path):
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(Person.objects.get(number=number))
    client.get(path)
    with CaptureQueriesContext(connection) as queries:
        size = len(client.get(path).getvalue())
    return len(queries), size / 1000


def own_report(campaign):
    results = TeachingResult.objects.filter(teacher__number="teacher", status="scored")
    return f"/reports/{results.filter(analysis__run__campaign=campaign)[0].pk}/"


def rate(work, figure, target):
    row(work, f"{figure:,.0f}/s", f"{target}/s", verdict(figure >= target))


def seconds(work, figure, target):
    row(work, f"{figure:.2f} s", f"{target} s", verdict(figure <= target))


def page(site, work, number, path, most_ms, most_queries):
    ms = median_ms(site, number, path)
    queries, kb = site.call(queries_and_kb, number, path)
    figures = f"{ms:.1f} ms, {queries} queries, {kb:.0f} KB"
    is_met = ms <= most_ms and queries <= most_queries and kb <= 200
    row(work, figures, f"{most_ms} ms, {most_queries} queries", verdict(is_met))


def students_rate(site):
    for warming in site.call(rating_requests, 50, 0.3, 50):
        send_all(site.port, warming)
    classes = [submit_all(site, site.call(rating_requests, 150, 0.3, 150)[1]) for _ in range(5)]
    rate("Submit, all into one class of 150 (median of five)", statistics.median(classes), 300)
    opening, spread = site.call(rating_requests, 4000, 0.3)
    opened = send_all(site.port, opening)
    assert opened.statuses == {200: len(opening)}
    rate(f"Open the form ({opened.largest_kb:.0f} KB)", opened.per_second, 300)
    rate("Submit, spread over classes", submit_all(site, spread), 300)


def office_works(site, campaign):
    page(site, "Office's term overview", "office", "/overview/", 150, 15)
    closing = timed(posted, site, f"/campaigns/{campaign}/close/")
    seconds("Close the term", closing, 2)
    first_run = job_figures(site, seeds.run_models, campaign)[0]
    seconds("Score the term with all four models", first_run, 4)
    site.call(u.publish, campaign)
    seconds("Export results to Excel", job_figures(site, u.results_export, campaign)[0], 2)
    page(site, "Teacher's report", "teacher", site.call(own_report, campaign), 15, 10)
    checking = job_figures(site, u.roster_check, site.call(u.roster_file, campaign))[0]
    importing = job_figures(site, u.roster_import)[0]
    seconds("Check and import the enrolments", checking + importing, 5)


def main():
    with production_site() as site:
        site.call(u.found_university, u.MIDDLE)
        table("Work", "Measured", "Target", "Result")
        rush = site.call(u.add_draft_campaign, 1)
        job_figures(site, u.opening, rush)
        site.call(u.refresh_statistics)
        students_rate(site)
        site.call(seeds.close, rush)
        campaign = site.call(u.add_draft_campaign, 0)
        job_figures(site, u.opening, campaign)
        site.call(u.fill_boxes, campaign, u.MIDDLE.turnout)
        wait_until_idle(site)
        office_works(site, campaign)
        print(f"\n{site.call(u.size_of, campaign)}.")
