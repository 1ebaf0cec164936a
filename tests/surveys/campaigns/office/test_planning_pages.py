from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import lxml.html
import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from surveys.base.campus import describe_campus
from surveys.base.errors import Refused
from surveys.base.models import Job
from surveys.campaigns.casting import NotTakingBallots
from surveys.campaigns.lifecycle import close_campaign, mark_answers_seen
from surveys.campaigns.models import Campaign
from surveys.campaigns.planning import change_campaign, set_window
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Section, Term
from tests.cast import LAYOUT, work_off

FOURS = [[4] * 5]


@pytest.fixture
def office(cast, client_of):
    return client_of(cast.office)


def at(route, campaign, *more):
    return reverse(route, args=[campaign.pk, *more])


def typed(**days):
    return {
        name: f"{timezone.now() + timedelta(days=n):%Y-%m-%dT%H:%M}" for name, n in days.items()
    }


def new_form(cast, **fields):
    usual = {"term": cast.term.pk, "name": "New", "threshold": 5, "reminder_days": 2}
    return usual | typed(opens_at=1, closes_at=9) | fields


@pytest.mark.parametrize(
    ("zone", "day", "deadline"),
    [
        ("Asia/Shanghai", "2041-03-31", datetime(2041, 3, 31, 15, 59, tzinfo=UTC)),
        ("Europe/Berlin", "2041-03-31", datetime(2041, 3, 31, 21, 59, tzinfo=UTC)),
    ],
)
def test_b6_a_typed_deadline_holds_in_campus_time(cast, office, zone, day, deadline):
    describe_campus("Campus", zone, "en")
    assert zone in office.get(reverse("campaign-new")).text
    dates = {"opens_at": "2041-03-25T08:00", "closes_at": f"{day}T23:59"}
    office.post(
        reverse("campaign-new"), new_form(cast, questionnaire=cast.questionnaire.pk, **dates)
    )
    cast.campaign = Campaign.objects.get(name="New")
    assert cast.campaign.closes_at == deadline
    cast.open()
    with time_machine.travel(deadline + timedelta(seconds=30)):
        cast.vote(cast.teaching, FOURS)
    with time_machine.travel(deadline + timedelta(minutes=2)), pytest.raises(NotTakingBallots):
        cast.vote(cast.teaching, FOURS)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"closes_at": "2041-03-31T02:30"}, "does not exist in Europe/Berlin"),
        ({"closes_at": "2041-10-27T02:30"}, "comes twice in Europe/Berlin"),
        ({"closes_at": "9999-12-31T23:59"}, "Enter a year from"),
        ({"opens_at": "0001-01-01T00:00"}, "Enter a year from"),
        ({"closes_at": "2020-01-01T00:00"}, "must be after the opening"),
        ({"opens_at": "2020-01-01T00:00", "closes_at": "2020-02-01T00:00"}, "in the future"),
        ({"threshold": 2}, "greater than or equal to 3"),
        ({"name": "a\0b"}, "Null characters"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(cast, office, fields, message):
    describe_campus("Campus", "Europe/Berlin", "en")
    assert message in office.post(reverse("campaign-new"), new_form(cast, **fields)).text
    assert Campaign.objects.count() == 1


def test_a_copy_takes_the_newest_version_of_each_questionnaire(cast, office):
    old = cast.questionnaire
    newer = Questionnaire.objects.create(
        family=old.family, version=2, name=old.name, definition=old.definition
    )
    cast.campaign.choices.create(group="peer", questionnaire=old)
    spring = Term.objects.create(name="Spring")
    office.post(
        f"{reverse('campaign-new')}?like={cast.campaign.pk}", new_form(cast, term=spring.pk)
    )
    choices = spring.campaigns.get().choices.values_list("group", "questionnaire")
    assert set(choices) == {("student", newer.pk), ("peer", newer.pk)}


def test_each_type_and_group_keeps_the_questionnaire_that_it_opened_with(cast, office):
    Section.objects.filter(teachings=cast.teaching).update(course_type="实验")
    lab, visit = (
        Questionnaire.objects.create(name=name, definition=replace(LAYOUT, prompts=()).to_data())
        for name in ("Lab", "Visit")
    )
    page = at("campaign-questionnaires", cast.campaign)
    lab_field = office.get(page).context["form"].grid[1][2][0].name
    assert "before making exceptions" in office.post(page, {lab_field: lab.pk}).text
    office.post(page, {"student": cast.questionnaire.pk, lab_field: lab.pk, "peer": visit.pk})
    office.post(at("campaign-open", cast.campaign))
    office.post(at("campaign-open", cast.campaign))
    assert Job.objects.filter(kind="open-campaign").count() == 1
    work_off()
    cast.vote(cast.teaching, FOURS)
    assert "were fixed" in office.post(page, {"student": visit.pk}).text
    assert cast.box().questionnaire == lab
    assert cast.box(cast.colleague_teaching).questionnaire == cast.questionnaire
    assert not Questionnaire.objects.filter(frozen=False).exists()


def test_b5_an_edit_after_the_first_ballot_leaves_the_campaign_its_version(cast, office, client_of):
    cast.open()
    cast.vote(cast.teaching, FOURS)
    editor = reverse("questionnaire-edit", args=[cast.questionnaire.pk])
    [form] = lxml.html.fromstring(office.get(editor).text).xpath("//form[.//*[@name='stamp']]")
    edited = defaultdict(list)
    for name, value in form.form_values():
        edited[name].append((value or "").replace("Question A1", "Reworded"))
    office.post(editor, edited)
    assert Questionnaire.objects.get(version=2).layout.items[0].wording.pick("en") == "Reworded"
    invitation = cast.unused_invitations()[0]
    page = client_of(invitation.student).get(reverse("rate", args=[invitation.pk]))
    assert "Question A1" in page.text
    assert cast.box().questionnaire.layout == LAYOUT


def test_an_open_campaign_can_be_extended_but_keeps_its_threshold_and_windows(cast, office):
    early = timezone.now() + timedelta(days=1)
    set_window(cast.campaign, [cast.teaching.section], cast.campaign.opens_at, early, cast.office)
    cast.open()
    office.post(
        at("campaign-edit", cast.campaign), new_form(cast, threshold=3, **typed(closes_at=20))
    )
    cast.campaign.refresh_from_db()
    assert (cast.campaign.closes_at - timezone.now()).days == 19
    assert cast.campaign.threshold == 5
    assert cast.box(cast.colleague_teaching).closes_at == cast.campaign.closes_at
    assert cast.box().closes_at == early
    with pytest.raises(Refused, match="can no longer be changed"):
        change_campaign(cast.campaign, cast.office, threshold=3)


def test_sections_get_and_lose_their_own_dates_while_open(cast, office):
    cast.open()
    page, dates = at("campaign-window-add", cast.campaign), typed(opens_at=3, closes_at=30)
    assert "Choose one or more" in office.post(page, {"section": "x", **dates}).text
    office.post(f"{page}?q=ma101", {"all": 1, **dates})
    assert cast.campaign.windows.count() == 2
    assert "MA101-02" in office.get(at("campaign-windows", cast.campaign)).text
    with pytest.raises(NotTakingBallots):
        cast.vote(cast.teaching, FOURS)
    office.post(at("campaign-window-remove", cast.campaign, cast.teaching.section_id))
    cast.vote(cast.teaching, FOURS)
    assert cast.box().ballots == 1


def test_only_a_campaign_that_has_not_opened_can_be_deleted(cast, office):
    draft = cast.add_campaign("Draft")
    cast.open()
    assert "cannot be undone" in office.get(at("campaign-delete", draft)).text
    office.post(at("campaign-delete", draft))
    office.post(at("campaign-delete", cast.campaign))
    assert list(Campaign.objects.all()) == [cast.campaign]


def test_closing_says_first_what_it_means_and_reopening_ends_with_the_first_look(cast, office):
    cast.open()
    cast.vote(cast.teaching, FOURS * 5)
    warning = office.get(at("campaign-close", cast.campaign)).text
    assert "5 of 18" in warning
    assert "2 teachings have fewer than 5 ballots" in warning
    office.post(at("campaign-close", cast.campaign))
    assert cast.box().sealed
    offered = office.get(at("campaign-reopen", cast.campaign)).context["form"].initial
    assert offered["closes_at"] == cast.campaign.closes_at
    office.post(at("campaign-reopen", cast.campaign), typed(closes_at=3))
    cast.vote(cast.teaching, FOURS)
    close_campaign(cast.campaign, cast.office)
    mark_answers_seen(cast.campaign)
    refusal = office.post(at("campaign-reopen", cast.campaign), typed(closes_at=3))
    assert "cannot reopen" in refusal.text
    assert (cast.box().ballots, cast.box().sealed) == (6, True)
