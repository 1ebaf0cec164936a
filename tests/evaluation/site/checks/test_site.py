from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.utils import timezone

from evaluation.site.checks.boxes import check_boxes
from evaluation.site.checks.findings import FAULT, NOTE, OK
from evaluation.site.checks.services import check_database, check_mail, check_workers
from evaluation.site.cli import main
from surveys.base.models import Job
from surveys.campaigns.models import BallotBox, Invitation
from tests.processes.programs import free_port


@pytest.fixture
def box(cast):
    cast.open()
    cast.vote(cast.teaching, [[4] * 5, [0] * 5], ["zebra", "apple"])
    return BallotBox.objects.filter(pk=cast.box().pk)


def test_sound_boxes_are_counted(box):
    assert check_boxes() == [(OK, "2 ballots in 3 boxes match the invitations.")]


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ({"answers": bytes(5)}, "counts 2 ballots but holds 1"),
        ({"answers": bytes([4] * 5 + [0] * 5)}, "keeps its ballots out of order"),
        ({"comments": "Azebra\x1eAapple\x1e"}, "keeps its comments out of order"),
        ({"invited": 7}, "counts 7 invited students, for 6 invitations"),
        ({"sealed": True}, "is sealed, in an open campaign"),
    ],
)
def test_a_damaged_box_is_named(box, damage, fault):
    box.update(**damage)
    assert check_boxes() == [(FAULT, f"Box {box.get().pk} of “End of term” {fault}.")]


def test_a_used_invitation_without_its_ballot_fails_the_command(box):
    Invitation.objects.filter(box=box.get()).update(state="used")
    result = CliRunner().invoke(main, ["check"])
    assert result.exit_code == 1
    assert "counts 2 ballots, for 6 used invitations" in result.output
    assert "zebra" not in result.output


def test_an_overdue_scrub_and_an_overdue_job_are_faults(db):
    long_ago = timezone.now() - timedelta(hours=1)
    Job.objects.create(kind="scrub-boxes", attempt=9, created_at=long_ago)
    Job.objects.create(kind="any", created_at=long_ago)
    assert list(check_database())[-1].text.startswith("Old copies of the boxes are still on disk")
    assert list(check_workers())[-1] == (FAULT, "Jobs that have waited more than half an hour: 1.")


def test_no_mail_server_is_a_note_and_a_stopped_one_a_fault(db, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_PORT = free_port()
    assert [finding.level for finding in check_mail()] == [FAULT]
    settings.EMAIL_HOST = ""
    assert [finding.level for finding in check_mail()] == [NOTE]
