from datetime import timedelta

import pytest
from django.utils import timezone, translation

from surveys.base.attempts import Superseded, claim_job, work_on
from surveys.base.errors import Refused
from surveys.base.jobs import cancel_job, requeue_quiet_jobs, retry_job, start_job
from surveys.base.models import Job
from surveys.roster.models import Term


def make_term(attempt):
    with attempt.finishing() as outcome:
        Term.objects.create(name=f"term {Term.objects.count()}")
        if attempt.job.payload["refuse"]:
            raise Refused("No such luck.")
        outcome["message"] = "Made."


@pytest.fixture
def job(db, settings):
    settings.JOB_HANDLERS = {"term": f"{__name__}.make_term"}
    return start_job("term", "Make a term", {"refuse": False})


def go_quiet():
    Job.objects.update(touched_at=timezone.now() - timedelta(hours=1))
    requeue_quiet_jobs()


def test_a_title_is_in_its_readers_language(db):
    with translation.override("zh-hans"):
        job = start_job("term", "Delete %(name)s", {}, names={"name": "100%s"})
        assert not job.title.isascii()
    with translation.override("en"):
        assert Job.objects.get().title == "Delete 100%s"


def test_a_job_delivered_twice_is_done_once(job):
    work_on(job.pk)
    work_on(job.pk)
    job.refresh_from_db()
    assert (job.state, job.outcome, Term.objects.count()) == ("done", {"message": "Made."}, 1)


def test_a_refusal_stores_nothing_and_the_job_can_be_retried(job, client_of, cast):
    Job.objects.update(payload={"refuse": True})
    work_on(job.pk)
    page = client_of(cast.office).get(f"/jobs/{job.pk}/").text
    assert "No such luck." in page
    assert "Retry" in page
    assert Term.objects.count() == 1
    Job.objects.update(payload={"refuse": False})
    assert retry_job(job)
    work_on(job.pk)
    assert Term.objects.count() == 2


@pytest.mark.parametrize("take_away", [cancel_job, lambda job: go_quiet()])
def test_a_worker_that_lost_its_job_stores_nothing(job, take_away):
    attempt = claim_job(job.pk)
    take_away(job)
    claim_job(job.pk)
    with pytest.raises(Superseded):
        make_term(attempt)
    assert not Term.objects.exists()


def test_a_job_that_kills_three_workers_fails_with_a_reason(job):
    states = []
    for _ in range(3):
        claim_job(job.pk)
        go_quiet()
        job.refresh_from_db()
        states.append(job.state)
    assert states == ["queued", "queued", "failed"]
    assert "worker stopped" in job.error
