"""Ranks with their plausible range, and quotas with the chance that they are luck.

A subject's true score is taken as normal around `centre` with deviation `sd`. Nothing is
simulated, so equal subjects get equal figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from models_engine.arrays import Flags, Floats, Ints
from models_engine.grading import TOLERANCE, grade_of
from models_engine.uncertainty import LEVEL

_GRID = 256
_BISECTIONS = 24


def rank_within(scores: Floats, group: Ints) -> tuple[Ints, Ints]:
    """The first and last place, from 1, that each score and its equals take in their group."""
    _, level = np.unique(-scores, return_inverse=True)
    floor = group * len(scores)
    keys = floor + level
    ordered = np.sort(keys)
    before = ordered.searchsorted(floor)
    return ordered.searchsorted(keys) - before + 1, ordered.searchsorted(keys, "right") - before


def rank_range(rank: Ints, centre: Floats, sd: Floats) -> tuple[Ints, Ints]:
    """The best and worst rank within 95%, widened if need be to hold the rank itself."""
    if not len(rank) or np.isnan(sd).any():
        return np.full(len(rank), -1), np.full(len(rank), -1)
    z = ndtri(LEVEL)
    probes = centre + np.array([[z], [0], [-z]]) * sd
    grid = np.unique(probes)
    grid = grid[np.linspace(0, len(grid) - 1, min(len(grid), _GRID)).round().astype(int)]
    ahead, variance = np.zeros((2, len(grid)))
    for start in range(0, len(rank), 1024):
        part = slice(start, start + 1024)
        chance = ndtr((centre[part, None] - grid) / sd[part, None])
        ahead += chance.sum(axis=0)
        variance += (chance * (1 - chance)).sum(axis=0)
    # A subject does not compete with itself.
    own = np.array([[1 - LEVEL], [0.5], [LEVEL]])
    expected = 1 + np.interp(probes, grid, ahead) - own
    noise = z * np.sqrt(np.maximum(np.interp(probes, grid, variance) - own * (1 - own), 0))
    # Doubt about its own score and doubt about the others' are independent.
    reach = np.hypot(expected - expected[1], noise[1])
    best = np.clip(np.round(expected[1] - reach[0]), 1, rank)
    worst = np.clip(np.round(expected[1] + reach[2]), rank, len(rank))
    return best.astype(np.int64), worst.astype(np.int64)


@dataclass(frozen=True, eq=False)
class Awarded:
    grade: Ints
    tie: Flags
    luck: Floats


def award_grades(
    scores: Floats,
    centre: Floats,
    sd: Floats,
    department: Ints,
    cutoffs: Sequence[float],
    quotas: Sequence[float],
) -> Awarded:
    """Grade by the cut-offs, then move down whoever falls outside the department's quotas."""
    size = len(scores)
    grade, tie = grade_of(scores, cutoffs), np.zeros(size, dtype=bool)
    if not (quotas and cutoffs and size):
        return Awarded(grade, tie, np.full(size, np.nan))
    first, last = rank_within(scores, department)
    # Row g is the true score that grade g − 1 needs, so grade g lies between rows g + 1 and g.
    edges = np.array([np.inf, *cutoffs, -np.inf])[:, None].repeat(size, axis=1)
    for level, share in enumerate(np.cumsum(quotas)):
        places = np.floor(np.bincount(department) * share + TOLERANCE)
        room, eligible = places[department], grade <= level
        tie |= eligible & (first <= room) & (last > room)
        grade[eligible & (first > room)] = level + 1
        edge = _edge(centre, sd, department, places)[department]
        edges[level + 1] = np.maximum(edges[level + 1], edge)
    upper, lower = edges[grade, np.arange(size)], edges[grade + 1, np.arange(size)]
    luck = ndtr((centre - upper) / sd) + ndtr((lower - centre) / sd)
    return Awarded(grade, tie, np.minimum(luck, 1))


def _edge(centre: Floats, sd: Floats, department: Ints, places: Floats) -> Floats:
    """Per department, the true score that as many are expected to pass as there are places."""

    def passed_by(count: Floats) -> Floats:
        low = np.full(len(count), (centre - 8 * sd).min())
        high = np.full(len(count), (centre + 8 * sd).max())
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            crowded = np.bincount(department, ndtr((centre - middle[department]) / sd)) > count
            low, high = np.where(crowded, middle, low), np.where(crowded, high, middle)
        return low

    # Every score in a wide gap between two subjects solves this, so aim for the gap's middle.
    return (passed_by(places - 1e-6) + passed_by(places + 1e-6)) / 2
