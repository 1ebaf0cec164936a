"""Whom each row of a ratings file is about, and the texts that are kept per subject."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from surveys.base.errors import gettext as _
from surveys.base.sheets import Problems, Table, distinct_identifiers, fold

from .labels import NO_ANSWER, label_key

Indexes = NDArray[np.intp]


def read_subjects(
    table: Table, group: Sequence[str], answered: NDArray[np.bool_], problems: Problems
) -> tuple[Indexes, Indexes, list[tuple[str, ...]]]:
    """The rows that name a subject, each one's subject, and the subjects' keys in natural order."""
    columns = [_read_key_column(table, column, problems) for column in group]
    named = np.ones(len(table), bool)
    for column, (names, cells) in zip(group, columns, strict=True):
        empty = np.array([not name for name in names])[cells]
        named &= ~empty
        if len(rows := table.row_numbers[empty & answered]):
            message = _("The cell is empty, so it is unknown whom the ratings are about.")
            problems.add(message, rows, column=column)
    if len(rows := table.row_numbers[~named & ~answered]):
        problems.add(_("Left out, as it names nobody and has no rating."), rows, warning=True)

    kept = np.flatnonzero(named)
    subject = np.zeros(len(kept), np.intp)
    for names, cells in columns:
        combined = subject * len(names) + cells[kept]
        _values, first, subject = np.unique(combined, return_index=True, return_inverse=True)
    parts = [[names[i] for i in cells[kept[first]].tolist()] for names, cells in columns]
    return kept, subject, list(zip(*parts, strict=True))


def _read_key_column(table: Table, column: str, problems: Problems) -> tuple[list[str], Indexes]:
    """Distinct names in natural order. Of those differing in case or spacing, the commonest."""
    texts, cells = distinct_identifiers(table, column, problems)
    counts = np.bincount(cells).tolist()
    identities = [name_key(text) for text in texts]
    names = {}
    for _count, text, identity in sorted(zip(counts, texts, identities, strict=True)):
        names[identity] = " ".join(text.split()) if identity else ""
    ordered = sorted(names, key=_natural_order)
    position = {identity: i for i, identity in enumerate(ordered)}
    return [names[i] for i in ordered], np.array([position[i] for i in identities], np.intp)[cells]


def name_key(name: str) -> str:
    # Underscores and spaces between digits are kept: "1_12" and "11_2" are two sections.
    parts = re.split(r"_|(?<=\d)\s+(?=\d)", name.rstrip(".。"))
    return "_".join(map(fold, parts))


def _natural_order(name: str) -> tuple[list[str], str]:
    runs = re.split(r"(\d+)", name)
    return [run.zfill(24) if i % 2 else run for i, run in enumerate(runs)], name


def read_comments(
    table: Table, columns: Sequence[str], kept: Indexes, subject: Indexes, size: int
) -> list[list[tuple[int, str]]]:
    comments: list[list[tuple[int, str]]] = [[] for _subject in range(size)]
    for prompt, column in enumerate(columns):
        texts, cells = table.distinct(column)
        said = [len(text) > 20 or label_key(text) not in NO_ANSWER for text in texts]
        for owner, cell in zip(subject.tolist(), cells[kept].tolist(), strict=True):
            if said[cell]:
                comments[owner].append((prompt, texts[cell]))
    return [sorted(about_one) for about_one in comments]


def read_details(
    table: Table, columns: Sequence[str], kept: Indexes, subject: Indexes, size: int
) -> list[dict[str, str]]:
    details = [dict.fromkeys(columns, "") for _subject in range(size)]
    for column in columns:
        texts, cells = table.distinct(column)
        pairs, counts = np.unique(subject * len(texts) + cells[kept], return_counts=True)
        owners, values = (array.tolist() for array in np.divmod(pairs, len(texts)))
        found = zip(counts.tolist(), map(texts.__getitem__, values), owners, strict=True)
        for _count, text, owner in sorted(found):
            details[owner][column] = text or details[owner][column]
    return details
