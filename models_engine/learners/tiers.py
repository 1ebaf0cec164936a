"""Merges a map's neurons into tiers that are ordered by score."""

import numpy as np

from .inputs import Array

# Tiers that leave less of the scores' variance than this are not split further.
NEGLIGIBLE_VARIANCE = 0.005


def merge_into_tiers(scores: Array, counts: Array, most: int) -> Array:
    """The tier, 1 for the best, of each group of `counts` rows whose mean score is `scores`.

    The tiers are the runs of neighbouring scores with the least variance inside them, found
    exactly by dynamic programming (Fisher's grouping for maximum homogeneity).
    """
    order = np.argsort(-scores, kind="stable")
    tiers = np.ones(len(scores), dtype=np.intp)
    if np.ptp(scores) <= 1e-9 * np.abs(scores).max():
        return tiers
    weights = counts[order]
    values = scores[order] - np.average(scores, weights=counts)

    def over_runs(terms: Array) -> Array:
        """[i, j] is the sum of terms i to j − 1."""
        running = np.concatenate([[0], np.cumsum(terms)])
        result: Array = running - running[:, None]
        return result

    rows, sums, squares = (over_runs(weights * values**power) for power in range(3))
    cost = np.where(rows > 0, squares - sums**2 / np.maximum(rows, 1), np.inf)
    least = cost[0]
    starts: list[Array] = []
    while len(starts) + 1 < most and least[-1] > NEGLIGIBLE_VARIANCE * cost[0, -1]:
        options = least[:, None] + cost
        starts.append(options.argmin(axis=0))
        least = options.min(axis=0)

    end = len(scores)
    for start in reversed(starts):
        end = start[end]
        tiers[order[end:]] += 1
    return tiers
