"""The longest work at 30,000 students: all reports as PDFs, mail to all, the largest uploads."""

import numpy as np

from surveys.base.models import Mail
from tests.benchmarks import universities as u
from tests.benchmarks.commands import ratings_file
from tests.benchmarks.measuring import (
    LONGEST_JOB,
    forget_peak,
    job_figures,
    peak_mb,
    row,
    table,
    timed,
)
from tests.csv_files import write_csv
from tests.processes import seeds
from tests.processes.programs import wait_until
from tests.processes.sites import ProductionSite


def in_request(site, work, function):
    forget_peak(site.web)
    row(work, f"{timed(function):.1f} s", f"{peak_mb(site.web)} MB")


def archive(site, campaign):
    seconds, mb = job_figures(site, u.reports_archive, campaign)
    job = site.call(u.latest_archive)
    row(
        f"All reports as PDFs, in a ZIP of {job['size'] / 1e6:.0f} MB",
        f"{seconds:.0f} s",
        f"{mb} MB",
    )

    def download():
        with site.visitor("office").get(job["url"], stream=True) as reply:
            assert sum(map(len, reply.iter_content(2**20))) == job["size"]

    in_request(site, "Download it", download)


def mail_waiting():
    return Mail.objects.exclude(state=Mail.State.SENT).exists()


def invitations(site):
    def all_are_sent():
        return site.mail.messages and not site.call(mail_waiting)

    site.mail.messages.clear()
    job_figures(site, u.opening, site.call(u.add_draft_campaign, 0))
    forget_peak(site.worker)
    seconds = timed(wait_until, all_are_sent, "the invitations", LONGEST_JOB)
    work = f"Write and send {len(site.mail.messages):,} invitations to a local mail server"
    row(work, f"{seconds:.0f} s", f"{peak_mb(site.worker)} MB")


def upload(site, work, path, content, **fields):
    def send():
        reply = site.visitor("office").post(path, fields, files={"file": ("made-up.csv", content)})
        assert reply.status_code == 200

    in_request(site, work, send)


def main():
    with ProductionSite(PINGJIAO_SWEEP_SECONDS=10) as site:
        site.call(u.found_university, u.LARGE)
        campaign = site.call(u.add_closed_campaign, 1)
        job_figures(site, seeds.run_models, campaign)
        site.call(u.publish, campaign)
        table("Work", "Measured", "Peak memory")
        archive(site, campaign)
        invitations(site)
        ballots = ratings_file(site.folder / "ratings.csv", 300_000, 10_000).read_bytes()
        fields = {"term": "Earlier", "threshold": 5}
        upload(site, "Preview a file of 300,000 ballots", "/campaigns/import/", ballots, **fields)
        values = np.random.default_rng(0).gamma(4, 10, (50_000, 30)).round(2).tolist()
        header = ["Name", *(f"Measure {n}" for n in range(30))]
        measures = write_csv(header, [[f"Row {n}", *line] for n, line in enumerate(values)])
        upload(site, "Preview a table study of 50,000 × 30", "/scoring/studies/new/", measures)
