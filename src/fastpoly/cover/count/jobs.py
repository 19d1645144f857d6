"""The engines, as jobs for the driver."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from fastpoly.cover.count import tuning
from fastpoly.cover.count.tuning import LEAST_MEMORY
from fastpoly.cover.kernels.backtrack.walks import General, walker
from fastpoly.cover.kernels.scan.counter import ScanCounter, survey
from fastpoly.cover.kernels.scan.merge import MergeCounter
from fastpoly.cover.kernels.scan.stations import Stations, lay_out
from fastpoly.cover.model import Model, pack
from fastpoly.search import Counter, Unit


def digest_of(model: Model) -> bytes:
    import hashlib

    digest = hashlib.sha256(b"%d %d " % (model.n_items, model.n_options))
    for array in model.data:
        digest.update(array)
    return digest.digest()


def text_of(order: bytes) -> str:
    """An order as the name of a method holds it."""
    return " ".join([f"{item:x}" for item in memoryview(order).cast("i")])


def order_of(text: str) -> bytes:
    return pack(int(item, 16) for item in text.split())


class WalkJob(NamedTuple):
    """A count by the bitset or the sparse engine, with a memo."""

    model: Model
    engine: General
    divisible: bool = True

    @property
    def method(self) -> str:
        return f"{self.engine}-1"

    def digest(self) -> bytes:
        return digest_of(self.model)

    def counter(self, memory: int) -> Counter:
        return walker(self.model, self.engine, max(memory, LEAST_MEMORY))


class ScanJob(NamedTuple):
    """A count by the scan engine: by enumeration, or with `merging` of equal states."""

    stations: Stations
    merging: bool

    @property
    def method(self) -> str:
        return f"{'merge-1' if self.merging else 'scan-1'} {text_of(self.stations.order)}"

    @property
    def divisible(self) -> bool:
        return not self.merging

    def digest(self) -> bytes:
        return digest_of(self.stations.model)

    def counter(self, memory: int) -> Counter:
        if self.merging:
            return MergeCounter(self.stations, max(memory, LEAST_MEMORY))
        return ScanCounter(self.stations)


class Settled(NamedTuple):
    """A count that was over before an engine had been chosen. It is its own counter."""

    total: int
    merged: Stations | None = None
    """The scan that counted it, unless that was a walk or a proof."""
    method: str = "settled-1"
    divisible: bool = False

    def digest(self) -> bytes:
        return b""

    def counter(self, memory: int) -> Counter:
        return self

    def load(self, unit: Unit) -> None:
        if unit:
            raise ValueError("a settled count has no parts")

    def run(self, effort: int) -> bool:
        return True

    def tally(self) -> int:
        return self.total

    def save(self) -> tuple[int, Unit]:
        return 0, ()

    def split(self) -> Unit | None:
        return None

    def left(self) -> float:
        return 0.0


class Scan(NamedTuple):
    """A way to scan a model, with the estimated steps of enumerating by it."""

    cost: float
    stations: Stations


def scans(model: Model, orders: Iterable[bytes], poll: Callable[[], object] | None = None) -> Iterator[Scan]:
    """Those of the orders that the scan engine can take, until their tables are too large to keep more beside."""
    seen, held = set(), 0
    for order in orders:
        if order not in seen:
            seen.add(order)
            if stations := lay_out(model, order, poll):
                yield surveyed(stations, tuning.SURVEY_BEAM)
                if (held := held + stations.table_bytes) > tuning.MOST_COMPARED_BYTES:
                    return


def surveyed(stations: Stations, beam: int) -> Scan:
    return Scan(sum(survey(stations, beam)) * (stations.n_chunks + 3) / 10, stations)
