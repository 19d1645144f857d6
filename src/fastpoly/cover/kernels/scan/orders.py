"""The orders in which a scan might take the items of a model that has no geometry."""

from collections.abc import Iterable, Iterator

from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.model import Model, pack

MOST_ORDERING_STEPS = 30_000_000  # a model that would take longer to order is not scanned
MOST_OPTIONAL_COUNTERS = 192  # more optional items than this must lie in the window


def discover_orders(model: Model) -> Iterator[bytes]:
    """Orders worth trying for a model of unknown structure: as given, and as its links or two spreads suggest."""
    if model.n_colors or model.n_entries**2 > MOST_ORDERING_STEPS * model.n_options:
        return
    required, optional = ordering.single_use_items(model)
    pieces = set(ordering.piece_items(model))
    places = [item for item in required if item not in pieces]
    optional = [item for item in optional if item not in pieces]
    choices = [places] if len(optional) <= MOST_OPTIONAL_COUNTERS else []
    if optional:
        choices.append(sorted(places + optional))
    small = model.n_items * max(model.n_items, model.n_entries) <= MOST_ORDERING_STEPS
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


def spread_options(model: Model) -> tuple[Model, list[int]]:
    """The model with its items in an order that spreads from a corner, and its options by their first items."""
    model, spans = ordering.renumbered(model, spread(model, range(model.n_items)))
    return model, sorted(range(model.n_options), key=spans.__getitem__)
