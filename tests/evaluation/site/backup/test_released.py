"""Each file in `released/` is a backup that the release of that name wrote. Never remake one.

They hold the made-up people and objects of `tests/access/world.py`.
"""

import gzip
import io
import json
from pathlib import Path

import pytest
import time_machine
from django.urls import reverse

from evaluation.reports.models import Publication
from evaluation.scoring.models import TeachingResult
from evaluation.scoring.runs import start_run
from evaluation.site.backup.restoring import restore_backup
from surveys.campaigns.ballot_box import Ballot
from surveys.campaigns.casting import cast_ballot
from surveys.campaigns.models import BallotBox, Invitation
from surveys.roster.models import Person
from tests.access.world import QUICK
from tests.cast import work_off

RELEASED = sorted((Path(__file__).parent / "released").glob("*.jsonl.gz"))
SCORES = {"teacher": 4.38, "colleague": 4.13, "outsider": 3.88}


def scores_of(run):
    return dict(
        TeachingResult.objects.filter(analysis__run=run).values_list("teacher__number", "score")
    )


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_a_released_backup_opens_whole_and_its_term_goes_on(path, transactional_db, client_of):
    header, *_, end = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    with time_machine.travel(header["made_at"]):
        assert restore_backup(io.BytesIO(path.read_bytes())) == end["rows"]
        office, teacher = (Person.objects.get(number=number) for number in ("office", "teacher"))
        run = Publication.objects.get().run
        assert scores_of(run) == SCORES

        result = TeachingResult.objects.get(analysis__run=run, teacher=teacher)
        assert "4.38" in client_of(teacher).get(reverse("report", args=[result.pk])).text
        client = client_of(office)
        for name, pk in (("run-models", run.pk), ("study", 1), ("policy", 1), ("panel", 1)):
            assert client.get(reverse(name, args=[pk])).status_code == 200, name

        again = start_run(run.campaign, office, QUICK)
        work_off()
        assert scores_of(again) == SCORES

        invitation = Invitation.objects.filter(box__sealed=False).earliest("pk")
        cast_ballot(invitation.pk, invitation.student_id, Ballot(bytes([3] * 5)))
        assert BallotBox.objects.get(pk=invitation.box_id).ballots == 1
