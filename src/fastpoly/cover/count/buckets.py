"""Counting by bucket elimination (Dechter): dynamic programming along a tree decomposition of the items.

Each item in turn joins the table in its bucket with that of its options, and is dropped. The result goes to the
bucket of the first item that it may still hold. A table counts partial solutions by the items that they use.

A unit is 0, the number of items done, and for each row of a waiting table its bucket, mask and count. If the
tables have outgrown the memory, it is 1 and then a unit of the fallback job.
"""

from collections import Counter as Multiset
from collections.abc import Generator, Iterator
from typing import NamedTuple

from fastpoly import _log
from fastpoly.cover.count import tuning
from fastpoly.cover.count.jobs import Settled, digest_of, text_of
from fastpoly.cover.kernels.components.joining import CountTable, Join
from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.model import Model
from fastpoly.search import Counter, Job, Summand, Unit

_PYTHON_STEPS = 500  # what setting up a join costs
_MOST_SAVED_ROWS = 1 << 18


class Bucket(NamedTuple):
    bit: int
    """Its item's, in the masks."""
    needed: int
    """The required items that can get no more options once its own are joined."""
    needed_above: int
    """The further ones, once its result is joined with what its parent holds so far."""
    options: list[int]
    """Those of which it is the first item."""
    masks: list[int]
    parent: int
    """The bucket that gets its result. The one past the last gets the counts of whole components."""


class JoinStep(NamedTuple):
    """The arguments of a join, and its result."""

    first: CountTable
    second: CountTable
    dropped: int
    needed: int
    result: CountTable
    bucket: Bucket | None
    """The one whose options `second` holds, if any."""


def binding_items(model: Model) -> list[int] | None:
    """Those that can rule a set of options out. None unless each is used at most once, and has no colour."""
    lows, highs = (memoryview(data).cast("i") for data in model.data[:2])
    if model.data[4].strip(b"\0"):
        return None
    items = []
    for item, (low, high, degree) in enumerate(zip(lows, highs, ordering.degrees(model), strict=True)):
        room = 1 if low < 0 else max(low, min(high, degree))
        if low > 0 or room < degree:
            if room != 1:
                return None
            items.append(item)
    return items


def buckets_of(model: Model, order: bytes) -> list[Bucket]:
    """ValueError unless the order has the binding items, one of them in each option, and no bag is too large."""
    items = memoryview(order).cast("i").tolist()
    if sorted(items) != binding_items(model):
        raise ValueError("the order is another model's")
    lows, _, starts, entries = (memoryview(data).cast("i").tolist() for data in model.data[:4])
    end, position = len(items), {item: place for place, item in enumerate(items)}
    places = [position.get(item, end) for item in entries]
    owned: list[list[int]] = [[] for _ in items]
    for option in range(model.n_options):
        if (first := min(places[starts[option] : starts[option + 1]])) == end:
            raise ValueError("an option is free")
        owned[first].append(option)
    degrees = ordering.degrees(model)
    closing = [degrees[item] if lows[item] > 0 else -1 for item in items] + [-1]
    scopes = [{end: 0} for _ in range(end + 1)]  # by bucket and item: its options that are joined so far
    closed = []
    for place, scope in enumerate(scopes[:end]):
        for option in owned[place]:
            for other in places[starts[option] : starts[option + 1]]:
                scope[other] = scope.get(other, 0) + 1
        scope.pop(place, None)
        above, needed, needed_above = scopes[min(scope)], list[int](), list[int]()
        for other, seen in scope.items():
            above[other] = above.get(other, 0) + seen
            if above[other] == closing[other]:
                (needed if seen == closing[other] else needed_above).append(other)
        closed.append((needed, needed_above))
    bits = [0] * (end + 1)
    for place in reversed(range(end)):  # each gets the lowest bit that the rest of its bag lacks
        taken = sum(map(bits.__getitem__, scopes[place]))
        bits[place] = ~taken & (taken + 1)
    if max(bits) >> 64:
        raise ValueError("a bag is too large")
    held = [bits[place] for place in places]
    return [
        Bucket(
            bit,
            bit * (lows[item] > 0) + sum(map(bits.__getitem__, needed)),
            sum(map(bits.__getitem__, above)),
            own,
            [sum(held[starts[option] : starts[option + 1]]) for option in own],
            min(scope),
        )
        for bit, item, (needed, above), own, scope in zip(bits, items, closed, owned, scopes, strict=False)
    ]


