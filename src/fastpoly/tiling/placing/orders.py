"""The orders in which the cells of a board may be scanned. Checkpoints rest on the first one."""

from collections.abc import Callable, Iterator

from fastpoly.cover.model import pack
from fastpoly.shapes import SQUARE, Layout, forms, geometry
from fastpoly.shapes.forms import Form, Motion
from fastpoly.tiling.placing.placements import Placements

_TRANSPOSITION: Motion = 8
_SLACK = 1.5  # an order that is so much wider than the best is still worth a look
_MOST_ORDERS = 6
_MOST_RANKING_STEPS = 1 << 26
_LONGEST_STRETCH = 256  # positions under one placement; a longer one makes the states of a scan heavy


def best_motion(form: Form, dimensions: int, check: Callable[[], object]) -> tuple[Motion, Form]:
    """For a plain board: of the narrow motions, one that starts at the emptier end, with fewest ways to begin."""
    layers, rows, cols = geometry.extents(form)
    is_box = layers * rows * cols == forms.size_of(form)
    if is_box and dimensions == 2:
        return (forms.IDENTITY, form) if rows >= cols else (_TRANSPOSITION, geometry.box(1, cols, rows))
    motions = _narrow_motions(form, dimensions)
    candidates = list(_turned(form, motions[:1] if is_box else motions, check))
    best = max(candidates, key=geometry.lateness) if len(set(candidates)) > 1 else candidates[0]
    return motions[candidates.index(best)], best


def other_orders(form: Form, dimensions: int) -> Iterator[bytes]:
    """For a plain board that has made its best motion."""
    seen = {form}
    for motion in _narrow_motions(form, dimensions, _SLACK):
        if (other := geometry.turned(form, [motion])[0]) not in seen:
            seen.add(other)
            yield geometry.sources(form, motion)


def _turned(form: Form, motions: list[Motion], check: Callable[[], object]) -> Iterator[Form]:
    for motion in motions:
        yield from geometry.turned(form, [motion])
        check()


def _narrow_motions(form: Form, dimensions: int, slack: float = 1) -> list[Motion]:
    """The motions after which the slices across the first axis are thinnest, and then those across the second."""
    fullest = geometry.fullest_slices(form)
    motions = forms.all_motions(dimensions)
    widths = [[fullest[axis] for axis in forms.source_axes(motion)[-dimensions:]] for motion in motions]
    least = min(widths)
    ranked = sorted(zip(widths, motions, strict=True))
    return [
        motion for width, motion in ranked if width == least or (slack > 1 and width[0] <= slack * least[0])
    ]


def ranked_orders(free: Layout, wrap: tuple[int, ...], table: Placements, repeats: bool) -> list[bytes]:
    """For any board, by the placements that it has. Orders that look alike are given once.

    Where pieces repeat, states merge, and narrow fronts matter most. Elsewhere few ways to begin do.
    """
    by_rank: dict[tuple[int, ...], bytes] = {}
    seen = set()
    for order in _candidates(free, wrap):
        if order not in seen:
            seen.add(order)
            stretch, squares, earliness = table.fronts(order)
            costs = (squares, earliness) if repeats else (earliness, squares)
            by_rank.setdefault((stretch > _LONGEST_STRETCH, *costs), order)
            if len(seen) * (table.n_entries + 64 * table.n_cells) > _MOST_RANKING_STEPS:
                break
    ranks = sorted(by_rank)[:_MOST_ORDERS]
    return [by_rank[rank] for rank in ranks if rank[1] <= _SLACK**2 * ranks[0][1]]


def _candidates(free: Layout, wrap: tuple[int, ...]) -> Iterator[bytes]:
    """Reading order, with the axes in each order and direction, and after each motion of the lattice."""
    lattice, form, dimensions = free.lattice, free.form, free.dimensions
    narrow = _narrow_motions(form, dimensions)
    motions = list(dict.fromkeys([*narrow, *forms.all_motions(dimensions)]))
    for motion in motions:
        yield geometry.sources(form, motion)
        if wrap:
            yield _folded(form, motion, dimensions, wrap)
    for motion in () if lattice is SQUARE or wrap else lattice.all_motions(dimensions):
        yield pack(lattice.sources(form, motion))


def _folded(form: Form, motion: Motion, dimensions: int, wrap: tuple[int, ...]) -> bytes:
    """If the first axis of the scan wraps, its slices come from both ends in turn, so that the seam is near."""
    order = geometry.sources(form, motion)
    axis = forms.source_axes(motion)[-dimensions]
    if axis - (3 - dimensions) not in wrap:
        return order
    cells, last = geometry.coordinates(form, 3), geometry.extents(form)[axis] - 1
    place = [min(2 * cell[axis], 2 * (last - cell[axis]) + 1) for cell in cells]
    return pack(sorted(memoryview(order).cast("i"), key=place.__getitem__))
