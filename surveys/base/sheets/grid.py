"""A sheet as it lies in the file, before anything is known about its header."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import clean
from .limits import Limits

Ids = NDArray[np.unsignedinteger[Any]]
_CHUNK_ROWS = 512  # few enough that their strings stay in the processor's cache


@dataclass(frozen=True)
class Grid:
    """Cells as indices into the sheet's distinct texts, so that millions of rows stay small."""

    name: str
    texts: list[str]  # texts[0] is the empty cell
    ids: Ids  # (rows, columns)
    field_counts: NDArray[np.intp] | None = None  # per row, for delimited text only


def cleaned_grid(
    name: str, texts: Iterable[str], ids: Ids, field_counts: NDArray[np.intp] | None = None
) -> Grid:
    """Clean each distinct text once, and merge those that become equal."""
    pool = _text_pool()
    renumbered = np.fromiter(map(pool.__getitem__, map(clean, texts)), np.uint32)
    narrow = renumbered.astype(np.min_scalar_type(len(pool)))
    return Grid(name, list(pool), narrow[ids], field_counts)


def grid_from_rows(rows: Iterable[Sequence[str]], limits: Limits, name: str = "") -> Grid:
    pool = _text_pool()
    blocks: list[Ids] = []
    field_counts = [np.zeros(0, np.intp)]
    height = width = 0
    remaining = iter(rows)
    while chunk := list(islice(remaining, _CHUNK_ROWS)):
        lengths = np.fromiter(map(len, chunk), np.intp, len(chunk))
        flat = np.fromiter(
            map(pool.__getitem__, chain.from_iterable(chunk)), np.uint32, int(lengths.sum())
        )
        height, width = height + len(chunk), max(width, int(lengths.max()))
        limits.check_shape(height, width)
        block = np.zeros((len(chunk), width), np.min_scalar_type(len(pool)))
        block[np.arange(width) < lengths[:, None]] = flat
        blocks.append(block)
        field_counts.append(lengths)
    ids = np.zeros((height, width), np.min_scalar_type(len(pool)))
    for start, block in zip(count(0, _CHUNK_ROWS), blocks):
        ids[start : start + len(block), : block.shape[1]] = block
    blocks.clear()
    return cleaned_grid(name, pool, ids, np.concatenate(field_counts))


def _text_pool() -> defaultdict[str, int]:
    return defaultdict(count(1).__next__, {"": 0})
