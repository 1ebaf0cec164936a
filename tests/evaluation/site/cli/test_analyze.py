import json
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner

from evaluation.site.cli import main

BALLOTS = "Teacher,Class,Q1,Q2\n" + "=1+1,A,5,4\n" * 5 + "Bo,B,3,2\n" * 6 + "Cy,C,1,1\n" * 2
TABLE = "Name,Time,Errors,Marks\nAnn,10,0,100\nBo,20,5,50\nCy,30,10,0\n"


@pytest.fixture
def run(tmp_path):
    def invoke(text, *arguments):
        path = tmp_path / "ratings.csv"
        path.write_text(text, encoding="utf-8")
        return CliRunner().invoke(main, ["analyze", str(path), *arguments], catch_exceptions=False)

    return invoke


def test_real_ballots_score_as_a_separate_calculation_in_pandas(shared_data):
    path = shared_data / "turkiye.csv"
    options = ["--items", "Q*", "--group", "instr,class", "--scale", "five-grade", "--json"]
    data = json.loads(CliRunner().invoke(main, ["analyze", str(path), *options]).stdout)

    teachings = pd.read_csv(path).groupby(["instr", "class"])
    means = teachings[[f"Q{n}" for n in range(1, 29)]].mean()
    shares = (scaled := (means - 1) / 4 + 0.0001) / scaled.sum()
    spread = 1 + (shares * np.log(shares)).sum() / np.log(len(means))
    weights = (clipped := (spread / spread.mean()).clip(0.5, 2)) / clipped.sum()

    assert data["rows"] == 5820
    assert data["weights"] == pytest.approx(weights.to_dict())
    assert [s["key"] for s in data["subjects"]] == [[str(a), str(b)] for a, b in means.index]
    assert [s["n"] for s in data["subjects"]] == teachings.size().tolist()
    assert [s["score"] for s in data["subjects"]] == pytest.approx((means @ weights).tolist())
    assert all(s["low"] < s["score"] < s["high"] and s["tier"] >= 1 for s in data["subjects"])
    assert set(data["validation"]) == {"relative_bp", "eda_bp", "linear", "mean"}
    assert data["training"]["held_out"] == "teacher"


def test_a_withheld_subject_has_no_figures(run):
    subjects = json.loads(run(BALLOTS, "--group", "teacher,class", "--json").stdout)["subjects"]
    assert [(s["score"], s["grade"]) for s in subjects[:2]] == [
        (4.5, "Excellent"),
        (2.5, "Average"),
    ]
    withheld = {name: value for name, value in subjects[2].items() if value is not None}
    assert withheld == {
        "key": ["Cy", "C"],
        "n": 2,
        "withheld": True,
        "item_means": [None, None],
        "group_scores": [],
    }


def test_the_summary_says_what_was_guessed_and_withheld(run):
    text = run(BALLOTS, "--group", "Teacher,Class").stdout
    assert "Taken as items: Q1, Q2." in text
    assert "Scale, judged from the values: five-grade." in text
    assert "Withheld, with fewer than 5 ballots (1): Cy / C" in text
    assert next(line for line in text.splitlines() if "Bo" in line.split()).split()[:5] == [
        "2",
        "Bo",
        "B",
        "6",
        "2.50",
    ]


def test_the_overall_column_is_never_an_item(run):
    result = run(BALLOTS, "--group", "Teacher", "--items", "Q*", "--overall", "q2", "--json")
    assert json.loads(result.stdout)["weights"] == {"Q1": 1}


def test_f10_the_workbook_holds_the_scores_and_names_stay_text(run, tmp_path):
    result = run(BALLOTS, "--group", "Teacher", "--json", "--out", str(tmp_path / "out.xlsx"))
    assert json.loads(result.stdout)["rows"] == 13
    page = openpyxl.load_workbook(tmp_path / "out.xlsx")["Scores"]
    assert [row[:3] for row in page.values][1:] == [
        ("=1+1", 5, 4.5),
        ("Bo", 6, 2.5),
        ("Cy", 2, None),
    ]
    assert page["A2"].data_type == "s"


def test_a_table_takes_costs_groups_ranges_and_experts(run):
    options = ["--cost", "Time,Errors", "--indicator-group", "Effort=Time,Errors"]
    options += ["--ahp", "1,3;1/3,1", "--range", "Time=0:40", "--range", "Errors=0:20"]
    data = json.loads(run(TABLE, *options, "--range", "Marks=0:100", "--json").stdout)
    time, errors, marks = data["weights"].values()
    assert (time + errors, marks) == pytest.approx((0.75, 0.25))
    ann = data["subjects"][0]
    assert (ann["key"], ann["grade"]) == (["Ann"], "Excellent")
    assert ann["score"] == pytest.approx(75 * time + 100 * errors + 25)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            BALLOTS + "Bo,B,7,1\n",
            ["--group", "Teacher"],
            "Row 15, column “Q1” (“7”): This is not on",
        ),
        (BALLOTS.replace("5", "4"), ["--group", "Teacher"], "five-grade. Choose with --scale"),
        (BALLOTS, ["--items", "X*"], "no column “X*”"),
        (BALLOTS, ["--group", "Teacher", "--scale", "measured"], "a row per subject"),
        (BALLOTS, ["--out", "scores.csv"], "must end in .xlsx"),
        (BALLOTS, ["--items", "Q1", "--cost", "Q2"], "it is not an item"),
        (TABLE, ["--range", "Marks=0:60"], "Row 2, column “Marks” (“100”): This is outside"),
        (TABLE, ["--items", "Time,Marks", "--ahp", "1,3;3,1"], "is opposite 3"),
        (TABLE + "Di,1,1,110101199003070011\n", [], "Row 5, column “Marks” (“110101199003070011”)"),
        ("", [], "no rows"),
    ],
    ids=range(10),
)
def test_bad_input_gives_its_cause_and_no_output(run, text, options, message):
    result = run(text, *options, "--json")
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert message in result.stderr


def test_a_row_of_units_is_no_subject_but_a_name_without_values_is(run):
    data = json.loads(run(TABLE.replace("Ann", ",-,-,-\nDi,,,\nAnn"), "--json").stdout)
    assert [s["key"] for s in data["subjects"]] == [["Di"], ["Ann"], ["Bo"], ["Cy"]]
    assert data["assumptions"][-1] == "Rows left out as totals or notes: 2."


def test_numbered_answers_can_be_reversed_and_unknown_ones_mapped(run):
    options = ["--scale", "five-grade", "--one-is", "best", "--answer", "So-so=3", "--json"]
    data = json.loads(run("Name,Q1\nAnn,1\nBo,so-so\nCy,4\n", *options).stdout)
    assert [s["score"] for s in data["subjects"]] == [5, 3, 2]


def test_neither_django_nor_pandas_is_loaded():
    script = (
        "import sys; from evaluation.site.cli.analyze import analyze;"
        "analyze(['-'], standalone_mode=False);"
        "print(sorted({'django', 'pandas', 'celery'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=TABLE.encode(), capture_output=True, check=True
    )
    assert done.stdout.splitlines()[-1] == b"[]"
