"""Records in transit: to disk, to a checkpoint, or to another process."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

Batch: TypeAlias = tuple[int, int, bytes]
"""A level, the limbs in a weight, and records: each a key and then its weight, in little-endian words."""

_JOINED_BYTES = 1 << 20


class States(NamedTuple):
    """All the records of a count, to be read once."""

    size: int  # about, in bytes
    batches: Iterator[Batch]


class StatesLost(Exception):
    """A worker was lost with states that were being used."""


def size_of(batches: Iterable[Batch]) -> int:
    return sum(len(data) for _, _, data in batches)


def joined(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The same records, with small neighbouring batches put together."""
    kind, pieces, size = (0, 0), list[bytes](), 0
    for level, limbs, data in batches:
        if pieces and ((level, limbs) != kind or size >= _JOINED_BYTES):
            yield *kind, b"".join(pieces)
            pieces, size = [], 0
        kind, size = (level, limbs), size + len(data)
        pieces.append(data)
    if pieces:
        yield *kind, b"".join(pieces)
