import json
import random

import pytest
from click.testing import CliRunner

from evaluation.scoring.models import TeachingResult
from evaluation.scoring.runs import start_run
from evaluation.site.checks.boxes import check_boxes
from evaluation.site.cli import main
from surveys.campaigns.models import BallotBox, Campaign, Comment, Invitation
from surveys.campaigns.ratings.importing import delete_import
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Department, Person, Section, Teaching, Term
from tests.cast import make_person, work_off

pytestmark = pytest.mark.django_db

HEADER = "who,class,Q1,Q2"
THIS_TERM = ("--term", "2026 autumn")


@pytest.fixture
def load(tmp_path):
    def run(rows, *options, header=HEADER, name="ratings.csv", scale="five-grade"):
        (tmp_path / name).write_text("\n".join([header, *rows]), encoding="utf-8")
        columns = ["--teacher", "who", "--section", "class", "--scale", scale]
        return CliRunner().invoke(
            main,
            ["import-ratings", str(tmp_path / name), *columns, *options],
            catch_exceptions=False,
        )

    return run


def stored():
    models = (Term, Department, Person, Section, Teaching, Questionnaire, Campaign, BallotBox)
    return [model.objects.count() for model in models]


def boxes():
    rows = BallotBox.objects.values_list(
        "teaching__teacher__name", "teaching__section__code", "answers"
    )
    return {(teacher, section): list(bytes(answers)) for teacher, section, answers in rows}


def rated_people():
    return set(Person.objects.filter(teachings__boxes__imported__gt=0))


def test_real_ballots_score_as_analyze_scores_them(cast, shared_data):
    file = [str(shared_data / "turkiye.csv"), "--items", "Q*", "--scale", "five-grade", "--json"]
    loaded = CliRunner().invoke(
        main, ["import-ratings", *file, "--teacher", "instr", "--section", "class"]
    )
    counts = json.loads(loaded.stdout)
    assert (counts["ballots"], counts["teachings"], counts["teachers"]) == (5820, 14, 3)
    start_run(Campaign.objects.get(pk=counts["campaign"]), cast.office)
    work_off()
    analysed = CliRunner().invoke(main, ["analyze", *file, "--group", "instr,class"])
    expected = {
        "instr {} · class {}".format(*subject["key"]): subject["shown"]
        for subject in json.loads(analysed.stdout)["subjects"]
    }
    assert len(expected) == 14
    assert expected == {
        f"{result.teaching.teacher} · {result.teaching.section.course_name}": result.score
        for result in TeachingResult.objects.all()
    }
    assert "5,820 ballots in 14 boxes match" in str(check_boxes())


def test_boxes_are_sorted_and_sealed_and_only_large_ones_give_comments(load):
    rows = ["Ada,A,5,1,zeal", "Ada,A,2,,", "Ada,A,2,3,apt", "Bo,B,4,4,alone", *["Bo,B,,,"] * 2]
    rows += ["Cy,C,,,no ratings"] * 3
    options = ("--comments", "note", "--threshold", "3", "--ended", "2025-06-30")
    assert "count as no ballot: 5." in load(rows, *options, header=f"{HEADER},note").output
    assert boxes() == {("Ada", "A"): [1, 2, 1, 255, 4, 0], ("Bo", "B"): [3, 3], ("Cy", "C"): []}
    counts = BallotBox.objects.values_list("sealed", "ballots", "imported", "invited")
    assert set(counts) == {(True, 3, 3, 0), (True, 1, 1, 0), (True, 0, 0, 0)}
    assert [comment.text for comment in Comment.objects.order_by("pk")] == ["apt", "zeal"]
    campaign = Campaign.objects.get()
    assert (campaign.state, f"{campaign.closes_at:%F}") == ("closed", "2025-06-30")
    assert Questionnaire.objects.get().frozen


@pytest.mark.parametrize(
    "answers", ["4,2", "90,60", "优秀,一般", "優秀,一般", "优,一般", "excellent ,FAIR"]
)
def test_f6_codes_points_and_labels_give_the_same_box(load, answers):
    load([f"Ada,A,{answers}"] * 2, scale="four-level")
    assert boxes() == {("Ada", "A"): [3, 1, 3, 1]}


