"""Train and validate the two networks, and score every subject with them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from models_engine.arrays import Floats, Ints
from models_engine.ballots import Ballots
from models_engine.learners.bp import RelativeErrorBP
from models_engine.learners.eda import EdaBP
from models_engine.learners.influence import indicator_influence
from models_engine.learners.inputs import LearningError, sample_rows
from models_engine.learners.regressor import NetworkRegressor
from models_engine.notes import Note, note
from models_engine.rules import NETWORKS, ModelSettings
from models_engine.tally import Tally
from models_engine.validation import (
    FOLDS,
    Split,
    baselines,
    give_verdict,
    measure_errors,
    predicted_against_actual,
    split_rows,
)

MIN_ROWS = 10
#: The published trainers are slow, so they get fewer folds.
PUBLISHED_FOLDS = 3

#: Called with the share of one model's work that is done, and the model's name.
Report = Callable[[float, str], object]


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows that the networks learn from."""

    target: str  # overall, label or weighted
    X: Floats
    y: Floats
    subject: Ints
    total: int  # rows before sampling


@dataclass(eq=False)
class NetworkRun:
    """Each dict is keyed by model; see `Account` for what they hold."""

    scores: dict[str, Floats] = field(default_factory=dict)
    trained: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] | None = None
    validation: dict[str, dict[str, Any]] = field(default_factory=dict)
    verdicts: dict[str, Note] = field(default_factory=dict)
    skipped: dict[str, Note] = field(default_factory=dict)
    accounts: dict[str, dict[str, Any]] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)


def run_networks(
    ballots: Ballots, tally: Tally, settings: ModelSettings, threshold: int, report: Report
) -> NetworkRun:
    rng = np.random.default_rng(settings.seed)
    examples = _choose_examples(ballots, tally, settings.sample, rng)
    published = (settings.bp, settings.eda) != ("default", "default")
    folds = PUBLISHED_FOLDS if published else FOLDS
    split = _obstacle(examples) or split_rows(_groupings(ballots, examples), folds, rng)
    run, held_out = NetworkRun(), {}
    for name in NETWORKS:
        report(0, name)
        if settings.trained is not None:
            if not (stored := settings.trained["models"].get(name)):
                run.skipped[name] = note("not_stored")
                continue
            kind: type[NetworkRegressor] = EdaBP if name == "eda_bp" else RelativeErrorBP
            model = kind.from_data(stored["network"])
            if isinstance(split, Split) and stored["target"] == examples.target:
                held_out[name] = model.predict(examples.X[split.tested])
        elif not isinstance(split, Split):
            run.skipped[name] = split
            continue
        else:
            model = _untrained(name, settings, examples.y)
            try:
                held_out[name] = _train(model, examples, split, report, name)
            except LearningError as error:
                run.skipped[name] = error.note
                continue
            stored = _store(model, examples, tally, ballots.study.scale.is_measured)
        run.trained[name] = stored
        run.scores[name] = _score(model, stored, ballots, tally)
        run.accounts[name] = _describe(model, stored, examples, ballots)
    if isinstance(split, Split) and held_out:
        _validate(run, held_out, examples, split, ballots, threshold, settings.trained is None)
    return run


def _choose_examples(
    ballots: Ballots, tally: Tally, limit: int, rng: np.random.Generator
) -> Examples:
    for target, values in (("overall", ballots.overall), ("label", ballots.label)):
        known = ~np.isnan(values)
        usable = np.flatnonzero(known if target == "label" else known & tally.counted)
        if len(usable) >= MIN_ROWS:
            break
    else:
        target, values, usable = "weighted", tally.ballot_scores, np.flatnonzero(tally.counted)
    rows = sample_rows(usable, limit, rng)
    if target == "label":
        return Examples(target, tally.item_means[rows], values[rows], rows, len(usable))
    return Examples(target, ballots.points(rows), values[rows], ballots.subject[rows], len(usable))


def _obstacle(examples: Examples) -> Note | None:
    if len(examples.y) < MIN_ROWS:
        return note("too_few_rows", minimum=MIN_ROWS, rows=len(examples.y))
    if np.ptp(examples.y) <= 1e-9 * np.abs(examples.y).max():
        return note("constant_target")
    return None


def _groupings(ballots: Ballots, examples: Examples) -> dict[str, Ints]:
    groupings = {}
    if ballots.teacher is not None:
        groupings["teacher"] = ballots.teacher[examples.subject]
    if not ballots.study.is_table:
        groupings["subject"] = examples.subject
    return groupings | {"row": np.arange(len(examples.y))}


