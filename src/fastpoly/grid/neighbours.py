"""The perimeters of labelled regions, and which of them touch."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from fastpoly.grid.measuring import count_shared, list_contacts

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BATCH_CELLS = 1 << 18  # between two looks at Ctrl-C
# By the step along an axis: where the cells are and where their neighbours, first inside and then across the seam.
_SLICES = {
    0: [(slice(None), slice(None))],
    1: [(slice(-1), slice(1, None)), (slice(-1, None), slice(1))],
    -1: [(slice(1, None), slice(-1)), (slice(1), slice(-1, None))],
}


def _batches(
    labels: NDArray[np.int32], slant: int, wrap: Container[int]
) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int32], int, int]]:
    """Two views and a range of their rows, which between them hold every two neighbouring cells once."""
    labels = np.ascontiguousarray(labels, np.int32)
    for step in product((-1, 0, 1), repeat=labels.ndim):
        if step <= (0,) * labels.ndim or sum(map(abs, step)) > slant + 1:
            continue
        for slices in product(*(_SLICES[way][: 1 + (axis in wrap)] for axis, way in enumerate(step))):
            here, there = (
                labels[at] if labels.ndim == 3 else labels[at][None] for at in zip(*slices, strict=True)
            )
            if here.size:
                rows, batch = here.size // here.shape[2], 1 + _BATCH_CELLS // here.shape[2]
                for first in range(0, rows, batch):
                    yield here, there, first, min(first + batch, rows)


def shared_sides(labels: NDArray[np.int32], count: int, wrap: Container[int]) -> NDArray[np.int64]:
    """For each region, the sides that lie between two of its cells."""
    shared = np.zeros(count + 1, np.int64)
    for batch in _batches(labels, 0, wrap):
        count_shared(*batch, shared)
    return shared[1:]


def contacts(labels: NDArray[np.int32], slant: int, wrap: Container[int]) -> NDArray[np.int32]:
    """The sorted pairs of labels that have neighbouring cells."""
    room = np.empty(min(labels.size, _BATCH_CELLS + labels.shape[-1]), np.uint64)
    found = [room[: list_contacts(*batch, room)].copy() for batch in _batches(labels, slant, wrap)]
    keys = np.concatenate([room[:0], *found])
    del found
    keys.sort()
    keys = np.concatenate([keys[:1], keys[1:][keys[1:] != keys[:-1]]])
    pairs = np.empty((len(keys), 2), np.int32)
    pairs[:, 0], pairs[:, 1] = keys >> np.uint64(32), keys.astype(np.uint32)
    return pairs
