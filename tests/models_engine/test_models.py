"""The networks and the map inside the pipeline."""

import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from models_engine import EngineError, ModelSettings, Rules, Study, score_study
from models_engine.pipeline import STAGES
from models_engine.scales import FIVE_GRADE, MEASURED, PERCENT
from models_engine.validation import give_verdict, measure_errors, split_rows
from tests.models_engine.studies import codes, flat, quick, study_of, term, unanimous


@pytest.fixture(scope="module")
def result():
    return score_study(term())


def test_networks_are_validated_on_unseen_teachers_beside_the_baselines(result):
    account = result.account
    errors = account["validation"]
    assert list(errors) == ["relative_bp", "eda_bp", "linear", "mean"]
    assert (account["training"]["held_out"], account["training"]["folds"]) == ("teacher", 5)
    assert max(errors[name]["rmse"] for name in list(errors)[:3]) < 0.8 * errors["mean"]["rmse"]
    assert account["verdicts"]["eda_bp"]["code"] == "no_better_than_linear"


def test_no_teacher_is_in_both_halves_of_a_fold():
    teacher = np.arange(100) % 7
    split = split_rows({"teacher": teacher}, 5, np.random.default_rng(0))
    assert [set(teacher[train]) & set(teacher[test]) for train, test in split] == [set()] * 5
    assert split.tested.all()


def test_the_networks_scores_are_recentred(result):
    subjects = result.subjects
    assert result.account["validation"]["relative_bp"]["bias"] < -0.05
    assert np.average(subjects.relative_bp - subjects.overall, weights=subjects.n) == approx(
        0, abs=0.03
    )


def test_no_plotted_point_is_a_single_ballot(result):
    points = result.account["networks"]["relative_bp"]["predicted"]
    assert min(point["n"] for point in points) >= 5
    assert sum(point["n"] for point in points) == result.account["training"]["tested"]


def test_errors_are_measured_as_defined():
    errors = measure_errors(np.array([3.0, 1.0]), np.array([2.0, 4.0]))
    expected = {"rmse": 5**0.5, "mse": 5, "mae": 2, "mape": 0.625, "max_error": 3, "bias": -1}
    assert errors == approx(expected | {"rms_relative": 0.40625**0.5, "r": -1})


@pytest.mark.parametrize(
    ("rmse", "code"),
    [(0.4, "beats_linear"), (0.495, "no_better_than_linear"), (0.99, "no_better_than_mean")],
)
def test_the_verdict_needs_a_real_gain(rmse, code):
    errors = {"net": {"rmse": rmse}, "linear": {"rmse": 0.5}, "mean": {"rmse": 1}}
    assert give_verdict("net", errors)["code"] == code


def test_the_target_falls_back_to_the_label_then_to_the_weighted_score(result):
    study = replace(term(), overall=None)
    label = np.interp(result.subjects.weighted, (1, 5), (55, 95))
    labelled = score_study(replace(study, label=label, label_scale=PERCENT))
    assert labelled.account["training"]["target"] == "label"
    assert labelled.subjects.eda_bp == approx(result.subjects.weighted, rel=0.1)
    assert "circular_target" not in codes(labelled)
    assert "circular_target" in codes(score_study(study))


def test_a_large_term_is_learned_from_a_stated_sample():
    large = score_study(term(teachings=100, ballots=3000), settings=ModelSettings(sample=2000))
    assert (large.account["training"]["rows"], large.account["training"]["folds"]) == (2000, 1)
    assert "sampled" in codes(large)
    assert np.isfinite(large.subjects.relative_bp).all()


def test_too_little_data_skips_the_networks_but_still_scores():
    few = score_study(unanimous(4), Rules(official="eda_bp"))
    assert few.account["skipped"]["eda_bp"]["params"] == {"minimum": 10, "rows": 5}
    assert (few.subjects.score[0], few.subjects.tier[0]) == (4, 1)
    assert few.account["official"] == "weighted"
    assert "official_unavailable" in codes(few)