class BucketElimination:
    """A `Counter`, which stops early if it has `overflowed`. If `recording`, it keeps all its `steps`."""

    def __init__(self, buckets: list[Bucket], memory: int, recording: bool = False) -> None:
        self._buckets, self._memory, self._recording = buckets, memory, recording
        self.work, self.overflowed = 0, False
        self.steps: list[JoinStep] = []
        self.load(())

    def load(self, unit: Unit) -> None:
        done, *rows = unit or (0,)
        tables: dict[int, dict[int, int]] = {}
        for place, mask, count in zip(rows[::3], rows[1::3], rows[2::3], strict=True):
            tables.setdefault(place, {})[mask] = count
        if not all(done <= place <= len(self._buckets) for place in (done, *tables)):
            raise ValueError("a table has no bucket")
        self._done, self._waiting = done, {place: CountTable(table) for place, table in tables.items()}
        self._held = sum(table.n_bytes for table in self._waiting.values())
        self._saved, self._joins = unit, self._eliminate()
        self._join: Join | None = None

    def run(self, effort: int) -> bool:
        stop = self.work + effort
        while self.work < stop and not self.overflowed:
            if (join := self._join or next(self._joins, None)) is None:
                return True
            before, self._join = join.work, join
            if join.run(stop - self.work):
                self._join, self.overflowed = None, join.overflowed
                self.work += _PYTHON_STEPS
            self.work += join.work - before
        return self.overflowed

    def tally(self) -> int:
        return self._waiting[len(self._buckets)].get(0) if self._waiting else 1

    def save(self) -> tuple[int, Unit]:
        """Tables too large for a unit give way to the latest that were not."""
        if 0 < sum(map(len, self._waiting.values())) <= _MOST_SAVED_ROWS:
            rows = [(place, *row) for place, table in self._waiting.items() for row in table.items()]
            self._saved = (self._done, *(number for row in rows for number in row))
        return 0, self._saved

    def split(self) -> None:
        return None

    def left(self) -> float:
        return 1 - self._done / (len(self._buckets) + 1)

    def _eliminate(self) -> Iterator[Join]:
        """Yields each join, and goes on once that is finished. The state changes only between two buckets."""
        waiting = self._waiting
        for bucket in self._buckets[self._done :]:
            options = CountTable({0: 1, **Multiset(bucket.masks)})
            table = yield from self._joined(
                waiting.get(self._done) or CountTable({0: 1}), options, bucket.needed, bucket
            )
            if other := waiting.get(bucket.parent):
                smaller, larger = sorted((table, other), key=len)
                table = yield from self._joined(larger, smaller, bucket.needed_above)
            if not table:
                self._done, self._waiting = len(self._buckets), {len(self._buckets): table}
                return
            if not self._recording:
                self._held += table.n_bytes - sum(
                    waiting[place].n_bytes for place in (self._done, bucket.parent) if place in waiting
                )
            waiting.pop(self._done, None)
            waiting[bucket.parent] = table
            self._done += 1

    def _joined(
        self, first: CountTable, second: CountTable, needed: int, bucket: Bucket | None = None
    ) -> Generator[Join, None, CountTable]:
        dropped = bucket.bit if bucket else 0
        yield (join := Join(first, second, dropped, needed, self._memory - self._held))
        if self._recording:
            self.steps.append(JoinStep(first, second, dropped, needed, join.result, bucket))
            self._held += join.result.n_bytes
        return join.result


class BucketJob(NamedTuple):
    model: Model
    order: bytes
    fallback: Job
    """It starts afresh if the tables outgrow the memory."""
    total: int | None = None
    """The count, if a probe has found it."""
    divisible: bool = False

    @property
    def method(self) -> str:
        return f"buckets-1 {text_of(self.order)}: {self.fallback.method}"

    def digest(self) -> bytes:
        return digest_of(self.model)

    def counter(self, memory: int) -> Counter:
        return _WithFallback(self, memory) if self.total is None else Settled(self.total)

    def first_summand(self, unit: Unit) -> Summand:
        """So a fallback that merges keeps its states like any other."""
        if unit[:1] != (1,):
            raise ValueError("buckets merge no states")
        return Summand(self.fallback, 1, unit[1:], (1,), 1.0, [])


class _WithFallback:
    def __init__(self, job: BucketJob, memory: int) -> None:
        self._job, self._memory = job, max(memory, tuning.LEAST_MEMORY)

    def load(self, unit: Unit) -> None:
        self._fell_back = bool(unit and unit[0])
        self._inner: Counter = (
            self._job.fallback.counter(self._memory)
            if self._fell_back
            else BucketElimination(buckets_of(self._job.model, self._job.order), self._memory)
        )
        self._inner.load(unit[1:])

    def run(self, effort: int) -> bool:
        finished = self._inner.run(effort)
        if isinstance(self._inner, BucketElimination) and self._inner.overflowed:
            _log.debug(
                "the tables outgrew the memory, so %s takes over", self._job.fallback.method.split()[0]
            )
            self.load((1,))
            return False
        return finished

    @property
    def work(self) -> int:
        return getattr(self._inner, "work", 0)

    @property
    def bytes_held(self) -> int:
        return getattr(self._inner, "bytes_held", 0)

    def tally(self) -> int:
        return self._inner.tally()

    def save(self) -> tuple[int, Unit]:
        tally, unit = self._inner.save()
        return tally, (int(self._fell_back), *unit)

    def split(self) -> None:
        return None

    def left(self) -> float:
        return self._inner.left()
