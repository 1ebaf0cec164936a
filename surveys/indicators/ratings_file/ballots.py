"""The ballots in a ratings file, with nothing left that could tie one to its respondent."""

import base64
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from models_engine.scales import MISSING, Scale
from surveys.base.errors import Refused
from surveys.base.errors import gettext as _
from surveys.base.sheets import Problems, Table, fold

from .answers import AnswerKey, answer_key, off_scale_message
from .columns import listed
from .mapping import Mapping
from .subjects import Indexes, name_key, read_comments, read_details, read_subjects

Codes = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Ballots:
    """Sorted by subject and then by answers, so that the file's order is gone."""

    items: tuple[str, ...]  # headers of the J columns
    keys: list[tuple[str, ...]]  # each subject's values of the grouping columns
    subject: Indexes  # (B,) into `keys`
    answers: Codes  # (B, J)
    overall: Codes | None  # (B,)
    comments: list[list[tuple[int, str]]]  # per subject, sorted: (index of the prompt, text)
    details: list[dict[str, str]]  # per subject: header → its commonest value
    warnings: list[str]

    @property
    def sizes(self) -> Indexes:
        """How many ballots each subject has."""
        return np.bincount(self.subject, minlength=len(self.keys))

    def without_blanks(self) -> Self:
        """A row that rates no item hides nobody's answers, so it must not count as a ballot."""
        rated = (self.answers != MISSING).any(axis=1)
        if rated.all():
            return self
        blanks = _("Rows that rate no item, and so count as no ballot: %(count)s.")
        return replace(
            self,
            subject=self.subject[rated],
            answers=self.answers[rated],
            overall=None if self.overall is None else self.overall[rated],
            warnings=[*self.warnings, blanks % {"count": (~rated).sum()}],
        )

    def fingerprint(self) -> str:
        """Equal for the same ballots in any order of rows or columns, spelling or format."""
        columns = sorted(range(len(self.items)), key=lambda column: fold(self.items[column]))
        codes = self.answers[:, columns]
        if self.overall is not None:
            codes = np.column_stack([codes, self.overall])
        keys = [[name_key(part) for part in key] for key in self.keys]
        digest = hashlib.sha256(json.dumps([keys, self.sizes.tolist()]).encode())
        digest.update(codes[_sorted_order(self.subject, codes)].tobytes())
        return digest.hexdigest()

    def mirrored(self, scale: Scale) -> Self:
        """The ballots that the same cells give when the scale is read from its other end."""
        opposite = np.frombuffer(mirror_of(scale), np.uint8)
        overall = None if self.overall is None else opposite[self.overall]
        return replace(self, answers=opposite[self.answers], overall=overall)

    def to_data(self) -> dict[str, Any]:
        def packed(codes: Codes) -> str:
            return base64.b64encode(codes.tobytes()).decode()

        return {
            "items": self.items,
            "keys": self.keys,
            "sizes": self.sizes.tolist(),
            "answers": packed(self.answers),
            "overall": None if self.overall is None else packed(self.overall),
            "comments": self.comments,
            "details": self.details,
            "warnings": self.warnings,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        def unpacked(text: str) -> Codes:
            return np.frombuffer(base64.b64decode(text), np.uint8)

        return cls(
            tuple(data["items"]),
            [tuple(key) for key in data["keys"]],
            np.repeat(np.arange(len(data["keys"])), data["sizes"]),
            unpacked(data["answers"]).reshape(-1, len(data["items"])),
            None if data["overall"] is None else unpacked(data["overall"]),
            [[(prompt, text) for prompt, text in comments] for comments in data["comments"]],
            data["details"],
            data["warnings"],
        )


def mirror_of(scale: Scale) -> bytes:
    """A table for `bytes.translate` that swaps each answer with its opposite."""
    codes = bytes(range(len(scale.options)))
    return bytes.maketrans(codes, codes[::-1])


def read_ballots(
    table: Table, mapping: Mapping, scale: Scale, group: Sequence[str] | None = None
) -> Ballots:
    """One ballot per row. A subject is a teacher in a section, unless `group` names other columns.

    Raises `ProblemsFound` with every row that is wrong, or `Refused` if the mapping is.
    """
    if group is None:
        group = [column for column in (mapping.teacher, mapping.section) if column]
    _check_mapping(table, mapping, scale, group)
    problems = Problems()
    key = answer_key(table, mapping.rated, scale, mapping.one_is_best, mapping.overrides)
    key.require_direction()
    codes = _read_codes(table, mapping.rated, scale, key, problems)
    kept, subject, keys = read_subjects(table, group, (codes != MISSING).any(axis=1), problems)
    problems.refuse_if_any()
    codes = codes[kept]
    if (codes[:, : len(mapping.items)] == MISSING).all():
        raise Refused(_("The chosen columns hold no ratings."))

    order = _sorted_order(subject, codes)
    codes = codes[order]
    return Ballots(
        items=mapping.items,
        keys=keys,
        subject=subject[order],
        answers=np.ascontiguousarray(codes[:, : len(mapping.items)]),
        overall=codes[:, -1].copy() if mapping.overall else None,
        comments=read_comments(table, mapping.comments, kept, subject, len(keys)),
        details=read_details(table, mapping.details, kept, subject, len(keys)),
        warnings=[*skipped_rows(table), *map(str, problems.warnings)],
    )


def skipped_rows(table: Table, others: Sequence[int] = ()) -> list[str]:
    """A sentence on the totals and footnotes that were left out, if any were."""
    rows = listed(map(str, sorted([*others, *(row for row, _text in table.skipped)])), 10)
    return [_("Rows left out as totals or notes: %(rows)s.") % {"rows": rows}] if rows else []


def _check_mapping(table: Table, mapping: Mapping, scale: Scale, group: Sequence[str]) -> None:
    if scale.is_measured:
        raise Refused(_("The scale “measured” is for tables with a row per subject, not ballots."))
    if not mapping.items:
        raise Refused(_("Choose at least one column of ratings."))
    if not group:
        raise Refused(_("Choose the columns that name the teacher and the section."))
    for column in (*mapping.columns, *group):
        if column not in table.headers:
            raise Refused(_("The file has no column “%(name)s”.") % {"name": column})
    for column in (*group, *mapping.details, *mapping.comments):
        if column in mapping.rated:
            raise Refused(
                _("The column “%(name)s” is chosen both as a rating and as something else.")
                % {"name": column}
            )


def _read_codes(
    table: Table, columns: Sequence[str], scale: Scale, key: AnswerKey, problems: Problems
) -> Codes:
    by_text = {answer.text: answer.code for answer in key.answers}
    codes = np.empty((len(columns), len(table)), np.uint8)
    for position, column in enumerate(columns):
        texts, cells = table.distinct(column)
        found = [by_text[text] for text in texts]
        codes[position] = np.array([code or 0 for code in found], np.uint8)[cells]
        if wrong := [i for i, code in enumerate(found) if code is None]:
            rows = table.row_numbers[np.isin(cells, wrong)]
            values = [texts[i] for i in wrong]
            problems.add(off_scale_message(scale), rows, column=column, values=values)
    return np.ascontiguousarray(codes.T)


def _sorted_order(subject: Indexes, codes: Codes) -> Indexes:
    # Eight answers to a big-endian word: a sort pass per word instead of one per item.
    padded = np.zeros((len(codes), -(-codes.shape[1] // 8) * 8), np.uint8)
    padded[:, : codes.shape[1]] = codes
    words = padded.view(">u8").astype(np.uint64)
    return np.lexsort((*words.T[::-1], subject))
