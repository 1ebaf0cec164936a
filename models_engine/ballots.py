"""The ballots that may be scored, in an order that depends on their content alone.

Withheld subjects are dropped here, before anything is counted, hashed or drawn, so no later step
can leak them. The order makes sums, samples and folds the same however the input was arranged.
"""

import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from models_engine.answers import are_codes, compact, is_given, same_bytes, to_points
from models_engine.arrays import Array, Flags, Floats, Ints, column_range, ratio
from models_engine.grading import convert_score
from models_engine.study import Study

Hashes = NDArray[np.uint64]
#: Rows held as floats at a time.
CHUNK = 16_384


@dataclass(frozen=True, eq=False)
class Ballots:
    """B ballots of S scored subjects, each subject's together. None of them is blank."""

    study: Study
    source: Ints  # (S,) each subject's index in the study
    sizes: Ints  # (S,) ballots of each, at least 1
    given: Array  # (J, B) answers as given: codes or floats
    overall: Floats  # (B,) NaN for none
    label: Floats  # (S,) on the study's scale; NaN for none
    teacher: Ints | None  # (S,) numbered in this order

    def __len__(self) -> int:
        return int(self.given.shape[1])

    @cached_property
    def subject(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def _turned(self) -> list[bool]:
        return [item.reverse for item in self.study.items]

    @cached_property
    def _ranges(self) -> tuple[Floats, Floats]:
        lowest, span = column_range(self.given.T)
        for j, item in enumerate(self.study.items):
            if item.bounds:
                lowest[j], span[j] = item.bounds[0], item.bounds[1] - item.bounds[0]
        return lowest, span

    def column(self, item: int, rows: slice | Ints = slice(None)) -> Floats:
        """One item's points, higher being better, with NaN for no answer."""
        points = to_points(self.given[item, rows], self.study.scale, self._turned[item])
        if not self.study.scale.is_measured:
            return points
        lowest, span = (values[item] for values in self._ranges)
        # A constant column favours nobody, so it sits in the middle.
        scaled: Floats = 100 * ((points - lowest) / span if span else points * 0 + 0.5)
        return 100 - scaled if self._turned[item] else scaled

    def points(self, rows: slice | Ints) -> Floats:
        """(rows, J); for a sample or a chunk, since floats take eight times the room of codes."""
        return np.array([self.column(item, rows) for item in range(len(self.given))]).T

    def chunks(self) -> list[slice]:
        return [slice(start, start + CHUNK) for start in range(0, len(self), CHUNK)]

    def total(self, values: Array) -> Array:
        """Add (B,) values up per subject."""
        totals: Array = np.add.reduceat(values, self._starts, dtype=np.result_type(values, int))
        return totals

    def mean(self, values: Floats, among: Flags) -> Floats:
        """Each subject's mean over the chosen ballots that have a value; NaN if none has."""
        among = among & ~np.isnan(values)
        return ratio(self.total(np.where(among, values, 0)), self.total(among))

    def item_means(self, among: Flags) -> Floats:
        return np.array([self.mean(self.column(j), among) for j in range(len(self.given))]).T

    def distribution(self) -> Ints:
        """(S, J, K) counts of each option."""
        scale, size = self.study.scale, len(self.sizes)
        options = len(scale.options) * (are_codes(self.given, scale) and not self.study.is_table)
        counts = np.zeros((size, len(self.given), options), dtype=np.int64)
        offsets = self.subject * (options + 1)
        for item, codes in enumerate(self.given if options else ()):
            cells = np.bincount(offsets + np.minimum(codes, options), None, size * (options + 1))
            counts[:, item] = cells.reshape(size, options + 1)[:, :options]
        return counts

    def one_answer(self) -> Flags:
        """Ballots that answer at least two items, all alike."""
        first = np.fmin.reduce(self.given, axis=0)  # MISSING is above every code
        answered = is_given(self.given, self.study.scale).sum(axis=0, dtype=np.int32)
        alike: Flags = (self.given == first).sum(axis=0, dtype=np.int32) == answered
        alike &= (answered > 1) & (not self.study.is_table)
        return alike

    def fingerprint(self) -> str:
        digest = sha256(json.dumps(describe_questionnaire(self.study)).encode())
        for array in (self.sizes, self.given, self.overall, self.label):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()


def describe_questionnaire(study: Study) -> dict[str, object]:
    """What must match for a stored model to read a study's answers correctly."""
    return {
        "items": [item.code for item in study.items],
        "reverse": [bool(item.reverse) for item in study.items],
        "points": [float(points) for points in study.scale.points],
    }


def subject_of(study: Study) -> Ints:
    if study.subject is None:
        return np.arange(len(study.answers))
    return study.subject.astype(np.int64, copy=False)


def admit_ballots(study: Study, threshold: int, counting: Flags) -> Ballots:
    """Keep the subjects that have `threshold` ballots with an answer to a `counting` item.

    Blank ballots do not help to reach it: four of them would leave one student's ballot on show.
    """
    scale, subject = study.scale, subject_of(study)
    usable = (is_given(study.answers, scale) & counting).any(axis=1)
    sizes = np.bincount(subject[usable], minlength=study.size)
    admitted = sizes >= (1 if study.is_table else threshold)
    rows = np.flatnonzero(usable & admitted[subject])
    source, subject = np.flatnonzero(admitted), subject[rows]

    given = compact(np.ascontiguousarray(study.answers[rows].T), scale)
    overall = np.full(len(rows), np.nan)
    if study.overall is not None:
        overall = same_bytes(to_points(study.overall[rows], scale))
    label = same_bytes(_label(study)[source])

    ballot_hash = _scramble(_bits(overall))
    for column in given:
        ballot_hash = _scramble(ballot_hash + (column if column.itemsize == 1 else _bits(column)))
    subject_hash = _scramble(_sum_by(subject, ballot_hash, study.size)[source] + _bits(label))
    teacher = None
    keys = [subject_hash]
    if study.teacher is not None:
        _, teacher = np.unique(np.asarray(study.teacher)[source], return_inverse=True)
        keys.insert(0, _sum_by(teacher, subject_hash, len(source))[teacher])
    order = np.lexsort(keys)
    if teacher is not None:
        _, first, inverse = np.unique(teacher[order], return_index=True, return_inverse=True)
        teacher = first[inverse]

    place = np.zeros(study.size, dtype=np.uint64)
    place[source[order]] = np.arange(len(source))
    bits = max(len(source).bit_length(), 1)
    arranged = np.argsort((place[subject] << (64 - bits)) | (ballot_hash >> bits))
    source = source[order]
    given = given.take(arranged, axis=1)
    return Ballots(study, source, sizes[source], given, overall[arranged], label[order], teacher)


def _label(study: Study) -> Floats:
    if study.label is None:
        return np.full(study.size, np.nan)
    label = np.asarray(study.label, dtype=float)
    if study.label_scale is None or study.scale.is_measured:
        return label
    return convert_score(label, study.label_scale, study.scale)


def _bits(values: Floats) -> Hashes:
    return values.view(np.uint64)


def _scramble(values: Hashes) -> Hashes:
    """A fixed one-to-one mixing of 64 bits, for ordering only."""
    mixed: Array = values ^ (values >> 32)
    mixed *= np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> 29
    return mixed


def _sum_by(index: Ints, hashes: Hashes, size: int) -> Hashes:
    totals = np.zeros(size, dtype=np.uint64)
    np.add.at(totals, index, hashes)
    return totals
