from datetime import timedelta
from uuid import uuid4

from django.utils import timezone
from django.utils.module_loading import import_string

from evaluation.site.serving import sweep
from evaluation.site.wiring import JOB_HANDLERS, SWEEP_STEPS
from surveys.base.audit import record
from surveys.base.campus import campus, describe_campus
from surveys.base.models import Job, Mail
from surveys.campaigns.scrubbing import SCRUB, retry_failed_scrubs
from tests.cast import make_person


def test_the_audit_trail_is_searched_by_words_action_and_day(cast, client_of):
    record(cast.office, "Read a report", "Calculus", person=cast.teacher)
    record(None, "Closed a campaign", "Spring", reason="<b>late</b>")
    client = client_of(cast.office)

    def found(**query):
        return [e.subject for e in client.get("/system/audit/", query).context["page"]]

    assert found() == found(since="not a day") == ["Spring", "Calculus"]
    assert found(q="person TEACHER") == ["Calculus"]
    assert found(action="Closed a campaign") == ["Spring"]
    assert found(until="2001-01-01") == []
    assert "&lt;b&gt;late" in client.get("/system/audit/").text


def test_the_outbox_names_causes_but_no_recipient(cast, client_of):
    error = "(550, 'No such user: late.student@example.edu')"
    Mail.objects.create(to="late.student@example.edu", state="failed", error=error)
    client = client_of(cast.office)
    page = client.get("/system/mail/").text
    assert "No such user" in page
    assert "late.student" not in page
    client.post("/system/mail/retry/")
    assert Mail.objects.get().state == "waiting"


def test_an_administrator_sees_only_the_sites_own_jobs_and_not_their_outcome(cast, client_of):
    theirs = Job.objects.create(wording="A roster", owner=cast.office, state="failed")
    own = Job.objects.create(wording="Last call", state="done", outcome={"message": "7 messages"})
    admin = client_of(cast.admin)
    assert list(admin.get("/system/").context["page"]) == [own]
    assert admin.post(f"/jobs/{theirs.pk}/retry/").status_code == 404
    assert "7 messages" not in admin.get(f"/jobs/{own.pk}/").text
    assert "7 messages" in client_of(cast.office).get(f"/jobs/{own.pk}/").text


def test_someone_who_has_left_the_office_cannot_retry_their_import(cast, client_of):
    former = make_person("former", is_teacher=True)
    job = Job.objects.create(kind="import-roster", owner=former, state="failed")
    assert client_of(former).post(f"/jobs/{job.pk}/retry/").status_code == 404


def test_a_colleague_is_not_sent_to_a_preview_that_is_not_theirs(cast, client_of):
    done = {"kind": "check-roster", "state": "done", "outcome": {"url": "/preview/"}}
    job = Job.objects.create(owner=make_person("other", is_office=True), **done)
    assert "/preview/" not in client_of(cast.office).get(f"/jobs/{job.pk}/").text


def test_the_sweep_retries_a_failed_scrub_after_a_pause(db):
    for minutes in (11, 1):
        ended = timezone.now() - timedelta(minutes=minutes)
        Job.objects.create(kind=SCRUB, state="failed", finished_at=ended, attempts_left=0)
    retry_failed_scrubs()
    states = Job.objects.order_by("pk").values_list("state", "attempts_left")
    assert list(states) == [("queued", 3), ("failed", 0)]
    assert "surveys.campaigns.scrubbing.retry_failed_scrubs" in SWEEP_STEPS


def test_the_sweeps_jobs_work_in_the_campus_language(db, monkeypatch):
    describe_campus("Example", "Asia/Shanghai", "zh-hans")
    monkeypatch.setattr(sweep, "SWEEP_STEPS", [])
    monkeypatch.setattr(sweep, "close_old_connections", lambda: None)  # the test's transaction
    sweep.sweep("surveys.campaigns.scrubbing.scrub_soon")
    assert Job.objects.get().language == "zh-hans"


def test_a_jobs_page_leads_back_to_where_it_began_but_never_to_another_site(cast, client_of):
    client, path = client_of(cast.office), f"/jobs/{Job.objects.create(owner=cast.office).pk}/"
    page = client.get(path, headers={"Referer": "http://testserver/results/?q=a&b"})
    cancelled = client.post(f"{path}cancel/{page.context['onward']}", follow=True)
    assert 'href="http://testserver/results/?q=a&amp;b"' in cancelled.text
    for back in ("https://other.test/", "//other.test/", "javascript:x", "http://[", path):
        assert client.get(path, {"back": back}).context["back"] == ""


def test_a_download_that_has_expired_says_so(cast, client_of):
    job = Job.objects.create(owner=cast.office, state="done", outcome={"file": str(uuid4())})
    assert "no longer kept" in client_of(cast.office).get(f"/jobs/{job.pk}/file/", follow=True).text


def test_an_address_that_takes_only_posts_explains_itself(cast, client_of):
    reply = client_of(cast.office).get("/system/mail/retry/")
    assert (reply.status_code, reply["Allow"]) == (405, "POST")
    assert "Nothing was done" in reply.text and int(reply["Content-Length"]) == len(reply.content)


def test_every_kind_of_job_and_every_step_is_wired_to_a_function():
    paths = [*JOB_HANDLERS.values(), *SWEEP_STEPS]
    assert all(callable(import_string(path)) for path in paths)


def test_a_teacher_lands_on_their_self_rating_while_it_is_due(cast, client_of):
    cast.campaign.choices.create(group="self", questionnaire=cast.questionnaire)
    assert client_of(cast.teacher).get("/").url == "/reports/"
    cast.open()
    assert client_of(cast.teacher).get("/").url == "/observe/"


def test_the_office_sets_the_campus_time_zone(cast, client_of):
    details = {"name": "Example", "time_zone": "Europe/Berlin", "language": "en"}
    client_of(cast.office).post("/system/university/", details)
    assert (campus().name, campus().time_zone) == ("Example", "Europe/Berlin")


def test_the_demos_sign_in_does_not_exist_on_a_real_site(cast, client, settings):
    assert client.post("/demo/sign-in/", {"role": "office"}).status_code == 404
    settings.DEMO = True
    assert client.post("/demo/sign-in/", {"role": "office"}).url == "/"
