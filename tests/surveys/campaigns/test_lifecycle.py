from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from surveys.base.errors import Refused
from surveys.campaigns.casting import decline_invitation, restore_invitation
from surveys.campaigns.invitations import changing_roster
from surveys.campaigns.lifecycle import (
    close_campaign,
    mark_answers_seen,
    open_and_close_due_campaigns,
    reopen_campaign,
)
from surveys.campaigns.models import Campaign, Comment, Invitation
from surveys.campaigns.rosters.corrections import leave_out_teaching
from surveys.roster.models import Enrolment, Section

FOURS = [[4] * 5]


def test_b8_dropping_and_enrolling_again_gives_no_second_ballot(cast):
    cast.open()
    cast.vote(cast.teaching, FOURS)
    with changing_roster(cast.term.pk):
        cast.teaching.section.enrolments.all().delete()
    assert (cast.box().ballots, cast.box().invited) == (1, 6)
    with changing_roster(cast.term.pk):
        Enrolment.objects.create(section=cast.teaching.section, student=cast.student)
    assert [i.state for i in Invitation.objects.filter(student=cast.student)] == ["used"]
    assert (cast.box().ballots, cast.box().invited) == (1, 6)


def test_merged_sections_share_a_box_and_nobody_rates_themselves(cast):
    Section.objects.filter(teachings=cast.colleague_teaching).update(
        merged_into=cast.teaching.section
    )
    Enrolment.objects.create(section=cast.teaching.section, student=cast.teacher)
    cast.open()
    assert cast.campaign.boxes.count() == 2
    assert cast.box().invited == 12


def test_declining_leaves_the_response_rate_and_can_be_undone(cast):
    cast.open()
    invitation = cast.unused_invitations()[0]
    decline_invitation(invitation)
    decline_invitation(invitation)
    assert cast.box().invited == 5
    restore_invitation(invitation)
    assert cast.box().invited == len(cast.unused_invitations()) == 6


def test_the_clock_opens_at_the_first_window_and_closes_after_the_last(cast):
    campaign, start = cast.campaign, timezone.now()
    day = timedelta(days=1)
    campaign.state, campaign.opens_at = "scheduled", start + 2 * day
    campaign.save()
    campaign.windows.create(
        section=cast.teaching.section, opens_at=start + day, closes_at=start + 9 * day
    )
    states = []
    for days in (0.5, 1.5, 8, 9.5):
        with time_machine.travel(start + days * day):
            open_and_close_due_campaigns()
        campaign.refresh_from_db()
        states.append(campaign.state)
    assert states == ["scheduled", "open", "open", "closed"]
    assert cast.box().closes_at == start + 9 * day


def test_a7_comments_of_a_withheld_teaching_never_become_rows(cast):
    cast.open()
    cast.vote(cast.teaching, FOURS * 5, ["shown"])
    cast.vote(cast.colleague_teaching, FOURS * 2, ["withheld"])
    close_campaign(cast.campaign, cast.office)
    assert [comment.text for comment in Comment.objects.all()] == ["shown"]


def test_a_teaching_left_out_after_opening_keeps_its_ballots_but_is_voided(cast):
    cast.open()
    cast.vote(cast.teaching, FOURS * 5)
    leave_out_teaching(cast.teaching, True, cast.office)
    assert not cast.unused_invitations()
    close_campaign(cast.campaign, cast.office)
    assert (cast.campaign.voidings.get().teaching, cast.box().ballots) == (cast.teaching, 5)
    reopen_campaign(cast.campaign, timezone.now() + timedelta(days=1), cast.office)
    leave_out_teaching(cast.teaching, False, cast.office)
    assert len(cast.unused_invitations()) == 1
    close_campaign(cast.campaign, cast.office)
    assert not cast.campaign.voidings.exists()


def test_a_step_that_comes_just_after_the_campaign_was_deleted_is_refused(cast):
    Campaign.objects.all().delete()
    with pytest.raises(Refused, match="has been deleted"):
        cast.open()


def test_a_campaign_reopens_only_until_its_answers_are_seen(cast):
    tomorrow = timezone.now() + timedelta(days=1)
    cast.open()
    cast.vote(cast.teaching, FOURS * 5, ["once"])
    with pytest.raises(Refused):
        mark_answers_seen(cast.campaign)
    close_campaign(cast.campaign, cast.office)
    reopen_campaign(cast.campaign, tomorrow, cast.office)
    cast.vote(cast.teaching, FOURS)
    close_campaign(cast.campaign, cast.office)
    assert (cast.box().ballots, Comment.objects.count()) == (6, 1)
    mark_answers_seen(cast.campaign)
    with pytest.raises(Refused, match="cannot reopen"):
        reopen_campaign(cast.campaign, tomorrow, cast.office)
