"""Whether a questionnaire measures one thing, and how many ballots a reliable score takes."""

from math import ceil
from typing import Any

import numpy as np

from models_engine.arrays import Floats, ratio, zero_filled
from models_engine.ballots import Ballots

RELIABILITY_GOAL = 0.8


def describe_reliability(ballots: Ballots, within: float, between: float) -> dict[str, Any]:
    """`within` and `between` are the variances of scores within and between subjects."""
    covariance, present = _covariance(ballots)
    size, variance, total = present.sum(), covariance.diagonal(), covariance.sum()
    alpha = size / (size - 1) * (1 - variance.sum() / total) if size > 1 and total > 1e-9 else None
    with_rest = covariance.sum(axis=1) - variance
    product = variance * (total - 2 * with_rest - variance)
    item_total = ratio(with_rest, np.sqrt(np.where(product > 1e-12, product, 0)))
    needed = None
    if between > 0:
        needed = max(ceil(RELIABILITY_GOAL / (1 - RELIABILITY_GOAL) * within / between), 1)
    codes = [item.code for item in ballots.study.items]
    return {
        # Covariances taken over different ballots can overshoot 1.
        "alpha": None if alpha is None else min(alpha, 1.0),
        "item_total": dict(zip(codes, np.clip(item_total, -1, 1), strict=True)),
        "icc": between / (between + within),
        "ballots_needed": needed,
        "reliability_goal": RELIABILITY_GOAL,
        "within_sd": np.sqrt(within),
        "between_sd": np.sqrt(between),
    }


def _covariance(ballots: Ballots) -> tuple[Floats, Floats]:
    """Each pair of items over the ballots that answer both, and which items have a variance."""
    size = len(ballots.given)
    products, sums, pairs = np.zeros((3, size, size))
    for rows in ballots.chunks():
        points = ballots.points(rows)
        given, points = (~np.isnan(points)).astype(float), zero_filled(points)
        products += points.T @ points
        sums += points.T @ given
        pairs += given.T @ given
    covariance = ratio(products - ratio(sums * sums.T, pairs), np.maximum(pairs - 1, 0))
    return zero_filled(covariance), (pairs.diagonal() > 1).astype(float)
