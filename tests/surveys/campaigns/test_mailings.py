from datetime import timedelta

import pytest
import time_machine
from django.core import mail
from django.utils import timezone

from surveys.base.attempts import work_on
from surveys.base.errors import Refused
from surveys.base.models import Job, Mail
from surveys.campaigns.assignments import assign_teachings
from surveys.campaigns.lifecycle import close_campaign
from surveys.campaigns.mailings import send_reminders, start_due_mailings
from surveys.campaigns.planning import change_campaign, set_window
from surveys.roster.models import Enrolment, Person, Teaching
from tests.cast import work_off

FOURS = [[4] * 5]


def sweep(**after):
    """What two sweeps at that time send, by address."""
    mail.outbox.clear()
    with time_machine.travel(timezone.now() + timedelta(**after)):
        start_due_mailings()
        start_due_mailings()
        work_off()
    sent = {message.to[0]: message for message in mail.outbox}
    assert len(sent) == len(mail.outbox)
    return sent


def test_each_student_gets_one_invitation_and_one_last_call_listing_what_is_left(cast):
    Enrolment.objects.create(section=cast.outsider_teaching.section, student=cast.student)
    cast.open()
    invitations = sweep()
    assert len(invitations) == 18
    first = invitations[cast.student.email]
    assert first.subject == "Invitation: End of term"
    assert "- Course AR101 · Person outsider\n- Course MA101 · Person teacher" in first.body
    assert "/rate/" in first.body
    cast.vote(cast.teaching, FOURS * 6)
    assert sweep(days=4) == {}
    reminders = sweep(days=5, hours=1)
    assert len(reminders) == 13
    assert "AR101" in reminders[cast.student.email].body
    assert "Course MA101" not in reminders[cast.student.email].body
    assert sweep(days=6) == {}


def test_automatic_mail_can_be_switched_off(cast):
    change_campaign(cast.campaign, cast.office, sends_invitations=False, reminder_days=0)
    cast.open()
    assert sweep() == sweep(days=6) == {}


def test_a_later_section_is_invited_when_its_own_window_opens(cast):
    now = timezone.now()
    window = (now + timedelta(days=2), now + timedelta(days=20))
    set_window(cast.campaign, [cast.teaching.section], *window, cast.office)
    cast.open()
    assert len(sweep()) == 12
    assert set(sweep(days=3)) == {student.email for student in cast.students_of(cast.teaching)}


def test_moving_the_deadline_a_little_brings_no_second_last_call_at_once(cast):
    cast.open()
    sweep()
    assert len(sweep(days=6)) == 18
    later = cast.campaign.closes_at + timedelta(hours=1)
    change_campaign(cast.campaign, cast.office, closes_at=later)
    assert sweep(days=6, hours=1) == {}


def test_a_double_press_or_a_job_done_twice_sends_one_reminder(cast):
    cast.open()
    job = send_reminders(cast.campaign, cast.office)
    with pytest.raises(Refused, match="less than an hour ago"):
        send_reminders(cast.campaign, cast.office)
    work_off()
    Job.objects.filter(pk=job.pk).update(state="queued")
    work_off()
    assert len(mail.outbox) == 18
    assert cast.campaign.mailings.get().messages == 18


def test_observers_and_teachers_are_told_too(cast):
    for group in ("supervisor", "self"):
        cast.campaign.choices.create(group=group, questionnaire=cast.questionnaire)
    assign_teachings(
        cast.campaign, cast.observer, "supervisor", Teaching.objects.all(), cast.office
    )
    cast.open()
    sent = sweep()
    assert sent[cast.observer.email].body.count("- Course") == 3
    assert sent[cast.teacher.email].body.count("- Course") == 1
    for teacher in (cast.teacher, cast.colleague):
        assign_teachings(
            cast.campaign, cast.head, "supervisor", teacher.teachings.all(), cast.office
        )
    assert list(sweep()) == [cast.head.email]


def test_closing_takes_back_reminders_that_have_not_left(cast):
    cast.open()
    work_on(send_reminders(cast.campaign, cast.office).pk)
    assert Mail.objects.count() == 18
    close_campaign(cast.campaign, cast.office)
    work_off()
    assert mail.outbox == []


def test_f10_names_stay_text_in_mail(cast):
    Person.objects.filter(pk=cast.student.pk).update(name="<b>%(x)s\nBcc: a@example.edu")
    change_campaign(cast.campaign, cast.office, name="100%\r\nBcc: spy@example.edu")
    cast.open()
    sent = sweep()[cast.student.email]
    assert sent.message()["Subject"] == "Invitation: 100% Bcc: spy@example.edu"
    assert sent.recipients() == [cast.student.email]
    assert sent.body.startswith("Dear <b>%(x)s Bcc: a@example.edu,\n")
