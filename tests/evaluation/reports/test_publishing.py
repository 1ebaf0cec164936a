from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from evaluation.reports.models import Publication
from evaluation.reports.publishing import (
    announce_due_publications,
    grades_changed_by,
    publish_run,
    withdraw_publication,
)
from evaluation.reports.visibility import reports_visible_to
from evaluation.scoring.runs import start_run, start_trial
from evaluation.scoring.voiding import void_teaching
from surveys.base.errors import Refused
from surveys.base.models import AuditEvent, Mail
from surveys.roster.models import Person
from tests.evaluation.reports.publishing_steps import page, publish, rate, run


def test_trials_and_unfinished_or_outdated_runs_are_refused(cast):
    rate(cast)
    finished = run(cast)
    with pytest.raises(Refused, match="trial"):
        publish_run(start_trial(finished, cast.office, None), cast.office)
    with pytest.raises(Refused, match="not finished"):
        publish_run(start_run(cast.campaign, cast.office), cast.office)
    void_teaching(cast.campaign, cast.teaching, "The wrong teacher.", cast.office)
    with pytest.raises(Refused, match="changed since"):
        publish_run(finished, cast.office)
    assert not Publication.objects.exists()


def test_a_correction_needs_a_new_run_and_a_reason_and_keeps_the_appeal_period(cast):
    rate(cast)
    first, again = publish(cast), run(cast)
    with pytest.raises(Refused, match="needs a new run"):
        publish_run(first.run, cast.office, reason="Again")
    with pytest.raises(Refused, match="Say why"):
        publish_run(again, cast.office, reason=" ")
    second = publish_run(again, cast.office, reason="A slip.", appeal_days=0)
    assert (second.version, second.appeals_until) == (2, first.appeals_until)
    assert AuditEvent.objects.get(action="Published a correction").reason == "A slip."


def test_a_dated_publication_appears_and_is_announced_once_on_its_date(cast):
    rate(cast)
    date = timezone.now() + timedelta(days=3)
    publication = publish(cast, visible_from=date, appeal_days=7)
    announce_due_publications()
    assert not reports_visible_to(cast.teacher).exists() and not Mail.objects.exists()
    with time_machine.travel(date + timedelta(seconds=1)):
        announce_due_publications()
        announce_due_publications()
        assert reports_visible_to(cast.teacher).count() == 1
        with pytest.raises(Refused, match="already read"):
            withdraw_publication(publication, cast.office)
    teachers = (cast.colleague, cast.outsider, cast.teacher)
    assert sorted(Mail.objects.values_list("to", flat=True)) == [t.email for t in teachers]
    body = Mail.objects.get(to=cast.teacher.email).body
    assert "/reports/" in body and "4.17" not in body
    assert publication.appeals_until == date + timedelta(days=7)


def test_the_office_schedules_withdraws_and_publishes_from_the_page(cast, client_of):
    office, address = client_of(cast.office), reverse("campaign-publish", args=[cast.campaign.pk])
    assert "nothing to publish" in page(office, "campaign-publish", cast.campaign.pk)
    rate(cast, ["Thanks"])
    form = {"run": run(cast).pk, "appeal_days": 14}
    Person.objects.filter(pk=cast.outsider.pk).update(email="")
    before = page(office, "campaign-publish", cast.campaign.pk)
    assert "1 comment has not been moderated" in before and "1 teacher has no way to" in before
    assert (
        b"has passed" in office.post(address, form | {"visible_from": "2020-01-01T09:00"}).content
    )
    later = f"{timezone.now() + timedelta(days=2):%Y-%m-%dT%H:%M}"
    office.post(address, form | {"visible_from": later})
    waiting = Publication.objects.get()
    assert "Waiting for its date" in page(office, "campaign-publish", cast.campaign.pk)
    office.post(reverse("publication-withdraw", args=[cast.campaign.pk, waiting.pk]))
    assert not Publication.objects.exists()
    assert client_of(cast.head).post(address, form).status_code == 404
    office.post(address, form)
    assert Publication.objects.get().version == 1
    assert reports_visible_to(cast.teacher).count() == 1


def test_the_run_whose_dashboard_led_to_publishing_is_offered_first(cast, client_of):
    rate(cast)
    checked, newer = run(cast), run(cast)
    office, address = client_of(cast.office), reverse("campaign-publish", args=[cast.campaign.pk])
    assert office.get(address).context["runs"] == [newer, checked]
    assert office.get(address, {"run": checked.pk}).context["runs"] == [checked, newer]


def test_a_correction_lists_whose_grade_changes_and_offers_only_that_run(cast, client_of):
    rate(cast)
    first = publish(cast)
    office, address = client_of(cast.office), reverse("campaign-publish", args=[cast.campaign.pk])
    run(cast)
    assert "same grade in both runs" in page(office, "campaign-publish", cast.campaign.pk)
    void_teaching(cast.campaign, cast.teaching, "The wrong teacher.", cast.office)
    older, newer = run(cast), run(cast)
    shown = office.get(address)
    table = shown.context["changes"]
    [voided] = [row for row in table.texts() if "Voided" in row]
    assert dict(zip((column.title for column in table.columns), voided, strict=True)) == {
        "Teacher": "Person teacher",
        "Published grade": "Good",
        "New grade": "Voided",
        "Course": "Course MA101",
        "Section": "MA101-01",
        "Published score": "4.17",
        "New score": "–",
    }
    assert f"Publishing run {newer.number} changes the grade" in shown.text
    form = {"run": older.pk, "appeal_days": 14, "reason": "A slip."}
    assert "run" in office.post(address, form).context["form"].errors
    office.post(f"{address}?run={older.pk}", form)
    assert Publication.objects.get(version=2).run == older
    older.refresh_from_db()
    changed = {change.teaching_id: change.after.status for change in grades_changed_by(older)}
    assert changed[cast.teaching.pk] == "voided"
    assert grades_changed_by(newer) == grades_changed_by(first.run) == []
