"""From the embedded default to PostgreSQL, by way of a backup of the live site."""

import io
import re

import pytest
from pypdf import PdfReader

from evaluation.reports.publishing import publish_run
from evaluation.scoring.models import Run, TeachingResult
from surveys.campaigns.models import Comment
from tests.processes import seeds
from tests.processes.programs import wait_until
from tests.processes.sites import EmbeddedSite, ProductionSite

pytestmark = pytest.mark.sqlite  # it brings its own PostgreSQL, so one run is enough


def publish(job):
    """Returns each report's teacher and id."""
    Comment.objects.update(state=Comment.State.RELEASED)
    publish_run(Run.objects.get(job=job), None)
    return list(TeachingResult.objects.order_by("pk").values_list("teacher__number", "pk"))


def read_reports(site, reports):
    texts = []
    for number, report in reports:
        teacher = site.visitor(number)
        page, pdf = teacher.get(f"/reports/{report}/"), teacher.get(f"/reports/{report}/pdf/")
        assert "remark 00" in page.text
        texts.append(re.sub(r"\w{64}", "CSRF token", page.text))
        texts += [sheet.extract_text() for sheet in PdfReader(io.BytesIO(pdf.content)).pages]
    return texts


def test_a_moved_site_gives_identical_reports_and_its_open_campaign_goes_on(tmp_path):
    file = tmp_path / "site.jsonl.gz"
    with EmbeddedSite(mail=False) as old:
        job = old.call(seeds.run_models, old.call(seeds.closed_term))
        wait_until(lambda: old.call(seeds.is_idle), "the run")
        reports = old.call(publish, job)
        campaign, voters = old.call(seeds.open_term)
        old.call(seeds.vote, voters[:5])
        before = read_reports(old, reports)
        old.run("backup", file)
    assert file.stat().st_mode & 0o077 == 0

    with ProductionSite(mail=False) as new:
        new.run("restore", file)
        assert read_reports(new, reports) == before
        for voter in voters[4:7]:  # the first of them has answered already
            new.visitor(voter.number).post(voter.path, voter.form)
        assert new.call(seeds.box_contents, campaign) == seeds.contents_from(voters[:7])
        new.call(seeds.close, campaign)
        job = new.call(seeds.run_models, campaign)
        wait_until(lambda: new.call(seeds.stored_by, job) == (True, 2), "a new run")
