from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from surveys.base.errors import Refused
from surveys.base.models import Mail
from surveys.campaigns.findings import Finding
from surveys.campaigns.launching import schedule_campaign, start_opening, unschedule_campaign
from surveys.campaigns.lifecycle import open_and_close_due_campaigns
from surveys.campaigns.readiness import check_readiness
from surveys.campaigns.roster_readiness import sign_in_warning
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Enrolment, Person, Section, SignOff, Teaching


def objection(campaign):
    return [Finding("The policy does not fit.", blocks=True)]


def said(cast, blocks):
    return [f.message for f in check_readiness(cast.campaign) if f.blocks == blocks]


def sign_off(cast):
    for department in (cast.maths, cast.arts):
        SignOff.objects.create(term=cast.term, department=department, by=cast.head)


def test_a_sound_campaign_has_no_findings(cast):
    assert said(cast, False) == ["2 departments have not signed off their lists."]
    sign_off(cast)
    assert check_readiness(cast.campaign) == []


def test_warnings_name_what_is_wrong_and_do_not_block(cast):
    sign_off(cast)
    cast.add_teaching("MA102-01", cast.teacher).delete()
    cast.add_teaching("MA103-01", cast.teacher, students=0)
    cast.add_teaching("MA104-01", cast.teacher, students=4)
    Person.objects.filter(pk=cast.student.pk).update(email="")
    old = cast.questionnaire
    Questionnaire.objects.create(family=old.family, version=2, name="v2", definition=old.definition)
    findings = check_readiness(cast.campaign)
    assert [(f.message[:32], [name for name, _ in f.examples]) for f in findings] == [
        ("There is a newer version of Lect", []),
        ("1 section has no teacher, so it ", ["Course MA102 (MA102-01)"]),
        ("1 section has no students.", ["Course MA103 (MA103-01)"]),
        ("1 section has fewer than 5 stude", ["Course MA104 (MA104-01)"]),
        ("1 student has no way to sign in.", [cast.student.name]),
    ]
    assert all(finding.url and not finding.blocks for finding in findings)


def test_an_open_campaign_counts_those_who_must_still_rate_and_cannot_sign_in(cast):
    cast.open()
    assert sign_in_warning(cast.campaign) == ""
    Person.objects.filter(enrolments__section=cast.teaching.section).update(email="")
    cast.vote(cast.teaching, [[4] * 5] * 2)
    assert sign_in_warning(cast.campaign).startswith("4 students have no way to sign in.")


@pytest.mark.parametrize(("own", "is_small"), [(1, True), (2, False)])
def test_merged_sections_count_each_student_once(cast, own, is_small):
    sign_off(cast)
    host = cast.add_teaching("MA105-01", cast.teacher, students=3)
    guest = cast.add_teaching("MA106-01", cast.teacher, students=own).section
    Enrolment.objects.create(section=guest, student=cast.students_of(host)[0])
    Section.objects.filter(pk=guest.pk).update(merged_into=host.section)
    assert len(said(cast, False)) == is_small


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda cast: Teaching.objects.all().delete(), "no teachings to rate"),
        (lambda cast: Enrolment.objects.all().delete(), "No student is enrolled"),
        (lambda cast: cast.campaign.choices.all().delete(), "students' questionnaire"),
        (
            lambda cast: cast.campaign.assignments.create(
                teaching=cast.teaching, rater=cast.observer, group="peer"
            ),
            "have no questionnaire",
        ),
    ],
)
def test_a_blocker_stops_scheduling_and_opening(cast, spoil, message):
    spoil(cast)
    for step in (schedule_campaign, start_opening):
        with pytest.raises(Refused, match=message):
            step(cast.campaign, cast.office)


def test_only_a_scheduled_campaign_opens_by_itself(cast):
    schedule_campaign(cast.campaign, cast.office)
    unschedule_campaign(cast.campaign, cast.office)
    open_and_close_due_campaigns()
    assert not cast.campaign.boxes.exists()
    schedule_campaign(cast.campaign, cast.office)
    open_and_close_due_campaigns()
    assert cast.campaign.boxes.count() == 3


def test_a_late_objection_from_above_keeps_the_clock_from_opening_and_is_mailed(cast, settings):
    schedule_campaign(cast.campaign, cast.office)
    settings.READINESS_CHECKS = [f"{__name__}.objection"]
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        open_and_close_due_campaigns()
    cast.campaign.refresh_from_db()
    assert cast.campaign.state == "draft"
    assert list(Mail.objects.values_list("to", "subject")) == [
        (cast.office.email, "End of term did not open")
    ]
