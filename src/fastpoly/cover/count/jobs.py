"""The engines, as jobs for the driver, and the orders in which a scan might take a model's items."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from fastpoly._core.walker import Walker
from fastpoly.cover.kernels.backtrack.bitset import BitsetTree
from fastpoly.cover.kernels.backtrack.sparse import SparseTree
from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.kernels.scan.counter import ScanCounter, survey
from fastpoly.cover.kernels.scan.merge import MergeCounter
from fastpoly.cover.kernels.scan.stations import Stations, lay_out
from fastpoly.cover.model import Model, pack
from fastpoly.cover.portfolio import options as constants
from fastpoly.cover.portfolio.options import LEAST_MEMORY
from fastpoly.search import Counter, Unit

General: TypeAlias = Literal["bitset", "sparse"]


def general_engine(model: Model) -> General:
    """Bitset, unless its columns are too large, or reading them costs far more than striking out options."""
    words = model.n_options // 64 + 1
    if (2 * (model.n_items + model.n_colors) + model.max_depth) * words > constants.MOST_BITSET_WORDS:
        return "sparse"
    length, degree = model.n_entries / max(model.n_options, 1), model.n_entries / max(model.n_items, 1)
    if length <= 1 and words > 16:
        return "sparse"
    return "bitset" if model.n_primary * words <= 64 * length * length * degree + 256 else "sparse"


def walker(model: Model, engine: General, memory: int = 0, in_order: bool = False) -> Walker:
    """`in_order` asks that earlier options be tried first, which may cost speed."""
    return Walker(BitsetTree(model, in_order=in_order) if engine == "bitset" else SparseTree(model), memory)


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
                yield surveyed(stations, constants.SURVEY_BEAM)
                if (held := held + stations.table_bytes) > constants.MOST_COMPARED_BYTES:
                    return


def surveyed(stations: Stations, beam: int) -> Scan:
    return Scan(sum(survey(stations, beam)) * (stations.n_chunks + 3) / 10, stations)


def discover_orders(model: Model) -> Iterator[bytes]:
    """Orders worth trying for a model of unknown structure: as given, and as its links or two spreads suggest."""
    if model.n_colors or model.n_entries**2 > constants.MOST_ORDERING_STEPS * model.n_options:
        return
    required, optional = ordering.single_use_items(model)
    pieces = set(ordering.piece_items(model))
    places = [item for item in required if item not in pieces]
    optional = [item for item in optional if item not in pieces]
    choices = [places] if len(optional) <= constants.MOST_OPTIONAL_COUNTERS else []
    if optional:
        choices.append(sorted(places + optional))
    small = model.n_items * max(model.n_items, model.n_entries) <= constants.MOST_ORDERING_STEPS
    for items in choices:
        yield pack(items)
        if small and (linked := ordering.linked_order(model, pack(items))):
            yield linked
        else:
            yield from spreads(model, items)


def spreads(model: Model, items: Iterable[int]) -> Iterator[bytes]:
    """The far end of one spread is a good start for another."""
    yield (first := spread(model, items))
    yield ordering.spread_order(model, memoryview(first).cast("i")[::-1].tobytes())


def spread(model: Model, items: Iterable[int]) -> bytes:
    """The items in an order that spreads from the one with the fewest options: on a board, from a corner."""
    return ordering.spread_order(model, pack(sorted(items, key=ordering.degrees(model).__getitem__)))