def test_a_model_that_cannot_take_the_table_is_skipped_with_a_reason_that_translates():
    wide = score_study(Study(MEASURED, flat(501), np.random.default_rng(0).random((12, 501))))
    reasons = {name: said["code"] for name, said in wide.account["skipped"].items()}
    assert reasons == dict.fromkeys(("relative_bp", "eda_bp", "som"), "too_many_indicators")
    assert np.isfinite(wide.subjects.score).all()


def test_learners_are_skipped_on_request_unless_one_is_official(result):
    assert quick(term()).account["skipped"]["som"]["code"] == "skipped_by_request"
    assert quick(term()).subjects.exact == approx(result.subjects.exact)
    assert quick(term(), official="eda_bp").subjects.exact == approx(result.subjects.eda_bp)


def test_one_teaching_with_one_item_is_validated_by_row():
    lone = score_study(study_of([[3], [4], [5]] * 5))
    assert lone.subjects.score[0] == 4
    assert "validated_by_row" in codes(lone)
    assert lone.account["reliability"]["alpha"] is None


def test_a_stored_model_scores_a_later_term(result):
    reuse = ModelSettings.from_data(json.loads(json.dumps({"trained": result.trained})))
    assert score_study(term(), settings=reuse).subjects.rows() == result.subjects.rows()
    later = score_study(term(seed=1), settings=reuse)
    assert later.trained == result.trained
    assert np.corrcoef(later.subjects.eda_bp, later.subjects.weighted)[0, 1] > 0.95
    assert "trained_reused" in codes(later)
    assert later.account["training"]["held_out"] is None
    with pytest.raises(EngineError, match="another questionnaire"):
        score_study(term(items=3), settings=reuse)


@pytest.mark.parametrize(("bp", "others"), [("paper1", "published"), ("paper2", "default")])
def test_the_published_presets_run_on_a_table_of_25_rows(bp, others):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(25, 1)) + rng.normal(0, 0.4, (25, 4))
    published = ModelSettings(bp=bp, eda=others, som=others, hidden=5)
    run = score_study(Study(MEASURED, flat(4), table), Rules(weighting="product"), published)
    errors = run.account["validation"]
    assert errors["relative_bp"]["rmse"] < 0.5 * errors["mean"]["rmse"]
    assert run.account["training"]["held_out"] == "row"
    assert run.subjects.tier[run.subjects.score.argmax()] == 1


def test_the_default_networks_do_not_flatten_the_scores_of_a_small_table():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(30, 1)) + rng.normal(0, 0.7, (30, 4))
    subjects = score_study(Study(MEASURED, flat(4), table)).subjects
    for scores in (subjects.relative_bp, subjects.eda_bp):
        assert scores == approx(subjects.weighted, abs=5)


def test_a_measured_target_is_validated_in_its_own_units_and_scored_like_the_rest():
    table = np.random.default_rng(0).normal(size=(60, 3))
    run = score_study(Study(MEASURED, flat(3), table, overall=1000 * table.sum(axis=1)))
    assert run.account["validation"]["mean"]["rmse"] > 1000
    assert np.abs(run.subjects.relative_bp - run.subjects.weighted).mean() < 5


def test_tiers_are_stable_only_when_teachings_really_differ():
    rng = np.random.default_rng(0)
    noise = Study(FIVE_GRADE, flat(3), rng.integers(1, 6, (300, 3)), np.arange(300) // 6)
    assert score_study(noise).account["som"]["stability"] < 0.7
    assert score_study(unanimous(1, 3, 5, 5)).account["som"]["stability"] == 1


def test_progress_only_rises_and_can_cancel():
    calls = []
    score_study(term(), progress=lambda *call: calls.append(call))
    shares, stages = zip(*calls, strict=True)
    assert list(shares) == sorted(shares)
    assert (list(dict.fromkeys(stages)), shares[-1]) == (list(STAGES), 1)

    def cancel(share, stage):
        if share > 0.6:
            raise InterruptedError(stage)

    with pytest.raises(InterruptedError, match="eda_bp"):
        score_study(term(), progress=cancel)
