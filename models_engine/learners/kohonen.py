"""The two update rules of a self-organising map.

Each gives a codebook and an endless series of epochs that change it in place. An epoch yields
whether the map may stop there.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from .inputs import Array, distinct_rows

ORDERING_EPOCHS = 8
LAST_WIDTH = 0.4


def grid_positions(shape: tuple[int, int]) -> Array:
    return np.indices(shape).reshape(2, -1).T


def grid_distances(shape: tuple[int, int]) -> Array:
    positions = grid_positions(shape)
    distances: Array = np.linalg.norm(positions[:, None] - positions, axis=2)
    return distances


def remoteness(rows: Array, codebook: Array) -> Array:
    """(rows, neurons) squared distances, less a constant in each row."""
    codebook = codebook.astype(rows.dtype, copy=False)
    result: Array = rows @ (-2 * codebook.T)
    result += np.einsum("ij,ij->i", codebook, codebook)
    return result


def sums_by_neuron(rows: Array, winners: Array, neurons: int) -> Array:
    members = np.zeros((len(rows), neurons), dtype=rows.dtype)
    members[np.arange(len(rows)), winners] = 1
    sums: Array = members.T @ rows
    return sums


def _principal_plane(rows: Array, shape: tuple[int, int]) -> Array:
    """A grid spread over the rows' two main directions, the longer side along the first."""
    mean = rows.mean(axis=0)
    centred = rows - mean
    variances, directions = np.linalg.eigh((centred.T @ centred).astype(np.float64) / len(rows))
    axes = (directions * np.sqrt(np.maximum(variances, 0))).T[::-1][:2]
    # An eigenvector's sign is arbitrary; this fixes the map's orientation.
    axes *= np.where(axes.sum(axis=1, keepdims=True) > 0, -1, 1)
    half = (np.array(shape) - 1) / 2
    spread = 1.5 * (grid_positions(shape) - half) / np.maximum(half, 0.5)
    if shape[1] > shape[0]:
        spread = spread[:, ::-1]
    codebook: Array = (mean + spread[:, : len(axes)] @ axes).astype(np.float32)
    return codebook


def batch_epochs(rows: Array, shape: tuple[int, int]) -> tuple[Array, Iterator[bool]]:
    """Move every neuron to the mean of the rows won in its Gaussian neighbourhood."""
    codebook = _principal_plane(rows, shape)
    kept, counts = distinct_rows(rows)
    rows = rows[kept]
    weighted = rows * counts[:, None].astype(np.float32)
    squares = grid_distances(shape) ** 2
    widths = np.geomspace(max(max(shape) / 4, LAST_WIDTH), LAST_WIDTH, ORDERING_EPOCHS)

    def epochs() -> Iterator[bool]:
        for epoch in count():
            winners = remoteness(rows, codebook).argmin(axis=1)
            near = np.exp(-squares / (2 * widths[min(epoch, ORDERING_EPOCHS - 1)] ** 2))
            mass = near @ np.bincount(winners, counts, len(codebook))
            sums = near @ sums_by_neuron(weighted, winners, len(codebook))
            reached = mass > 1e-200
            codebook[reached] = sums[reached] / mass[reached, None]
            yield epoch + 1 >= ORDERING_EPOCHS

    return codebook, epochs()


def online_epochs(
    rows: Array, shape: tuple[int, int], limit: int, rate: float, rng: np.random.Generator
) -> tuple[Array, Iterator[bool]]:
    """Pull the winner and its neighbours towards each row in turn."""
    distances = grid_distances(shape)
    codebook = rng.random((len(distances), rows.shape[1]), dtype=np.float32)

    def epochs() -> Iterator[bool]:
        for epoch in count():
            left = 1 - epoch / limit
            radius = int(max(shape) / 2 * left)
            near = np.exp(-(distances**2) / (2 * max(radius, 1) ** 2)) * (distances <= radius)
            pulls = (rate * left * near).astype(np.float32)[:, :, None]
            for row in rng.permutation(rows):
                offsets = row - codebook
                offsets *= pulls[np.vecdot(offsets, offsets).argmin()]
                codebook[:] += offsets
            yield True

    return codebook, epochs()
