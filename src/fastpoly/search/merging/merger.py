"""A merging count in one process."""

from __future__ import annotations

from _thread import allocate_lock
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from fastpoly._core.merging.layers import Layers
from fastpoly._core.merging.worker import Worker
from fastpoly.search.protocols import Unit

if TYPE_CHECKING:
    from fastpoly._core.merging.expander import Expander
    from fastpoly.search.merging.batches import Batch
    from fastpoly.search.merging.spill import Spill

_LEAST_MEMORY = 1 << 20
_RECORDS_AT_ONCE = 1 << 15


class MergeStatistics(NamedTuple):
    """What a merging count took."""

    steps: int = 0
    states: int = 0
    peak: int = 0  # bytes, in memory and on disk

    def plus(self, other: MergeStatistics) -> MergeStatistics:
        return MergeStatistics(
            self.steps + other.steps, self.states + other.states, max(self.peak, other.peak)
        )

    def __str__(self) -> str:
        return f", {self.steps:,} steps, {self.states:,} states, at most {self.peak:,} bytes"


class _LazySpill:
    """Most counts never touch the disk, and need not import what that takes."""

    def __init__(self, key_words: int) -> None:
        self._key_words, self._lock = key_words, allocate_lock()
        self.spill: Spill | None = None

    def write(self, shard: int, batches: list[Batch]) -> int:
        with self._lock:
            if self.spill is None:
                from fastpoly.search.merging.spill import Spill

                self.spill = Spill(self._key_words)
        return self.spill.write(shard, batches)

    def records(self, level: int, shard: int) -> int:
        return self.spill.records(level, shard) if self.spill else 0

    def read(self, level: int, shard: int) -> Batch | None:
        return self.spill.read(level, shard) if self.spill else None


class Merger:
    """Counts the paths from the key `origin`, at level 0, by kernels that `expanders` makes.

    States past `memory` bytes go to disk. `done_before` gives the estimated fraction of the work that comes before
    each level, and then 1; by default the levels are taken to be alike.

    As a `Counter` it works on one thread. A job whose counter is a Merger gets threads, executors and binary
    checkpoints from the driver, whatever its `divisible` is.
    """

    def __init__(
        self,
        expanders: Callable[[], Expander],
        memory: int,
        origin: int = 0,
        done_before: Callable[[], Sequence[float]] | None = None,
    ) -> None:
        self._expanders, self._expander = expanders, expanders()
        self._memory, self._origin, self._done_before = max(memory, _LEAST_MEMORY), origin, done_before
        self._saved: tuple[int, Unit] = 0, ()
        self._shares: Sequence[float] = ()
        self.key_words = self._expander.key_words
        self._clear()

    def _clear(self) -> None:
        """Drop every record, the tally and the statistics."""
        self.layers = Layers(self.key_words, self._expander.levels, self._memory)
        self._fresh, self._credit = True, 0
        self._disk = _LazySpill(self.key_words)
        self.workers = [Worker(self.layers, self._expander, self._disk)]

    def add_worker(self) -> Worker:
        """A worker for one more thread. None may be running."""
        self.workers.append(Worker(self.layers, self._expanders(), self._disk))
        return self.workers[-1]

    def add(self, batch: Batch) -> None:
        self._fresh = False
        self.workers[0].add(*batch)

    def credit(self, tally: int) -> None:
        """Add what was counted elsewhere."""
        self._credit += tally

    def batches(self) -> Iterator[Batch]:
        """Every record. Nothing may run until the last has been read."""
        for worker in self.workers:
            yield from worker.batches()
        if self._disk.spill:
            yield from self._disk.spill.batches()

    @property
    def work(self) -> int:
        return sum([worker.work for worker in self.workers])

    @property
    def bytes_held(self) -> int:
        """In memory and on disk."""
        return self.layers.held + self.layers.on_disk

    @property
    def damaged(self) -> bool:
        """Whether an exception struck while records were on the move."""
        return any(worker.damaged for worker in self.workers)

    def statistics(self) -> MergeStatistics:
        return MergeStatistics(self.work, sum([worker.states for worker in self.workers]), self.layers.peak)

    def sharing(self) -> float:
        """About how many paths reach each state that is waiting now."""
        return self.workers[0].sharing()

    def load(self, unit: Unit) -> None:
        if not self._fresh:
            self._clear()
        self._saved = 0, unit
        if not unit:
            limbs, origin = self._expander.limbs, self._origin | 1 << 64 * self.key_words
            self.add((0, limbs, origin.to_bytes(8 * (self.key_words + limbs), "little")))
            return
        layers = self.layers_of(unit)
        self.layers.expect(sum([records.bit_length() for *_, records in layers]) // 8)
        for level, limbs, count, records in layers:
            size = 8 * (self.key_words + limbs)
            if not 0 < limbs < 1 << 16 or count != (records.bit_length() - 1) // (8 * size) + 1:
                raise ValueError("a layer has the wrong length")
            data = records.to_bytes(count * size, "little")
            for start in range(0, len(data), size * _RECORDS_AT_ONCE):
                self.add((level, limbs, data[start : start + size * _RECORDS_AT_ONCE]))

    def layers_of(self, unit: Unit) -> list[tuple[int, int, int, int]]:
        """A unit is the limbs in a weight; then for each layer its level, its length, and its records as one int."""
        if len(unit) % 3 != 1:
            raise ValueError("a layer is incomplete")
        return [(unit[n], unit[0], unit[n + 1], unit[n + 2]) for n in range(1, len(unit), 3)]

    def save(self) -> tuple[int, Unit]:
        """For a counter that wraps this one. If records were lost, it is the latest save that was whole."""
        if not self.damaged:
            batches = list(self.batches())
            unit = [max([limbs for _, limbs, _ in batches], default=1)]
            for level, limbs, data in batches:
                size, padding = 8 * (self.key_words + limbs), bytes(8 * (unit[0] - limbs))
                padded = (
                    padding.join(data[n : n + size] for n in range(0, len(data), size)) if padding else data
                )
                unit += level, len(data) // size, int.from_bytes(padded, "little")
            self._saved = self.tally(), tuple(unit)
        return self._saved

    def run(self, effort: int) -> bool:
        return self.workers[0].run(effort)

    def tally(self) -> int:
        return self.reduced(self._credit + sum([worker.tally() for worker in self.workers]))

    def reduced(self, tally: int) -> int:
        """A sum of tallies, as the kernel means it."""
        return tally % (1 << 64 * self._expander.limbs) if self._expander.wraps else tally

    def split(self) -> None:
        return None

    def left(self) -> float:
        layers = self.layers
        return self.left_at(max(layers.level, 0), max(layers.claimed - 1, 0) / max(layers.n_shards, 1))

    def left_at(self, level: int, part: float) -> float:
        """The fraction of the work that is left when `part` of a level is done."""
        if level >= self.layers.levels:
            return 0.0
        if self._done_before is None:
            return 1 - (level + part) / self.layers.levels
        self._shares = self._shares or self._done_before()
        return 1 - self._shares[level] * (1 - part) - self._shares[level + 1] * part
