"""Place subjects in tiers on the self-organising map, and see how firmly they sit there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from models_engine.arrays import Floats, Ints, ratio, zero_filled
from models_engine.ballots import Ballots
from models_engine.grading import grade_of, round_half_up
from models_engine.learners.som import AdaptiveSOM
from models_engine.networks import Report
from models_engine.rules import ModelSettings
from models_engine.tally import Tally

_BALLOT_DRAWS, _MAP_DRAWS = 20, 5
#: Stability is measured on the subjects that hold the first this many ballots or rows.
_STABILITY_SAMPLE = 20_000


@dataclass(frozen=True, eq=False)
class Tiering:
    tier: Ints  # (S,)
    trained: dict[str, Any]
    account: dict[str, Any]


def run_map(
    ballots: Ballots,
    tally: Tally,
    settings: ModelSettings,
    cutoffs: Sequence[float],
    report: Report,
) -> Tiering:
    report(0, "som")
    means, scores = tally.item_means, tally.weighted
    if settings.trained is not None:
        som = AdaptiveSOM.from_data(settings.trained["models"]["som"])
    else:
        preset = AdaptiveSOM.published if settings.som == "published" else AdaptiveSOM
        som = preset(shape=(settings.som_side,) * 2, tiers=settings.tiers, seed=settings.seed)
        som.fit(means, scores, lambda done: report(done / 2, "som"))
    winners = som.winners(means)
    tier = som.neuron_tiers_[winners].astype(np.int64)
    rng = np.random.default_rng(settings.seed)
    if ballots.study.is_table:
        steady = _redraw_rows(som, means, scores, tier, rng, report)
    else:
        steady = _redraw_ballots(som, ballots, tier, rng)

    codes = [item.code for item in ballots.study.items]
    samples = np.where(som.scaler_.answered, som.standard_samples_, np.nan)
    steadiness = _mean_by(tier[: len(steady)] - 1, steady, som.n_tiers_)
    counts = np.bincount(tier - 1, minlength=som.n_tiers_)
    # A tier or neuron may hold one subject, whose score's further digits can spell out a ballot.
    tiers = [
        {
            "tier": index + 1,
            "count": counts[index],
            "score": round_half_up(float(score)),
            "grade": grade_of(float(score), cutoffs) if cutoffs else None,
            "stability": steadiness[index],
            "sample": dict(zip(codes, samples[index], strict=True)),
        }
        for index, score in enumerate(som.tier_scores_)
    ]
    hits = np.bincount(winners, minlength=len(som.codebook_))
    neurons = [
        {
            "row": index // som.shape[1],
            "column": index % som.shape[1],
            "tier": som.neuron_tiers_[index],
            "count": hits[index],
            "score": score,
        }
        for index, score in enumerate(round_half_up(_mean_by(winners, scores, len(hits))))
    ]
    account = {
        "shape": som.shape,
        "epochs": som.n_iter_,
        "converged": som.converged_,
        "curve": som.changes_,
        "quantisation_error": som.quantisation_error_,
        "topographic_error": som.topographic_error_,
        "stability": steady.mean(),
        "resampled": "rows" if ballots.study.is_table else "ballots",
        "neurons": neurons,
        "tiers": tiers,
    }
    return Tiering(tier, som.to_data(), account)


def _mean_by(index: Ints, values: Floats, size: int) -> Floats:
    return ratio(np.bincount(index, values, size), np.bincount(index, minlength=size))


def _redraw_ballots(
    som: AdaptiveSOM, ballots: Ballots, tier: Ints, rng: np.random.Generator
) -> Floats:
    """How often each subject keeps its tier when its ballots are drawn again with replacement."""
    # Subjects stand in the order of a hash, so the first ones are a fair sample.
    sizes = ballots.sizes[np.cumsum(ballots.sizes) - ballots.sizes < _STABILITY_SAMPLE]
    starts = np.cumsum(sizes) - sizes
    points = ballots.points(slice(sizes.sum())).T
    table = np.vstack([zero_filled(points), ~np.isnan(points)]).astype(np.float32)
    same = np.zeros(len(sizes))
    for _ in range(_BALLOT_DRAWS):
        drawn = starts.repeat(sizes) + rng.integers(sizes.repeat(sizes))
        times = np.bincount(drawn, minlength=len(drawn)).astype(np.float32)
        sums, counts = np.split(np.add.reduceat(table * times, starts, axis=1), 2)
        same += som.predict(ratio(sums, counts).T) == tier[: len(sizes)]
    return same / _BALLOT_DRAWS


def _redraw_rows(
    som: AdaptiveSOM,
    means: Floats,
    scores: Floats,
    tier: Ints,
    rng: np.random.Generator,
    report: Report,
) -> Floats:
    """How often each row keeps its tier when the map is trained again on redrawn rows."""
    size = min(len(means), _STABILITY_SAMPLE)
    same = np.zeros(size)
    for draw in range(_MAP_DRAWS):
        report((1 + draw / _MAP_DRAWS) / 2, "som")
        rows = rng.integers(len(means), size=size)
        again = AdaptiveSOM(**som.get_params()).fit(means[rows], scores[rows])
        same += again.predict(means[:size]) == tier[:size]
    return same / _MAP_DRAWS
