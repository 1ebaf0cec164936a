"""Servers die while ballots pour in."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from evaluation.site.backup.writing import write_backup
from tests.evaluation.site.backup.files import read_tables
from tests.processes import seeds
from tests.processes.programs import PATIENCE, wait_until
from tests.processes.visitors import Visitor


class Rush:
    """Students who press Submit again until it is confirmed, and never after that."""

    def __init__(self, site, sections=3, students=30):
        self.site = site
        self.campaign, self.voters = site.call(seeds.open_term, sections, students)
        self.cookies = site.cookies(*(voter.number for voter in self.voters))
        self.confirmed, self.failures = [], []
        self.allowed = threading.Semaphore(0)  # so that a quick machine has not finished too soon

    def __enter__(self):
        self.deadline = time.monotonic() + 3 * PATIENCE
        self.pool = ThreadPoolExecutor(6)
        self.submissions = self.pool.map(self._submit, self.voters)
        return self

    def __exit__(self, error, *details):
        if error:
            self.deadline = 0
            print(Counter(self.failures))
        self.allowed.release(len(self.voters))
        self.pool.shutdown()
        list(self.submissions)

    def _submit(self, voter):
        self.allowed.acquire()
        while time.monotonic() < self.deadline:
            try:
                with Visitor(self.site.url, self.cookies[voter.number]) as visitor:
                    reply = visitor.post(voter.path, voter.form)
                if reply.headers.get("Location") == "/rate/":
                    self.confirmed.append(voter)
                    return
                self.failures.append(reply.status_code)
            except requests.RequestException as error:
                self.failures.append(type(error))
            time.sleep(0.1)

    def interrupt(self, crash):
        """Crash once more ballots are in, and mend the site once students have noticed."""
        enough = len(self.confirmed) + 10
        self.allowed.release(30)
        wait_until(lambda: len(self.confirmed) >= enough, "more ballots")
        failures = len(self.failures)
        crash()
        self.allowed.release(6)
        wait_until(lambda: len(self.failures) > failures, "a student to notice")
        self.site.mend()

    def assert_each_ballot_is_there_once(self):
        assert len(self.confirmed) == len(self.voters)
        stored = self.site.call(seeds.box_contents, self.campaign)
        assert stored == seeds.contents_from(self.voters)
        assert "match the invitations" in self.site.run("check", check=False).stdout


@pytest.mark.postgres
def test_no_ballot_is_lost_or_doubled_when_the_web_server_and_then_postgresql_crash(site):
    with Rush(site) as rush:
        rush.interrupt(site.web.kill)
        rush.interrupt(site.postgres.stop)
    rush.assert_each_ballot_is_there_once()
    assert "automatic recovery in progress" in site.postgres.log


@pytest.mark.sqlite
def test_no_ballot_is_lost_or_doubled_when_the_embedded_server_is_killed(site):
    with Rush(site) as rush:
        rush.interrupt(site.web.kill)
        rush.interrupt(site.web.kill)
    rush.assert_each_ballot_is_there_once()


@pytest.mark.postgres
def test_every_process_carries_on_after_a_restart_of_postgresql(site):
    campaign = site.call(seeds.closed_term)
    office = site.visitor("office")
    processes = [program.process.pid for program in (site.web, site.worker, site.beat)]
    site.postgres.stop()
    reply = site.visitor().get("/healthz")
    assert (reply.status_code, reply.json()["database"]) == (503, "unreachable")
    site.postgres.start()
    pages = [Visitor(site.url, office.cookies.get_dict()).get("/system/") for _ in range(16)]
    assert {page.status_code for page in pages} == {200}  # none meets a dead connection
    job = site.call(seeds.run_models, campaign)
    wait_until(lambda: site.call(seeds.stored_by, job) == (True, 2), "the run")
    assert [p.process.pid for p in (site.web, site.worker, site.beat) if p.is_running] == processes


@pytest.mark.sqlite
def test_a_run_is_taken_up_again_after_the_embedded_server_is_killed(site):
    campaign = site.call(seeds.closed_term)
    wait_until(lambda: site.call(seeds.is_idle), "the scrubbing")
    site.web.kill()
    job = site.call(seeds.run_models, campaign)
    site.web.start(wait=False)
    site.web.wait_for(lambda: site.call(seeds.job_of, job).state != "queued", "the run to start")
    site.web.kill()
    assert site.call(seeds.stored_by, job) in [(False, 0), (True, 2)]
    site.call(seeds.let_a_minute_pass, "running")
    site.web.start()
    wait_until(lambda: site.call(seeds.is_idle), "the run")
    assert site.call(seeds.stored_by, job) == (True, 2)


def test_a_backup_taken_during_a_rush_is_whole(site, tmp_path):
    with Rush(site) as rush:
        for n in range(3):
            rush.allowed.release(30)
            wait_until(lambda: len(rush.confirmed) > 30 * n, "more ballots")  # noqa: B023
            site.call(back_up, tmp_path / str(n))
    assert rush.failures == []
    counts = [ballots_and_used_invitations(file) for file in tmp_path.iterdir()]
    assert all(ballots == used for ballots, used in counts)
    assert len(set(counts)) > 1


def back_up(path):
    with path.open("wb") as file:
        write_backup(file)


def ballots_and_used_invitations(file):
    tables = read_tables(file.read_bytes())
    return (
        sum(box["ballots"] for box in tables["campaigns_ballotbox"]),
        sum(row["state"] == "used" for row in tables["campaigns_invitation"]),
    )
