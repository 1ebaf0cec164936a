import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from surveys.base.models import Job, StoredFile
from surveys.campaigns.models import Invitation
from surveys.roster.models import Enrolment, Person, Term

COUNTS = {"students": 3, "teachers": 1, "sections": 1, "teachings": 1, "enrolments": 3}


def rows(count=3):
    section = {"section": "PH1-01", "course_name": "物理", "department": "Physics"}
    teacher = {"teacher_id": "T9", "teacher_name": "张伟", "teacher_email": None}
    return [
        {**section, **teacher, "student_id": f"00{n}", "student_name": f"学生{n}"}
        for n in range(count)
    ]


def push(office, given, term="Spring", **options):
    return office.finish(office("POST", "rosters/", {"term": term, "rows": given, **options}, 202))


def test_a_dry_run_stores_nothing_and_a_repeat_changes_nothing(office):
    dry = push(office, rows(), dry_run=True)["roster"]
    assert (dry["counts"], dry["stored"], dry["term"]["id"]) == (COUNTS, False, None)
    assert not Term.objects.filter(name="Spring").exists()
    stored = push(office, rows())["roster"]
    assert (stored["changes"], stored["stored"]) == (dry["changes"], True)
    assert Person.objects.get(number="001").name == "学生1"
    again = push(office, rows())["roster"]["changes"]
    assert {count for kind in again.values() for count in kind.values()} == {0}
    assert office.rows("terms/?name=Spring") == [stored["term"]]
    [teaching] = office.rows(f"terms/{stored['term']['id']}/teachings/?teacher=t9")
    assert (teaching["teacher"]["name"], teaching["department"]["name"]) == ("张伟", "Physics")
    assert not StoredFile.objects.exists() and "学生" not in str(Job.objects.values("payload"))


def test_replace_drops_whoever_is_missing(office):
    push(office, rows())
    changes = push(office, rows(2), mode="replace")["roster"]["changes"]
    assert changes["enrolments"] == {"added": 0, "changed": 0, "dropped": 1}
    assert Enrolment.objects.filter(section__code="PH1-01").count() == 2


def test_an_open_campaign_follows_a_push(cast, office):
    cast.open()
    late = {"section": "MA101-01", "course_code": "MA101", "student_id": "L1", "student_name": "L"}
    push(office, [late], cast.term.name)
    assert Invitation.objects.get(student__number="L1").box.teaching == cast.teaching


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_bad_row_is_named_and_nothing_is_stored(office, dry_run):
    given = rows()
    given[1]["section"] = ""
    job = push(office, given, dry_run=dry_run)
    assert (job["state"], job["roster"]) == ("failed", None)
    assert [(d["field"], d["rows"]) for d in job["details"]] == [("section", [2])]
    assert not Term.objects.filter(name="Spring").exists() and not StoredFile.objects.exists()


def test_retrying_a_refused_push_does_not_lose_its_faults(office):
    job = push(office, [{**rows(1)[0], "section": ""}])
    again = office.finish(office("POST", f"jobs/{job['id']}/retry/", status=202))
    assert (again["state"], again["details"]) == ("failed", job["details"]) and job["details"]


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_push_that_names_no_term_fails(office, dry_run):
    job = push(office, rows(), term="", dry_run=dry_run)
    assert (job["state"], job["roster"]) == ("failed", None)
    assert job["error"] == "The file does not say which term it is for. Name the term."


def test_a_mistyped_push_starts_nothing(office):
    numbered = [*rows(1), {"student_id": 123}]
    assert "Row 2" in office("POST", "rosters/", {"rows": numbered}, 400)["error"]["message"]
    assert (
        "colour" in office("POST", "rosters/", {"rows": [{"colour": ""}]}, 400)["error"]["message"]
    )
    office("POST", "rosters/", {"term": "Spring", "rows": rows(), "dryrun": True}, 400)
    office("POST", "rosters/?dry_run=true", {"term": "Spring", "rows": rows()}, 400)
    assert not Job.objects.exists()


@pytest.mark.parametrize("section, state", [("PH1-01", "done"), ("", "failed")])
def test_a_registrars_file_is_read_by_a_job(office, section, state):
    text = "教学班;课程名称;开课学院;教师工号;教师姓名;学号;学生姓名\n" + "".join(
        f"{section if n else 'PH1-01'};物理;物理学院;T9;张伟;00{n};学生{n}\n" for n in range(3)
    )
    form = {"term": "Spring", "files": SimpleUploadedFile("名单.csv", text.encode("gb18030"))}
    reply = office.client.post("/api/v1/rosters/", form)
    assert reply["Location"].endswith(f"/api/v1/jobs/{reply.json()['id']}/")
    job = office.finish(reply.json())
    assert job["state"] == state
    assert job["roster"]["counts"] == COUNTS if section else "Rows 3, 4" in job["error"]
    assert not StoredFile.objects.exists()


@pytest.mark.parametrize("field", ["student_name", "student_id", "section", "department", "term"])
def test_a_character_that_postgresql_refuses_is_never_stored(office, field):
    given = [{**row, "term": "Spring"} for row in rows(1)]
    given[0][field] = "a\0b"
    assert push(office, given, term="")["state"] == "done"
