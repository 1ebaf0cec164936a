"""The whole scoring pipeline. A run, a table study and the command line all call `score_study`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from models_engine.answers import check_study
from models_engine.arrays import Array, Floats, plain, ratio, zero_filled
from models_engine.ballots import Ballots, admit_ballots, describe_questionnaire, subject_of
from models_engine.blending import prepare_blend
from models_engine.learners.inputs import LearningError
from models_engine.networks import NetworkRun, Report, run_networks
from models_engine.notes import EngineError, Note, note
from models_engine.official import low_response, scatter, settle
from models_engine.reliability import describe_reliability
from models_engine.result import Account, Result, Subjects
from models_engine.rules import NETWORKS, ModelSettings, Rules
from models_engine.scales import Scale
from models_engine.study import Study
from models_engine.suitability import grading_scale
from models_engine.tally import Tally, tally_ballots
from models_engine.tiering import Tiering, run_map
from models_engine.uncertainty import between_variance, moderate, pooled_variance, shrink
from models_engine.weighting import Hierarchy

#: Called with the share of the run that is done and the stage's name. It cancels by raising.
Progress = Callable[[float, str], object]

#: Stage → the shares of the run that are done at its start and its end.
STAGES = {
    "reading": (0.0, 0.1),
    "weights": (0.1, 0.25),
    "scores": (0.25, 0.3),
    "relative_bp": (0.3, 0.5),
    "eda_bp": (0.5, 0.8),
    "som": (0.8, 0.9),
    "grades": (0.9, 1.0),
    "done": (1.0, 1.0),
}


def score_study(
    study: Study,
    rules: Rules | None = None,
    settings: ModelSettings | None = None,
    progress: Progress | None = None,
) -> Result:
    """Weigh, score, model and grade. Raises `EngineError` for input or rules that do not fit."""
    rules, settings, report = rules or Rules(), settings or ModelSettings(), _reporter(progress)
    report(0, "reading")
    hierarchy = Hierarchy(study.indicators, rules)
    grading = grading_scale(rules, study.scale, study.indicators)
    _check_trained(study, settings.trained)
    if rules.official in NETWORKS:
        settings = replace(settings, learners=True)
    check_study(study)
    ballots = admit_ballots(study, rules.threshold, hierarchy.counting)

    report(0, "weights")
    tally = tally_ballots(ballots, hierarchy, rules)

    report(0, "scores")
    counted = ballots.total(tally.counted)
    step = 1.0 if study.scale.is_measured else float(np.diff(study.scale.points).min())
    within = pooled_variance(tally.squares, counted, step)
    weighted = moderate(tally.weighted, tally.squares, counted, within)
    between = between_variance(weighted)
    spreads = {"weighted": weighted, "shrunken": shrink(weighted, between)}
    networks, tiering = _run_learners(ballots, tally, rules, settings, grading, report)
    spreads |= {name: replace(weighted, score=scores) for name, scores in networks.scores.items()}

    report(0, "grades")
    available = rules.official in spreads and not np.isnan(spreads[rules.official].score).any()
    official = rules.official if available else "weighted"
    blend = prepare_blend(ballots, rules, grading)
    received = np.bincount(subject_of(study), minlength=study.size)
    sparse = low_response(study, received, rules)[ballots.source]
    ranked = ~(sparse & (rules.low_response == "ungraded"))
    nothing = np.full(len(counted), np.nan)
    columns: dict[str, Array] = {
        **settle(ballots, tally, spreads, official, blend, ranked, grading.cutoffs, rules.quotas),
        **{name: networks.scores.get(name, nothing) for name in NETWORKS},
        "counted": counted,
        "blank": received[ballots.source] - ballots.sizes,
        "one_answer": tally.one_answer,
        "excluded": tally.excluded,
        "trimmed": tally.trimmed,
        "low_response": sparse,
        "tier": tiering.tier if tiering else np.full(len(counted), -1),
        "weighted": tally.weighted,
        "shrunken": spreads["shrunken"].score,
        "overall": ballots.mean(ballots.overall, ~np.isnan(ballots.overall)),
        "item_means": tally.item_means,
        "distribution": ballots.distribution(),
        "contributions": tally.contributions,
        "group_scores": _group_scores(study, hierarchy, tally),
        "rater_scores": blend.scores,
        "rater_shares": blend.shares,
    }
    subjects = Subjects(
        n=received,
        withheld=~scatter(np.ones(len(counted), dtype=bool), ballots.source, study.size),
        **{name: scatter(values, ballots.source, study.size) for name, values in columns.items()},
    )

    notes = [*tally.notes, *networks.notes, *blend.notes]
    notes += _remarks(subjects, grading, rules, settings, official)
    fingerprint = ballots.fingerprint()
    account = Account(
        counts=_count(subjects),
        fingerprint=fingerprint,
        official=official,
        notes=notes,
        weights=tally.weights.account,
        training=networks.training,
        validation=networks.validation,
        verdicts=networks.verdicts,
        skipped=networks.skipped,
        networks=networks.accounts,
        som=tiering.account if tiering else None,
        reliability=describe_reliability(ballots, within, between),
    )
    trained = None
    if tiering:
        trained = dict(settings.trained or {}) or {
            "questionnaire": describe_questionnaire(study),
            "settings": settings.to_data(),
            "fingerprint": fingerprint,
            "models": {**networks.trained, "som": tiering.trained},
        }
    report(0, "done")
    return Result(
        items=tuple(hierarchy.items),
        groups=tuple(group.code for group in study.groups),
        raters=tuple(group.name for group in study.raters),
        grades=grading.grades,
        cutoffs=grading.cutoffs,
        weights=tally.weights.final,
        subjects=subjects,
        account=plain(account),
        trained=trained,
    )


def _reporter(progress: Progress | None) -> Report:
    def report(share: float, stage: str) -> None:
        if progress:
            start, end = STAGES[stage]
            progress(min(start + share * (end - start), end), stage)

    return report


def _check_trained(study: Study, trained: Mapping[str, Any] | None) -> None:
    if trained is not None and not (
        isinstance(trained, Mapping)
        and trained.get("questionnaire") == describe_questionnaire(study)
        and "som" in trained.get("models", ())
    ):
        raise EngineError("trained_mismatch")


def _run_learners(
    ballots: Ballots,
    tally: Tally,
    rules: Rules,
    settings: ModelSettings,
    grading: Scale,
    report: Report,
) -> tuple[NetworkRun, Tiering | None]:
    if not (settings.learners and len(ballots)):
        reason = note("nothing_to_score" if settings.learners else "skipped_by_request")
        return NetworkRun(skipped=dict.fromkeys((*NETWORKS, "som"), reason)), None
    networks = NetworkRun()
    try:
        networks = run_networks(ballots, tally, settings, rules.threshold, report)
        return networks, run_map(ballots, tally, settings, grading.cutoffs, report)
    except LearningError as error:
        if settings.trained is not None:
            raise EngineError("trained_mismatch") from error
        networks.skipped["som"] = error.note
        return networks, None


def _group_scores(study: Study, hierarchy: Hierarchy, tally: Tally) -> Floats:
    members = np.array([hierarchy.members[group.code] for group in study.groups], dtype=float)
    weights = members.reshape(-1, len(hierarchy.items)) * tally.weights.final
    # A group that carries no weight still has a score to show.
    weights = np.where(weights.any(axis=1, keepdims=True), weights, members.reshape(weights.shape))
    means = tally.item_means
    return ratio(zero_filled(means) @ weights.T, ~np.isnan(means) @ weights.T)


def _remarks(
    subjects: Subjects, grading: Scale, rules: Rules, settings: ModelSettings, official: str
) -> list[Note]:
    ties = subjects.quota_tie.sum()
    candidates: list[tuple[object, str, dict[str, Any]]] = [
        (subjects.withheld.all(), "nothing_to_score", {}),
        (grading.is_measured, "relative_score", {}),
        (settings.learners and settings.trained is not None, "trained_reused", {}),
        (official != rules.official, "official_unavailable", {"model": rules.official}),
        (ties, "quota_tie", {"count": ties}),
    ]
    return [note(code, **params) for applies, code, params in candidates if applies]


def _count(subjects: Subjects) -> dict[str, int]:
    scored = ~subjects.withheld
    return {
        "subjects": len(scored),
        "scored": int(scored.sum()),
        "withheld": int(subjects.withheld.sum()),
        "ballots": int(subjects.n[scored].sum()),
        "one_answer": int(subjects.one_answer[scored].sum()),
        "excluded": int(subjects.excluded[scored].sum()),
        "trimmed": int(subjects.trimmed[scored].sum()),
    }