def _untrained(name: str, settings: ModelSettings, y: Floats) -> NetworkRegressor:
    options: dict[str, Any] = {"seed": settings.seed}
    if (settings.eda if name == "eda_bp" else settings.bp) == "default":
        options["max_rows"] = settings.sample
    if name == "eda_bp":
        return EdaBP.published(**options) if settings.eda == "published" else EdaBP(**options)
    if settings.hidden is not None:
        options["hidden"] = settings.hidden
    if settings.bp == "default":
        # A relative error means nothing for a measure that can be negative.
        return RelativeErrorBP(loss="relative" if y.min() >= 0 else "absolute", **options)
    preset = RelativeErrorBP.paper1 if settings.bp == "paper1" else RelativeErrorBP.paper2
    return preset(**options)


def _train(
    model: NetworkRegressor, examples: Examples, split: Split, report: Report, name: str
) -> Floats:
    """Leave `model` fitted, and give its predictions for the tested rows.

    After a single fold the validated model is kept; after several, one is fitted to all rows.
    """
    X, y = examples.X, examples.y
    fits, done = split.folds + (split.folds > 1), 0

    def advance(share: float) -> None:
        report((done + share) / fits, name)

    predicted = np.zeros(len(y))
    for train, test in split:
        predicted[test] = model.fit(X[train], y[train], advance).predict(X[test])
        done += 1
    if split.folds > 1:
        model.fit(X, y, advance)
    return predicted[split.tested]


def _store(
    model: NetworkRegressor, examples: Examples, tally: Tally, measured: bool
) -> dict[str, Any]:
    y = examples.y
    # A measured target has its own units, so its range is laid over that of the weighted scores.
    in_own_units = measured and examples.target != "weighted"
    ranges = [[float(each.min()), float(each.max())] for each in (y, tally.ballot_scores)]
    return {
        "network": model.to_data(),
        "target": examples.target,
        # The relative loss predicts low on average, which would mark every teaching down.
        "recentred_by": float(np.mean(y - model.predict(examples.X))),
        "ranges": ranges if in_own_units else None,
    }


def _score(
    model: NetworkRegressor, stored: Mapping[str, Any], ballots: Ballots, tally: Tally
) -> Floats:
    if stored["target"] == "label":
        scores = model.predict(tally.item_means)
    else:
        each = np.concatenate([model.predict(ballots.points(rows)) for rows in ballots.chunks()])
        scores = ballots.mean(each, tally.counted)
    scores = scores + stored["recentred_by"]
    if stored["ranges"]:
        scores = np.interp(scores, stored["ranges"][0], stored["ranges"][1])
    clipped: Floats = np.clip(scores, *ballots.study.score_range)
    return clipped


def _describe(
    model: NetworkRegressor, stored: Mapping[str, Any], examples: Examples, ballots: Ballots
) -> dict[str, Any]:
    influence = np.where(model.scaler_.answered, indicator_influence(model, examples.X), np.nan)
    return {
        "curve": model.loss_curve_,
        "convergence": model.convergence_ if isinstance(model, EdaBP) else None,
        "hidden": model.hidden_,
        "hidden_search": model.hidden_search_ if isinstance(model, RelativeErrorBP) else [],
        "rows": model.n_rows_,
        "importance": dict(zip((i.code for i in ballots.study.items), influence, strict=True)),
        "recentred_by": stored["recentred_by"],
        "predicted": [],
    }


def _validate(
    run: NetworkRun,
    held_out: dict[str, Floats],
    examples: Examples,
    split: Split,
    ballots: Ballots,
    threshold: int,
    unseen: bool,
) -> None:
    study, actual = ballots.study, examples.y[split.tested]
    everyone = held_out | baselines(examples.X, examples.y, split, study.scale)
    run.validation = {name: measure_errors(guess, actual) for name, guess in everyone.items()}
    least = 1 if study.is_table or examples.target == "label" else threshold
    for name, predicted in held_out.items():
        run.verdicts[name] = give_verdict(name, run.validation)
        run.accounts[name]["predicted"] = predicted_against_actual(predicted, actual, least)
    run.training = {
        "target": examples.target,
        "held_out": split.held_out if unseen else None,
        "folds": split.folds,
        "rows": len(examples.y),
        "total": examples.total,
        "tested": len(actual),
    }
    if examples.target == "weighted":
        run.notes.append(note("circular_target"))
    if len(examples.y) < examples.total:
        run.notes.append(note("sampled", rows=len(examples.y), total=examples.total))
    if unseen and split.held_out != "teacher" and not study.is_table:
        run.notes.append(note(f"validated_by_{split.held_out}"))