def test_f8_a_rating_off_the_scale_stores_nothing(load):
    before = stored()
    result = load(["Ada,A,5,4", "Ada,A,5,7"])
    assert result.exit_code == 1
    assert "Row 3, column “Q2” (“7”)" in result.output
    assert stored() == before


def test_a_dry_run_counts_and_stores_nothing(load):
    before = stored()
    assert "2 ballots" in load(["Ada,A,5,4"] * 2, "--dry-run").output
    assert stored() == before


def drawn(teacher, seed):
    draw = random.Random(seed)
    return [f"{teacher},A,{draw.randint(1, 5)},{draw.randint(1, 5)}" for _ in range(40)]


def test_f9_the_same_ballots_are_caught_in_any_order_or_export(load):
    rows = drawn("Ada", 1)
    load(rows)
    before = stored()
    for again in (rows[::-1], [*rows, "Ada,A,1,1", "Bo,B,2,2"], rows[:30]):
        assert "already been imported" in load(again, name="other.csv").output
        assert stored() == before
    assert BallotBox.objects.get().ballots == 40
    assert load(drawn("Ada", 2), name="spring.csv").exit_code == 0
    assert (Person.objects.count(), Questionnaire.objects.count()) == (1, 1)


def test_f9_a_longer_export_is_caught_where_a_teachers_courses_share_a_section_code(load):
    rows = [f"{row},{course}" for seed, course in enumerate("XY") for row in drawn("Ada", seed)]
    header = f"{HEADER},Course"
    load(rows, header=header)
    assert BallotBox.objects.count() == 2
    again = load([*rows, "Ada,A,1,1,X"], header=header, name="other.csv")
    assert "80 of these ballots have already been imported" in again.output


def test_f9_the_same_file_read_the_other_way_round_is_taken_only_as_a_correction(load):
    rows = drawn("1", 1)
    load(rows)
    for again in (rows, rows[:30]):
        assert "from its other end" in load(again, "--one-is", "best", name="other.csv").output
    assert Campaign.objects.count() == 1
    assert load(rows, "--one-is", "best", "--corrects-direction").exit_code == 0
    assert (BallotBox.objects.count(), Teaching.objects.count()) == (2, 1)


def test_teacher_1_of_one_file_is_not_teacher_1_of_another(load):
    load(drawn("1", 1))
    assert "already been imported" in load(drawn("1", 1)[:30], name="part.csv").output
    assert "lists other teachers" in load(drawn("1", 2)).output
    assert load(drawn("1", 2), name="spring.csv").exit_code == 0
    assert len(rated_people()) == 2


def test_a_deleted_import_leaves_no_stand_in_in_the_way_of_the_corrected_file(load):
    load(["1,A,5,4"])
    delete_import(Campaign.objects.get(), None)
    assert load(["1,A,5,3"]).exit_code == 0
    assert Person.objects.count() == 1


def test_teacher_1_is_not_student_1(load):
    student = make_person("1", is_student=True)
    load(["1,A,5,4", "2,A,3,3"])
    student.refresh_from_db()
    assert not student.is_teacher
    assert {(one.name, one.number[:9]) for one in rated_people()} == {
        ("who 1", "imported-"),
        ("who 2", "imported-"),
    }


def test_ids_and_names_find_the_rosters_own_teachings(cast, load):
    before = Teaching.objects.count()
    assert (
        load(["TEACHER,ma101-01,5,4", "Person colleague,MA101-02,3,3"], *THIS_TERM).exit_code == 0
    )
    assert {box.teaching for box in BallotBox.objects.all()} == {
        cast.teaching,
        cast.colleague_teaching,
    }
    assert Teaching.objects.count() == before


def test_namesakes_are_told_apart_by_their_sections(cast, load):
    Person.objects.filter(pk__in=[cast.teacher.pk, cast.colleague.pk]).update(name="张伟")
    assert "Several teachers have this name" in load(["张伟,X1,5,4"], *THIS_TERM).output
    load(["张 伟,MA101-02,5,4"], *THIS_TERM)
    assert rated_people() == {cast.colleague}


