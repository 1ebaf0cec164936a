import json

import numpy as np
import pytest
from django.urls import resolve, reverse

from evaluation.reports.charts.drawing import draw
from evaluation.reports.charts.figures import tables_of
from evaluation.reports.runs.sections import model_sections
from evaluation.scoring.campaign_policy import choose_policy
from evaluation.scoring.policies import create_policy
from models_engine import Indicator, Rules, Study, score_study
from models_engine.scales import FIVE_GRADE, MEASURED
from tests.cast import work_off
from tests.evaluation.reports.dashboards.scored import (
    get,
    read_workbook,
    run_again,
    score,
    summary_text,
    words,
    workbook,
)

TREE = (Indicator("G", (Indicator("b"), Indicator("a"))), Indicator("c"))
NAMES = {"G": "Group", "b": "Pace", "a": "Clarity", "c": "Fairness"}


def sections_of(study, rules=None):
    # Sorted keys stand for PostgreSQL, which does not keep their order.
    account = json.loads(json.dumps(score_study(study, rules or Rules()).account, sort_keys=True))
    grades = [grade.en for grade in study.scale.grades]
    return account, model_sections(account, NAMES, grades)


def test_every_model_is_shown_with_the_engines_own_figures():
    random = np.random.default_rng(0)
    subject = np.arange(300) % 30
    answers = np.clip(
        np.round(random.uniform(2, 5, 30)[subject, None] + random.normal(0, 0.7, (300, 4))), 1, 5
    )
    study = Study(FIVE_GRADE, TREE, answers[:, :3], subject=subject, overall=answers[:, 3])
    account, sections = sections_of(study, Rules(judgements={"": [[[1, 3], [1 / 3, 1]]]}))
    assert [s.key for s in sections] == [
        "notes",
        "weights",
        "validation",
        "training",
        "tiers",
        "reliability",
    ]
    tables = {table.title: table for table in tables_of(sections)}
    weights = tables["Weight of each item"]
    assert [row[0] for row in weights.rows] == ["b Pace", "a Clarity", "c Fairness"]
    assert weights.texts()[2][1::2] == ["25.0%", "25.0%"]
    errors = {row[0]: row[1] for row in tables["Held-out errors"].rows}
    assert errors["Always the mean"] == account["validation"]["mean"]["rmse"]
    assert len(errors) == 4
    assert sections[2].notices[1][1] == "EDA-BP: " + account["verdicts"]["eda_bp"]["text"]
    assert sum(row[3] for row in tables["The map"].rows) == 30
    assert "EDA convergence" in tables
    for figure in (figure for section in sections for figure in section.figures):
        svg = draw(figure.spec)
        assert "role-mark" in svg and "NaN" not in svg, figure.table.title


@pytest.mark.parametrize("rows", [1, 3, 25])
def test_a_table_study_with_gaps_has_no_grades_and_says_what_was_skipped(rows):
    values = np.random.default_rng(1).uniform(0, 100, (rows, 3))
    values[:, 1] = np.nan
    account, sections = sections_of(Study(MEASURED, TREE, values))
    assert len(sections[0].notices) == len(account["skipped"])
    pages = "".join(table.html() for table in tables_of(sections))
    assert "Fairness" in pages
    assert "Grade" not in pages and "nan" not in pages and "None" not in pages


def test_model_pages_are_for_the_office_and_survive_an_empty_run(cast, client_of):
    teachings = (cast.teaching, cast.colleague_teaching, cast.outsider_teaching)
    run = score(cast, dict.fromkeys(teachings, ()), publish=True, learners=True)
    office, head = client_of(cast.office), client_of(cast.head)
    assert "No teaching has enough ballots" in words(get(office, "run-models", run))
    assert "needs two finished runs" in words(office.get(reverse("run-compare")))
    run_again(cast)
    assert office.get(reverse("run-compare")).status_code == 200
    assert workbook(office, run) and summary_text(office, run)
    assert head.get(reverse("run-models", args=[run.pk])).status_code == 404
    assert head.get(reverse("run-compare")).status_code == 404


def test_a_comparison_says_what_differs_and_whose_grade_changes(cast, client_of):
    first, office = score(cast), client_of(cast.office)
    policy = create_policy("Strict", {"quotas": [0.2]}, cast.office)
    choose_policy(cast.campaign, policy, cast.office, "The senate decided")
    second = run_again(cast)
    page = office.get(reverse("run-compare"))
    assert (page.context["first"], page.context["second"]) == (first, second)
    (section,) = page.context["sections"]
    assert ["Quotas within a department", "Not set", "20%"] in section.table.rows
    changed = ["Person teacher", "Excellent", "Good", "Course MA101", "MA101-01", 4.5, 4.5]
    assert page.context["changes"].rows == [changed]
    job = office.post(reverse("run-compare-workbook", args=[first.pk, second.pk])).url
    work_off()
    book = read_workbook(office.get(reverse("job-file", kwargs=resolve(job).kwargs)))
    assert book["Whose grade changes"][1:] == [changed]
    assert office.get(reverse("run-compare"), {"first": 0}).status_code == 404
