"""Blend other rater groups into the students' score."""

from dataclasses import dataclass

import numpy as np

from models_engine.arrays import Floats, zero_filled
from models_engine.ballots import Ballots
from models_engine.grading import convert_score
from models_engine.notes import Note, note
from models_engine.rules import STUDENTS, Rules
from models_engine.scales import Scale


@dataclass(frozen=True, eq=False)
class Blend:
    scores: Floats  # (S, R) on the students' scale; NaN for no rating
    shares: Floats  # (S, 1 + R), students first
    notes: list[Note]

    def apply(self, students: Floats) -> Floats:
        others = (zero_filled(self.scores) * self.shares[:, 1:]).sum(axis=1)
        blended: Floats = students * self.shares[:, 0] + others
        return blended


def prepare_blend(ballots: Ballots, rules: Rules, scale: Scale) -> Blend:
    """`scale` is the students' with the policy's cut-offs. A missing group has no share."""
    study, size = ballots.study, len(ballots.source)
    scores = np.empty((size, len(study.raters)))
    for column, group in zip(scores.T, study.raters, strict=True):
        own = np.asarray(group.scores, dtype=float)[ballots.source]
        column[:] = own if group.scale == study.scale else convert_score(own, group.scale, scale)
    names = [group.name for group in study.raters]
    rated = ~np.isnan(scores)
    others = rated * np.array([rules.rater_weights.get(name, 0.0) for name in names])
    weights = np.column_stack([np.full(size, rules.rater_weights.get(STUDENTS, 1.0)), others])

    counts = dict(zip(names, rated.sum(axis=0), strict=True))
    notes = [
        note("raters_missing", group=name, count=missing)
        for name, weight in rules.rater_weights.items()
        if name != STUDENTS and weight and (missing := size - counts.get(name, 0))
    ]
    if others.any():
        notes.append(note("interval_students_only"))
    return Blend(scores, weights / weights.sum(axis=1, keepdims=True), notes)