@pytest.mark.parametrize(
    ("rows", "options", "reason"),
    [
        (["MA101-01-s0,X,5,4,"], (), "not a teacher"),
        (["teacher,X,5,4,Someone Else"], ("--teacher-name", "more"), "another name"),
        (["123,X,5,4,"], (), "leading zeros"),
        (["7,X,5,4,", "8,X,5,4,"], (), "IDs or names"),
        (["Persn teacher,MA101-01,5,4,"], (), "lists other teachers"),
        (["张伟、李娜,X,5,4,"], (), "names several"),
        (["王芳,X,5,4,Arts", "王芳,Y,5,4,Law"], ("--department", "more"), "may be two people"),
        (["Ada,X,5,4,"], ("--threshold", "2"), "from 3 to 100"),
    ],
)
def test_a_match_that_would_be_a_guess_is_refused(cast, load, rows, options, reason):
    make_person("00123", is_teacher=True)
    make_person("7", is_teacher=True)
    before = stored()
    result = load(rows, *THIS_TERM, "--items", "Q*", *options, header=f"{HEADER},more")
    assert (result.exit_code, stored()) == (1, before)
    assert reason in result.output


def test_section_01_of_two_courses_stays_two_sections(load):
    load(["Ada,01,5,4,Algebra", "Ada,01,1,1,Logic"], header=f"{HEADER},Course")
    names = BallotBox.objects.values_list("teaching__section__course_name", "ballots")
    assert set(names) == {("Algebra", 1), ("Logic", 1)}
    assert load(["Ada,1,3,3,LOGIC"], header=f"{HEADER},Course").exit_code == 0
    assert Section.objects.count() == 2
    assert "Several sections fit" in load(["Ada,01,2,2"]).output


def test_a_mistyped_course_does_not_split_a_section_silently(load):
    rows = [f"Ada,MA101-01,5,4,{course}" for course in ("Calculus", "calculus.", "Calculs")]
    assert "under several courses" in load(rows, header=f"{HEADER},Course").output
    assert sorted(BallotBox.objects.values_list("ballots", flat=True)) == [1, 2]


def test_merged_sections_share_one_sorted_box(cast, load):
    other = cast.add_teaching("MA999-01", cast.teacher).section
    Section.objects.filter(pk=other.pk).update(merged_into=cast.teaching.section)
    load(["teacher,MA101-01,5,4", "teacher,MA999-01,1,2"], *THIS_TERM)
    assert boxes() == {("Person teacher", "MA101-01"): [0, 1, 4, 3]}


def test_an_added_teaching_invites_nobody(cast, load):
    result = load(["colleague,MA101-01,5,4"], *THIS_TERM)
    assert "This one is added" in result.output
    cast.open()
    assert Invitation.objects.count() == 18


def test_columns_find_their_questions_in_an_existing_questionnaire(cast, load):
    header = "who,class,overall,问题 B2,b1,A2,A1,What should change?"
    options = ("--questionnaire", "Lectures", "--comments", "What*", "--threshold", "3")
    assert load(["Ada,A,5,4,3,2,1,Pace"] * 3, *options, header=header).exit_code == 0
    assert boxes() == {("Ada", "A"): [0, 1, 2, 3, 4] * 3}
    assert set(Comment.objects.values_list("prompt", "text")) == {(1, "Pace")}
    assert Questionnaire.objects.get().frozen
    unclear = load(["Ada,A,5,4,3,2,2"], *options[:2], header="who,class,A2,A1,x,y,z")
    assert "not clear which questions" in unclear.output


def test_items_are_stored_in_the_order_of_their_groups(load):
    load(["Ada,A,1,2,3"], header="who,class,Pace [Start],Marks [Fair],Pace [End]")
    layout = Questionnaire.objects.get().layout
    assert [item.wording.en for item in layout.items] == ["Start", "End", "Fair"]
    assert boxes() == {("Ada", "A"): [0, 2, 1]}
