import tempfile

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from surveys.base.jobs import cancel_job
from surveys.base.models import Job, StoredFile
from surveys.campaigns.models import BallotBox, Campaign
from surveys.campaigns.ratings.jobs import delete_abandoned_ballots
from tests.cast import work_off

PAGE = "/campaigns/import/"
SECRETS = ("Pupil", "203.0.113", "08:15")
EXPORT = "\n".join(
    [
        "序号,提交答卷时间,所用时间,来自IP,姓名,任课教师,教学班,1、讲解清楚,2、内容充实,3、意见和建议",
        *(
            f"{n},2026/12/0{n} 08:15:00,4{n}秒,203.0.113.{n},Pupil{n},李娜,1班,1,{n},很好{n}"
            for n in (5, 2, 3, 4, 1)
        ),
    ]
)


class Visit:
    """Sends the file again at each step, with the choices that the last page showed."""

    def __init__(self, client, text=EXPORT):
        self.client, self.text = client, text
        self.fields = {"term": "Autumn", "threshold": 5}
        self.step()

    def step(self, **fields):
        file = SimpleUploadedFile("export.csv", self.text.encode())
        self.page = self.client.post(PAGE, self.fields | fields | {"file": file})
        if self.page.status_code == 200:
            mapper = self.page.context["mapper"]
            self.fields |= {f"column{n}": role for n, role in enumerate(mapper.roles.values())}
            self.fields |= {"target": mapper.target, "answers_for": mapper.target, **fields}
            self.fields["columns"] = self.page.context["upload"].stamp
        return self.page

    def confirm(self):
        return self.step(**{"import": self.page.context["seen"]})

    def readings(self):
        return {row["text"]: row["reading"] for row in self.page.context["answers"]["rows"]}


@pytest.fixture
def office(cast, client_of):
    return client_of(cast.office)


def whole_database():
    rows = (row for model in apps.get_models() for row in model._base_manager.values_list())
    return " ".join(
        repr(bytes(cell) if isinstance(cell, memoryview) else cell) for row in rows for cell in row
    )


def test_a4_nothing_about_the_respondents_is_shown_or_kept(office, monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    visit = Visit(office)
    preview = visit.step(one_is="best").text
    assert visit.confirm().status_code == 302
    while_waiting = whole_database()
    work_off()
    for secret in SECRETS:
        assert secret not in preview + while_waiting + whole_database() + caplog.text
    assert not StoredFile.objects.exists()
    assert not list(tmp_path.iterdir())
    box = BallotBox.objects.get()
    assert list(bytes(box.answers)) == [4, 0, 4, 1, 4, 2, 4, 3, 4, 4]
    assert [comment.text for comment in box.comment_rows.order_by("pk")] == [
        f"很好{n}" for n in range(1, 6)
    ]


def test_contact_details_asked_for_feedback_are_not_taken_for_comments(office):
    text = (
        "teacher,section,Q1,Your e-mail for feedback,留言人,Feedback\nAda,A,5,a@b.example,Bo,Fast"
    )
    assert Visit(office, text).page.context["mapper"].columns("comments") == ("Feedback",)


def test_a_column_about_the_respondent_cannot_become_comments(office):
    assert "could tell who answered" in Visit(office).step(one_is="best", column3="comments").text


def test_f7_the_preview_shows_the_direction_and_reverses_it(office):
    visit = Visit(office)
    assert "1 may be the best option or the worst" in visit.page.text
    visit.step(one_is="worst")
    assert visit.readings()["1"] == "Fail (1)"
    seen = visit.page.context["seen"]
    assert visit.step(one_is="best", **{"import": seen}).status_code == 200  # not as previewed
    assert visit.readings()["1"] == "Excellent (5)"
    assert not Job.objects.exists()


def test_f9_the_opposite_reading_of_an_imported_file_must_be_called_a_correction(office):
    visit = Visit(office)
    assert "corrects_direction" not in visit.step(one_is="worst").text
    visit.confirm()
    work_off()
    refused = visit.step(one_is="best")
    assert "plan" not in refused.context
    assert 'name="corrects_direction"' in refused.text
    visit.step(corrects_direction="on")
    visit.confirm()
    work_off()
    assert sorted(bytes(box.answers)[0] for box in BallotBox.objects.all()) == [0, 4]


def test_f8_an_unknown_answer_is_refused_until_it_is_mapped(office):
    visit = Visit(office, "teacher,section,Q1,Q2\nAda,A,5,4\nAda,A,5,4\nAda,A,5,superb")
    assert "Row 4, column “Q2” (“superb”)" in visit.step(target="five-grade").text
    visit.step(**{"answer:superb": "4"})
    visit.confirm()
    work_off()
    assert list(bytes(BallotBox.objects.get().answers)) == [4, 3, 4, 3, 4, 4]


def test_f9_a_double_click_imports_once_and_the_mapping_is_remembered(office):
    visit = Visit(office)
    seen = visit.step(one_is="best").context["seen"]
    visit.step(**{"import": seen})
    visit.step(**{"import": seen})
    work_off()
    assert [job.state for job in Job.objects.order_by("pk")] == ["done", "failed"]
    assert BallotBox.objects.get().ballots == 5
    again = Visit(office)
    assert again.page.context["mapper"].one_is_best
    assert "already been imported" in again.page.text


def test_the_sweep_deletes_ballots_only_once_their_job_has_ended(office):
    visit = Visit(office)
    visit.step(one_is="best")
    visit.confirm()
    delete_abandoned_ballots()
    assert StoredFile.objects.count() == 1
    cancel_job(Job.objects.get())
    delete_abandoned_ballots()
    assert not StoredFile.objects.exists()


@pytest.mark.parametrize("is_read", [False, True])
def test_a_mistaken_import_can_be_deleted_until_it_is_read(office, is_read):
    visit = Visit(office)
    visit.step(one_is="best")
    visit.confirm()
    work_off()
    imported = Campaign.objects.filter(name="Autumn")
    imported.update(answers_seen=is_read)
    assert "cannot be undone" in office.get(f"{PAGE}{imported.get().pk}/delete/").text
    office.post(f"{PAGE}{imported.get().pk}/delete/", follow=True)
    assert imported.exists() == BallotBox.objects.exists() == is_read


@pytest.mark.parametrize(
    "fields",
    [{"target": "9" * 40}, {"target": "measured"}, {"column0": "teacher"}, {"term": "a\0"},
     {"threshold": "x"}, {"ended_on": "9999-12-31"}, {"term": ""}],
)  # fmt: skip
def test_bad_choices_are_explained(office, fields):
    page = Visit(office).step(one_is="best", **fields)
    assert page.context["problems"]
    assert 'name="import"' not in page.text


def test_only_the_office_imports(cast, client_of, office):
    assert client_of(cast.head).get(PAGE).status_code == 404
    assert "Choose the file." in office.post(PAGE).text
