import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evaluation.scoring.models.studies import StudyRow, TableStudy
from evaluation.scoring.tables import workbook
from surveys.base.sheets import read_table
from tests.cast import work_off

NEW = "/scoring/studies/new/"
VALUES = np.random.default_rng(0).integers(1, 100, (30, 4))
TABLE = "\n".join(
    ["Course,Phone,Video,Tests,Errors,Homework"]
    + [f"Course {n},x-secret,{','.join(map(str, row))}" for n, row in enumerate(VALUES)]
)
MARKS = {
    "role0": "name",
    "role2": "benefit",
    "role3": "benefit",
    "role4": "cost",
    "role5": "benefit",
}
GROUPS = {"group2": "Before", "group3": "Before", "group4": "During", "group5": "After"}


@pytest.fixture
def office(cast, client_of):
    return client_of(cast.office)


def post(client, fields):
    return client.post(NEW, {"file": SimpleUploadedFile("Blended.csv", TABLE.encode()), **fields})


def check(client, fields, run=False):
    fields = MARKS | fields | {"columns": post(client, {}).context["upload"].stamp}
    page = post(client, fields)
    return post(client, fields | {"run": page.context["order"]}) if run else page


def test_columns_are_guessed(office):
    roles = [mark.role for mark in post(office, {}).context["marks"]]
    assert roles == ["name", "", "benefit", "benefit", "benefit", "benefit"]


def test_a_study_scores_as_a_separate_calculation_does(office):
    assert (
        check(office, GROUPS | {"experts:": "1 3 4\n1/3 1 2\n1/4 1/2 1"}, True).status_code == 302
    )
    study = TableStudy.objects.get()
    assert b"x-secret" not in bytes(study.source)
    assert "Waiting" in office.get(f"/scoring/studies/{study.pk}/").text
    work_off()

    scaled = (VALUES - VALUES.min(0)) / np.ptp(VALUES, axis=0)
    scaled[:, 2] = 1 - scaled[:, 2]
    p = (scaled + 1e-4) / (scaled + 1e-4).sum(0)
    spread = (1 + (p * np.log(p)).sum(0) / np.log(30))[:2]
    expected = 100 * scaled @ [*(0.62501 * spread / spread.sum()), 0.23849, 0.1365]
    assert [row.score for row in study.rows.order_by("pk")] == pytest.approx(expected, abs=0.01)

    page = office.get(f"/scoring/studies/{study.pk}/")
    assert page.context["rows"][0][0].name == f"Course {expected.argmax()}"
    assert "there are no grades" in page.text
    assert "0.0176" in office.get(f"/scoring/studies/{study.pk}/models/").text
    book = office.get(f"/scoring/studies/{study.pk}/workbook/").getvalue()
    scores = read_table(book, sheet="Scores").column("Score")
    assert list(map(float, scores)) == pytest.approx(expected, abs=0.01)
    assert [mark.group for mark in post(office, {}).context["marks"]][2:] == list(GROUPS.values())

    assert "Blended" in office.get("/scoring/studies/").text
    office.post(f"/scoring/studies/{study.pk}/delete/")
    assert not StudyRow.objects.exists()


def test_fixed_ranges_give_grades_and_a_large_table_is_not_copied_out(office, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ITEM_CELLS", 100)
    ranges = {f"{end}{n}": at for n in range(2, 6) for end, at in (("low", 0), ("high", 100))}
    check(office, ranges | {"weighting": "equal"}, run=True)
    work_off()
    row = StudyRow.objects.get(name="Course 0")
    assert row.score == pytest.approx((VALUES[0] @ [1, 1, -1, 1] + 100) / 4)
    assert "Fail" in office.get(f"/scoring/studies/{row.study_id}/", {"sort": "-rank"}).text
    about = read_table(bytes(row.study.workbook), sheet="About").column("Value")
    assert "no Items sheet" in about[-1]


@pytest.mark.parametrize(
    "text", ["0.6 0.3 0.1", "6,3,1", "0,6 0,3 0,1", "60%，30%，10%", "6\n3\n1"]
)
def test_weights_are_read_however_they_are_typed(office, text):
    weights = check(office, GROUPS | {"experts:": text}).context["nodes"][0]["weights"]
    assert dict(weights) == pytest.approx({"Before": 0.6, "During": 0.3, "After": 0.1})


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"experts:": "1 9 1/9\n1/9 1 9\n9 1/9 1"}, "consistent"),
        ({"experts:": "1 2"}, "Type 3 weights"),
        ({"experts:": "1 -2 3"}, "weights"),
        ({"low2": "5"}, "two numbers"),
        ({"low2": "0", "high2": "10"}, "outside the column"),
        ({"role1": "benefit"}, "not a number"),
        ({"group2": "Tests"}, "same name"),
        ({"seed": "-1"}, "Seed"),
    ],
)
def test_a_mistake_is_named_and_what_was_typed_stays(office, fields, reason):
    fields = GROUPS | {"experts:Before": "7 3"} | fields
    page = check(office, fields | {"run": ""})
    assert reason in " ".join(map(str, page.context["problems"]))
    assert not TableStudy.objects.exists()
    assert "7 3" in page.text


def test_weights_are_not_applied_to_groups_in_another_order(office):
    typed = GROUPS | {"experts:": "6 3 1"}
    order = check(office, typed).context["order"]
    assert "have changed" in check(office, typed | {"group2": "After", "run": order}).text


def test_deleting_a_waiting_study_cancels_its_job(cast, office, client_of):
    check(office, {}, run=True)
    study = TableStudy.objects.get()
    assert client_of(cast.head).get(f"/scoring/studies/{study.pk}/").status_code == 404
    office.post(f"/scoring/studies/{study.pk}/delete/")
    study.job.refresh_from_db()
    assert study.job.state == "cancelled"
