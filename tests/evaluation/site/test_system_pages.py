from surveys.base.audit import record
from surveys.base.campus import campus
from surveys.base.models import Mail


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


def test_the_office_sets_the_campus_time_zone(cast, client_of):
    details = {"name": "Example", "time_zone": "Europe/Berlin", "language": "en"}
    client_of(cast.office).post("/system/university/", details)
    assert (campus().name, campus().time_zone) == ("Example", "Europe/Berlin")


def test_the_demos_sign_in_does_not_exist_on_a_real_site(cast, client, settings):
    assert client.post("/demo/sign-in/", {"role": "office"}).status_code == 404
    settings.DEMO = True
    assert client.post("/demo/sign-in/", {"role": "office"}).url == "/"
