"""A university of 30,000 students with three terms of history: its jobs, a rush, every route."""

from surveys.campaigns.models import Campaign
from tests.benchmarks import universities as u
from tests.benchmarks.measuring import job_figures, posted, production_site, row, table, timed
from tests.benchmarks.routes import time_routes
from tests.benchmarks.rushes import rating_requests, submit_all
from tests.processes import seeds
from tests.processes.sites import pingjiao


def send_supervisor(campaign):
    u.story.raters.visit(Campaign.objects.get(pk=campaign), u.story.visits, finish=False)


def job(site, work, start, *arguments):
    seconds, mb = job_figures(site, start, *arguments)
    row(work, f"{seconds:.1f} s", f"{mb} MB")


def main():
    with production_site() as site:
        site.call(u.found_university, u.LARGE)
        for terms_ago in (3, 2):
            past = site.call(u.add_closed_campaign, terms_ago)
            job_figures(site, seeds.run_models, past)
            site.call(u.publish, past)

        table("Work", "Measured", "Worker's peak memory")
        last = site.call(u.add_draft_campaign, 1)
        job(site, "Open the campaign", u.opening, last)
        site.call(u.fill_boxes, last, u.LARGE.turnout)
        job(site, "Export who has finished", u.completion_export, last)
        closing = timed(posted, site, f"/campaigns/{last}/close/")
        row("Close the campaign", f"{closing:.1f} s", "")
        job(site, "Run all four models", seeds.run_models, last)
        site.call(u.publish, last)
        job(site, "Export results to Excel", u.results_export, last)
        job(site, "The term's summary PDF", u.results_export, last, "pdf")

        current = site.call(u.add_draft_campaign, 0)
        job_figures(site, u.opening, current)
        site.call(send_supervisor, current)
        site.call(u.refresh_statistics)
        for work, arguments in (
            ("Submit 2,900 into one section, 80% with comments", (2900, 0.8, 3000)),
            ("Submit 30,000 from 8 clients: no error, none lost", (30_000, 0.3)),
        ):
            row(work, f"{submit_all(site, site.call(rating_requests, *arguments)[1]):.0f}/s", "")
        job(site, "Check a roster", u.roster_check, site.call(u.roster_file, last))
        job(site, "Import it", u.roster_import)
        backing_up = timed(site.run, "backup", site.folder / "backup")
        row("`pingjiao backup`", f"{backing_up:.1f} s", "")
        empty = site.env | {"DATABASE_URL": site.postgres.create_database("restored")}
        restoring = timed(pingjiao, "restore", site.folder / "backup", env=empty)
        row("`pingjiao restore`", f"{restoring:.1f} s", "")
        site.postgres.sql("DROP DATABASE restored")
        row("`pingjiao check`", f"{timed(site.run, 'check', check=False):.1f} s", "")
        print(f"\nA term: {site.call(u.size_of, last)}.")
        site.call(u.refresh_statistics)
        site.worker.stop()
        time_routes(site)
