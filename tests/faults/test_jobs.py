"""Workers, Redis and the mail server fail. Students go on submitting, and each job ends once."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager
from datetime import timedelta

import pytest
import redis
from django.utils import timezone

from surveys.base.jobs import deliver_waiting_jobs
from surveys.base.models import Mail
from surveys.campaigns.models import Campaign
from tests.processes import seeds
from tests.processes.programs import wait_until

NO_HANG = 15  # seconds: far above a busy machine's page, far below Celery's own patience


@contextmanager
def results_held_up(site):
    """A run stops half way through storing its results. Yields a wait for that many runs."""
    waiting = (
        "SELECT 1 FROM pg_locks WHERE NOT granted AND mode = 'RowExclusiveLock'"
        " AND relation = 'scoring_departmentresult'::regclass"
    )

    def wait_for(runs=1):
        wait_until(lambda: len(site.call(seeds.sql, waiting)) >= runs, "a run to get stuck")

    wait_until(lambda: site.call(seeds.is_idle), "earlier jobs")
    with site.postgres.connect() as holder:
        holder.cursor().execute("LOCK TABLE scoring_departmentresult IN SHARE MODE")
        yield wait_for


def assert_students_can_submit(site):
    campaign, voters = site.call(seeds.open_term, 1, 3)
    for voter in voters:
        student = site.visitor(voter.number)
        assert student.get(voter.path, timeout=NO_HANG).status_code == 200
        assert student.post(voter.path, voter.form, timeout=NO_HANG).status_code == 302
    assert site.call(seeds.box_contents, campaign) == seeds.contents_from(voters)


def assert_run_finishes_once(site, job):
    wait_until(lambda: site.call(seeds.is_idle), "the run to end")
    assert site.call(seeds.job_of, job).state == "done"
    assert site.call(seeds.stored_by, job) == (True, 2)


def ask_for_link(site):
    """A new student asks for a sign-in link. Returns their address."""
    _, (voter,) = site.call(seeds.open_term, 1, 1)
    stranger = site.visitor()
    stranger.get("/sign-in/link/")
    reply = stranger.post("/sign-in/link/", {"username": voter.number}, timeout=NO_HANG)
    assert reply.status_code < 400
    return f"{voter.number}@example.edu"


def links_to(site, address):
    bodies = "".join(message.get_content() for message in site.mail.to(address))
    return re.findall(r"http://\S+/sign-in/link/\w+/", bodies)


def let_deadline_pass(campaign):
    Campaign.objects.filter(pk=campaign).update(closes_at=timezone.now() - timedelta(minutes=2))


def state_of(campaign):
    return Campaign.objects.get(pk=campaign).state


def mail_error(address):
    return Mail.objects.get(to=address, urgent=True).error


def end_pause(address):
    Mail.objects.filter(to=address, urgent=True).update(due_at=timezone.now())


@pytest.mark.postgres
def test_a_run_whose_worker_is_killed_shows_no_half_result_and_finishes_once(site):
    campaign = site.call(seeds.closed_term)
    with results_held_up(site) as wait_until_stuck:
        job = site.call(seeds.run_models, campaign)
        wait_until_stuck()
        assert site.call(seeds.stored_by, job) == (False, 0)
        site.worker.kill()
    assert_students_can_submit(site)
    assert site.call(seeds.stored_by, job) == (False, 0)
    site.worker.start(wait=False)
    site.call(seeds.let_a_minute_pass, "running")
    assert_run_finishes_once(site, job)
    assert site.call(seeds.job_of, job).attempt == 2


@pytest.mark.postgres
def test_a_run_that_keeps_killing_its_process_fails_with_a_reason_and_a_retry_button(site):
    campaign = site.call(seeds.closed_term)
    with results_held_up(site) as wait_until_stuck:
        site.worker.freeze()
        job = site.call(seeds.run_models, campaign)
        site.call(seeds.sql, "UPDATE base_job SET attempts_left = 1 WHERE id = %s", job)
        site.worker.thaw()
        wait_until_stuck()
        # As the kernel does when memory runs out: the child dies, and the worker replaces it.
        for child in subprocess.check_output(["pgrep", "-P", str(site.worker.process.pid)]).split():
            os.kill(int(child), signal.SIGKILL)
    site.call(seeds.let_a_minute_pass, "running")
    wait_until(lambda: site.call(seeds.job_of, job).state == "failed", "the job to fail")
    assert site.call(seeds.stored_by, job) == (False, 0)
    office = site.visitor("office")
    page = office.get(f"/jobs/{job}/").text
    assert "It may have run out of memory." in page
    assert f'action="/jobs/{job}/retry/"' in page
    office.post(f"/jobs/{job}/retry/")
    assert_run_finishes_once(site, job)


@pytest.mark.postgres
def test_a_job_delivered_many_times_is_done_once(site):
    campaign = site.call(seeds.closed_term)
    wait_until(lambda: site.call(seeds.is_idle), "earlier jobs")  # or it may freeze with a lock
    site.worker.freeze()
    job = site.call(seeds.run_models, campaign)
    for _ in range(3):
        site.call(deliver_waiting_jobs)
    broker = redis.Redis(port=site.redis.port, host="127.0.0.1")
    wait_until(lambda: broker.llen("jobs") >= 3, "the copies")
    site.worker.thaw()
    assert_run_finishes_once(site, job)
    wait_until(lambda: not broker.llen("jobs"), "the copies to be taken")
    assert site.call(seeds.job_of, job).attempt == 1


@pytest.mark.postgres
def test_long_runs_hold_up_neither_a_deadline_nor_a_sign_in_link(site):
    campaigns = [site.call(seeds.closed_term) for _ in range(2)]
    with results_held_up(site) as wait_until_stuck:
        jobs = [site.call(seeds.run_models, campaign) for campaign in campaigns]
        wait_until_stuck(runs=2)
        address = ask_for_link(site)
        wait_until(lambda: links_to(site, address), "the link")
        campaign, _ = site.call(seeds.open_term)
        site.call(let_deadline_pass, campaign)
        wait_until(lambda: site.call(state_of, campaign) == "closed", "the campaign to close")
    for job in jobs:
        assert_run_finishes_once(site, job)


@pytest.mark.postgres
@pytest.mark.parametrize("fault", ["kill", "freeze"])
def test_without_redis_no_page_hangs_and_jobs_finish_when_it_is_back(site, fault):
    closed = site.call(seeds.closed_term)
    wait_until(lambda: site.call(seeds.is_idle), "earlier jobs")
    processes = site.worker.process, site.beat.process
    getattr(site.redis, fault)()
    assert_students_can_submit(site)
    address = ask_for_link(site)
    job = site.call(seeds.run_models, closed)
    page = site.visitor("office").get(f"/jobs/{job}/", timeout=NO_HANG)
    assert "Waiting for a worker" in page.text
    due, _ = site.call(seeds.open_term)
    site.call(let_deadline_pass, due)
    wait_until(lambda: site.call(state_of, due) == "closed", "the campaign to close")
    site.redis.thaw()
    site.redis.start()
    assert_run_finishes_once(site, job)
    assert len(links_to(site, address)) == 1
    assert [process.poll() for process in processes] == [None, None]


@pytest.mark.postgres
def test_s12_every_page_is_still_right_after_redis_is_emptied(site):
    done = site.call(seeds.run_models, site.call(seeds.closed_term))
    assert_run_finishes_once(site, done)
    closed = site.call(seeds.closed_term)
    wait_until(lambda: site.call(seeds.is_idle), "earlier jobs")
    assert site.worker.stop() == 0
    waiting = site.call(seeds.run_models, closed)
    office = site.visitor("office")
    dashboard = site.call(seeds.job_of, done).outcome["url"]
    paths = ["/", "/campaigns/", f"/campaigns/{closed}/", "/system/", dashboard]

    def pages():
        replies = [office.get(path) for path in paths]
        assert [(r.status_code, "sign-in" in r.url) for r in replies] == [(200, False)] * len(paths)
        return [re.sub(r"\w{64}", "CSRF token", reply.text) for reply in replies]

    before = pages()
    redis.Redis(port=site.redis.port, host="127.0.0.1").flushall()
    assert pages() == before
    site.worker.start()
    assert_run_finishes_once(site, waiting)


def test_mail_waits_while_its_server_is_stopped_and_then_goes_once(site):
    site.mail.stop()
    address = ask_for_link(site)
    assert "refused" in wait_until(lambda: site.call(mail_error, address), "the first try")
    assert_students_can_submit(site)
    site.mail.start()
    site.call(end_pause, address)
    wait_until(lambda: links_to(site, address), "the link")
    wait_until(lambda: site.call(seeds.is_idle), "the outbox to empty")
    (link,) = links_to(site, address)
    student = site.visitor()
    student.get(link)
    student.post(link)
    assert "sign-in" not in student.get("/rate/").url
