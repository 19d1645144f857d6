"""Listing and counting polyominoes.

Fixed polyominoes are the connected sets of the grid, and a transfer matrix counts them. Free and one-sided ones
are counted by Burnside's lemma, from the fixed polyominoes that each symmetry leaves unchanged; there are few
enough of those to enumerate.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from fastpoly import _log, search
from fastpoly._checks import flag, show, whole, within_limit
from fastpoly._core.walker import Walker
from fastpoly._public import documented
from fastpoly.errors import InputError
from fastpoly.search import Counter, Job, ProgressCallback, SearchControl
from fastpoly.shapes import forms
from fastpoly.shapes.forms import AXIS_BITS, Cell
from fastpoly.shapes.lattice import SQUARE
from fastpoly.shapes.redelmeier import Animals
from fastpoly.shapes.shape import Shape, shape_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_SIZE = 64
_CUT = "widths-1"  # the first cut has one job for each symmetry, the identity included
_LEAST_TRANSFER_SIZE = 12  # smaller polyominoes are enumerated in less time than it takes to set up

Kind: TypeAlias = Literal["free", "one-sided", "fixed"]
Orbit: TypeAlias = tuple[Cell, ...]

_STEPS = [[(0, -1, 0), (0, 0, -1), (0, 1, 0), (0, 0, 1)]]
_MOTIONS = {"free": forms.PLANE_MOTIONS, "one-sided": forms.PLANE_ROTATIONS, "fixed": (forms.IDENTITY,)}


class _GridSymmetry(NamedTuple):
    """A motion of the grid. Up to translation, each polyomino that it keeps has a first cell on the `spine`."""

    move: Callable[[int, int], Cell]
    spine: Callable[[int], Cell]
    slides: bool  # the motion commutes with sliding along the spine, so that first cell can be spine(0)


_SYMMETRIES = {
    "mirror through cells": _GridSymmetry(lambda y, x: (y, -x), lambda t: (t, 0), slides=True),
    "mirror between cells": _GridSymmetry(lambda y, x: (y, -1 - x), lambda t: (t, 0), slides=True),
    "diagonal mirror": _GridSymmetry(lambda y, x: (x, y), lambda t: (t, t), slides=True),
    "half turn about a cell": _GridSymmetry(lambda y, x: (-y, -x), lambda t: (0, t), slides=False),
    "half turn about an edge": _GridSymmetry(lambda y, x: (-y, -1 - x), lambda t: (0, t), slides=False),
    "half turn about a corner": _GridSymmetry(lambda y, x: (-1 - y, -1 - x), lambda t: (0, t), slides=False),
    "quarter turn about a cell": _GridSymmetry(lambda y, x: (x, -y), lambda t: (0, t), slides=False),
    "quarter turn about a corner": _GridSymmetry(lambda y, x: (x, -1 - y), lambda t: (0, t), slides=False),
}
_IDENTITY = "identity"
# How many motions of the group each symmetry stands for.
_ROTATIONS = {
    _IDENTITY: 1,
    "half turn about a cell": 1,
    "half turn about an edge": 2,
    "half turn about a corner": 1,
    "quarter turn about a cell": 2,
    "quarter turn about a corner": 2,
}
_MIRRORS = {"mirror through cells": 2, "mirror between cells": 2, "diagonal mirror": 2}
_TERMS = {"free": _ROTATIONS | _MIRRORS, "one-sided": _ROTATIONS, "fixed": {_IDENTITY: 1}}


@documented
def polyominoes(
    n: int | None = None,
    kind: Kind = "free",
    *,
    within: tuple[int, int] | None = None,
    holes: bool = True,
    timeout: float | None = None,
    workers: int = 1,
    progress: ProgressCallback | None = None,
) -> Iterator[Shape]:
    """The polyominoes of `n` cells, found as they are asked for.

    Parameters
    ----------
    n : int, optional
        The number of cells, up to 64. If only `within` is given, every size is listed, smallest first.
    kind : {"free", "one-sided", "fixed"}, default "free"
        Which shapes count as one: those that a rotation or a reflection makes equal, those that a rotation
        does, or only those that a shift does.
    within : (int, int), optional
        Rows and columns. Only the shapes that fit this box are listed, each lying so that it does.
    holes : bool, default True
        False leaves out the shapes that enclose an empty cell.

    Returns
    -------
    iterator of Shape

    Raises
    ------
    InputError
        If an argument is not of these forms, or both `n` and `within` are missing.
    LimitError
        If there are more than 64 cells.

    Examples
    --------
    >>> [shape.name for shape in polyominoes(3)]
    ['I3', 'V3']
    >>> len(list(polyominoes(7, holes=False)))
    107
    """
    control = SearchControl(timeout, workers, progress)
    motions = _MOTIONS[checked_kind(kind)]
    if within is not None and not (isinstance(within, tuple | list) and len(within) == 2):
        raise InputError(f"within must be (rows, cols), not {show(within)}")
    rows, cols = (whole(side, "a side of `within`", 1) for side in within) if within else (0, 0)
    if n is None and within is None:
        raise InputError("polyominoes needs a number of cells, or within=(rows, cols)")
    largest = _checked_size(rows * cols if n is None else n)
    sizes = range(1 if n is None else largest, largest + 1)
    box = min(rows, largest), min(cols, largest)
    return search.lazily(_list(sizes, motions, box, flag(holes, "holes"), control), None, control)


@documented
def count_polyominoes(
    n: int,
    kind: Kind = "free",
    *,
    holes: bool = True,
    timeout: float | None = None,
    workers: int = 1,
    progress: ProgressCallback | None = None,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    memory: int | None = None,
) -> int:
    """The number of polyominoes of `n` cells.

    Parameters
    ----------
    n : int
        The number of cells, up to 64.
    kind : {"free", "one-sided", "fixed"}, default "free"
        Which shapes count as one: those that a rotation or a reflection makes equal, those that a rotation
        does, or only those that a shift does.
    holes : bool, default True
        False leaves out the shapes that enclose an empty cell. The count then visits each shape, and is far slower.

    Returns
    -------
    int

    Raises
    ------
    InputError
        If an argument is not of these forms, or the checkpoint is damaged or another count's.
    LimitError
        If there are more than 64 cells.

    Examples
    --------
    >>> [count_polyominoes(5, kind) for kind in ("free", "one-sided", "fixed")]
    [12, 18, 63]
    """
    control = SearchControl(timeout, workers, progress)
    size, group = _checked_size(n), _TERMS[checked_kind(kind)]
    holes = flag(holes, "holes")
    if (cut := search.saved_cut(checkpoint)) != search.FIRST_CUT:
        cut = _CUT if holes and size >= _LEAST_TRANSFER_SIZE else search.FIRST_CUT
    _log.debug("counting polyominoes by %s", "transfer matrix" if cut == _CUT else "enumeration")
    terms = list(_terms(size, group, holes, by_transfer=cut == _CUT))
    counts = search.count(
        [term.job for term in terms],
        control,
        problem=lambda: f"polyominoes {size} {kind}{'' if holes else ' without holes'}".encode(),
        executor=executor,
        checkpoint=checkpoint,
        memory=memory,
        weights=[term.cost for term in terms],
        cut=cut,
    )
    return sum(term.times * count for term, count in zip(terms, counts, strict=True)) // len(_MOTIONS[kind])


class _Term(NamedTuple):
    job: Job
    times: int
    cost: float


def _terms(size: int, group: dict[str, int], holes: bool, by_transfer: bool) -> Iterator[_Term]:
    for symmetry, times in group.items():
        if not by_transfer:
            yield _Term(
                _RedelmeierJob(size, symmetry, holes), times, 2.0**size if symmetry == _IDENTITY else 8.0
            )
        elif symmetry == _IDENTITY:
            from fastpoly.shapes.transfer.jobs import StripJob

            strips = [StripJob(size, width) for width in range(1, (size + 3) // 2)]
            yield from (_Term(strip, times, strip.cost()) for strip in strips)
        elif symmetry.startswith("quarter"):
            yield _Term(_RedelmeierJob(size, symmetry), times, 2.0 ** (size / 2))
        else:
            yield _Term(_HalvesJob(size, symmetry), times, 2.0**size)


class _HalvesJob(NamedTuple):
    """Counts the fixed polyominoes that a mirror or a half turn leaves unchanged."""

    size: int
    symmetry: str
    method: str = "halves-1"
    divisible: bool = True

    def counter(self, memory: int) -> Counter:
        from fastpoly.shapes.transfer.halves import Halves

        move, spine, slides = _SYMMETRIES[self.symmetry]
        roots = [spine(t) for t in range(1 if slides else self.size // 2 + 1)]
        barred = [spine(-1 - t) for t in range(self.size if slides else 0)]
        return Walker(Halves(self.size, move, roots, barred, is_turn=not slides))

    def digest(self) -> bytes:
        from fastpoly.search.digests import subtree_counts

        return repr((self.size, subtree_counts(self._replace(size=18).counter(0), 3))).encode()


class _RedelmeierJob(NamedTuple):
    """Counts the fixed polyominoes that any symmetry leaves unchanged, by visiting each one."""

    size: int
    symmetry: str
    holes: bool = True
    method: str = "redelmeier-1"
    divisible: bool = True

    def counter(self, memory: int) -> Counter:
        graph, n_roots, connected = self._search_graph()
        return Walker(Animals(graph, range(n_roots), self.size, _STEPS, connected, self.holes))

    def digest(self) -> bytes:
        return repr(self._search_graph()).encode()

    def _search_graph(self) -> tuple[list[tuple[list[int], list[int]]], int, int | None]:
        if self.symmetry == _IDENTITY:
            return _graph([(cell,) for cell in _half_plane(self.size)]), 1, None
        symmetry = _SYMMETRIES[self.symmetry]
        orbits, n_roots = _orbits(symmetry, self.size)
        # Orbits round a centre can be connected while their cells are not.
        return _graph(orbits), n_roots, None if symmetry.slides else 0


def checked_kind(kind: str) -> str:
    if not isinstance(kind, str) or kind not in _MOTIONS:
        raise InputError(f"kind must be 'free', 'one-sided' or 'fixed', not {show(kind)}")
    return kind


def _checked_size(n: int) -> int:
    size = whole(n, "the number of cells", 1)
    within_limit(size, MAX_SIZE, "cells in an enumerated polyomino")
    return size


def _list(
    sizes: range, motions: tuple[int, ...], within: tuple[int, int], holes: bool, control: SearchControl
) -> Iterator[Shape]:
    rows, cols = within
    cells: list[Cell] = list(product(range(rows), range(cols))) if rows else _half_plane(sizes[-1])
    graph = _graph([(cell,) for cell in cells], shift=(0, 0 if rows else MAX_SIZE))
    moves = [SQUARE.moves[motion] for motion in motions]
    for done, size in enumerate(sizes):
        with control.part(done / len(sizes), (done + 1) / len(sizes)):
            for chosen in search.find(
                Walker(Animals(graph, range(cols or 1), size, _STEPS, None, holes, moves=moves, box=within)),
                control,
            ):
                yield shape_of(forms.form_of([cells[index] for index in chosen])[0])


def _half_plane(size: int) -> list[Cell]:
    """The cells that a polyomino can reach if its first in reading order is (0, 0), which is listed first."""
    return [(y, x) for y in range(size) for x in range(y + 1 - size if y else 0, size - y)]


def _orbits(symmetry: _GridSymmetry, size: int) -> tuple[list[Orbit], int]:
    """The orbits of cells that a polyomino can reach, and how many of the first of them it may start from."""

    def orbit(cell: Cell) -> Orbit:
        cells = [cell]
        while (cell := symmetry.move(*cell)) != cells[0]:
            cells.append(cell)
        return tuple(sorted(cells))

    reach = size if symmetry.slides else size // 2 + 1
    spine = [orbit(symmetry.spine(t)) for t in range(-reach, reach + 1)]
    roots = [spine[reach]] if symmetry.slides else list(dict.fromkeys(spine))
    barred = set(spine[:reach]) if symmetry.slides else set()
    near = (
        orbit((y, x)) for y in range(-reach, reach + 1) for x in range(abs(y) - reach, reach + 1 - abs(y))
    )
    return [member for member in dict.fromkeys([*roots, *near]) if member not in barred], len(roots)


def _graph(
    orbits: list[Orbit], shift: Cell = (2 * MAX_SIZE, 2 * MAX_SIZE)
) -> list[tuple[list[int], list[int]]]:
    """The neighbours of each orbit, and the keys of its cells once `shift` has made them positive."""
    number = {cell: index for index, orbit in enumerate(orbits) for cell in orbit}
    graph = []
    for index, orbit in enumerate(orbits):
        y, x = orbit[0]
        around = (number.get(cell, index) for cell in ((y - 1, x), (y, x - 1), (y + 1, x), (y, x + 1)))
        keys = [(y + shift[0]) << AXIS_BITS | (x + shift[1]) for y, x in orbit]
        graph.append(([other for other in dict.fromkeys(around) if other != index], keys))
    return graph
