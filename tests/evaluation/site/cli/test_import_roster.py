import json

import pytest
from click.testing import CliRunner

from evaluation.site.cli import main
from surveys.roster.models import Term
from tests.rosters import HEADER, ROWS, csv, enrolments

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(tmp_path):
    def with_file(content, *options):
        (tmp_path / "list.csv").write_bytes(content)
        return CliRunner().invoke(main, ["import-roster", str(tmp_path / "list.csv"), *options])

    return with_file


def test_a_dry_run_prints_only_json_and_stores_nothing(run):
    result = run(csv(HEADER, *ROWS), "--dry-run", "--json")
    counts = {"students": 3, "teachers": 3, "sections": 3, "teachings": 3, "enrolments": 4}
    assert json.loads(result.stdout) == counts
    assert "--term" in result.stderr
    assert not Term.objects.exists()


def test_unknown_columns_can_be_named(run):
    content = csv("Kurs,Matrikel", "X-1,S1")
    refused = run(content, "--term", "Spring")
    assert refused.exit_code == 1
    assert "The columns are: Kurs, Matrikel" in refused.stderr
    run(content, "--term", "Spring", "--column", "section=kurs", "--column", "student_id=Matrikel")
    assert enrolments() == {("X-1", "S1")}


def test_problems_name_their_rows(run):
    result = run(csv(HEADER, *ROWS, "Arts,AR1,Drawing,AR1-01,T3,Dora,,Eve"), "--dry-run", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Row 6, column “Student ID”" in result.stderr
