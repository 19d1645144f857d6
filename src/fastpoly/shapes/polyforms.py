"""Listing and counting the polyforms of any lattice.

Fixed polyforms are the lattice's connected sets. Free and one-sided ones are counted by Burnside's lemma, from
the fixed polyforms that each symmetry leaves unchanged; there are far fewer of those.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from fastpoly import search
from fastpoly._checks import flag, whole, within_limit
from fastpoly._core.walker import Walker
from fastpoly._public import documented
from fastpoly.search import Counter, ProgressCallback, SearchControl
from fastpoly.shapes import symmetric
from fastpoly.shapes.enumeration import MAX_SIZE, Kind, checked_kind, count_polyominoes, polyominoes
from fastpoly.shapes.forms import IDENTITY, Motion
from fastpoly.shapes.lattice import SQUARE, STACKED, AffineMap, Lattice, lattice_named
from fastpoly.shapes.redelmeier import Animals
from fastpoly.shapes.shape import Shape, shape_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_SOLID_SIZE = 20


@documented
def polyforms(
    n: int,
    lattice: str = "square",
    kind: Kind = "free",
    *,
    holes: bool = True,
    timeout: float | None = None,
    workers: int = 1,
    progress: ProgressCallback | None = None,
) -> Iterator[Shape]:
    """The connected shapes of `n` cells on a lattice, found as they are asked for.

    Parameters
    ----------
    n : int
        The number of cells: up to 64 in the plane, and 20 in space.
    lattice : str, default "square"
        "square", "hex", "triangle", "cubic", "hex-prism", "triangle-prism" or "ball".
    kind : {"free", "one-sided", "fixed"}, default "free"
        Which shapes count as one: those that a rotation or a reflection makes equal, those that a rotation
        does, or only those that a shift does.
    holes : bool, default True
        False leaves out the shapes that enclose an empty cell.

    Returns
    -------
    iterator of Shape

    Raises
    ------
    InputError
        If an argument is not of these forms.
    LimitError
        If there are too many cells.

    Examples
    --------
    >>> list(polyforms(2, "triangle"))
    [Shape('^v', lattice='triangle')]
    """
    family = _Family.of(n, lattice, kind, holes)
    if family.is_polyominoes:
        return polyominoes(n, kind, timeout=timeout, workers=workers, progress=progress)
    control = SearchControl(timeout, workers, progress)
    return search.lazily(_list(family, control), None, control)


@documented
def count_polyforms(
    n: int,
    lattice: str = "square",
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
    """The number of shapes that `polyforms` gives.

    Parameters
    ----------
    n : int
        The number of cells: up to 64 in the plane, and 20 in space.
    lattice : str, default "square"
        "square", "hex", "triangle", "cubic", "hex-prism", "triangle-prism" or "ball".
    kind : {"free", "one-sided", "fixed"}, default "free"
        Which shapes count as one: those that a rotation or a reflection makes equal, those that a rotation
        does, or only those that a shift does.
    holes : bool, default True
        False leaves out the shapes that enclose an empty cell.

    Returns
    -------
    int

    Raises
    ------
    InputError
        If an argument is not of these forms, or the checkpoint is damaged or another count's.
    LimitError
        If there are too many cells.

    Examples
    --------
    >>> [count_polyforms(5, "cubic", kind) for kind in ("free", "one-sided", "fixed")]
    [23, 29, 534]
    """
    family = _Family.of(n, lattice, kind, holes)
    if family.is_polyominoes:
        return count_polyominoes(
            n,
            kind,
            timeout=timeout,
            workers=workers,
            progress=progress,
            executor=executor,
            checkpoint=checkpoint,
            memory=memory,
        )
    control = SearchControl(timeout, workers, progress)
    terms = symmetric.symmetries(family.lattice, family.dimensions, family.motions)
    question = f"polyforms {family.size} {family.lattice.name} {family.dimensions} {kind} {family.holes}"
    counts = search.count(
        [_PolyformJob(family, symmetry) for symmetry, _ in terms],
        control,
        problem=question.encode,
        executor=executor,
        checkpoint=checkpoint,
        memory=memory,
        weights=[2.0**family.size, *[8.0] * (len(terms) - 1)],
    )
    return sum(times * count for (_, times), count in zip(terms, counts, strict=True)) // len(family.motions)


class _Family(NamedTuple):
    """The polyforms that were asked for."""

    size: int
    lattice: Lattice
    dimensions: int
    motions: tuple[Motion, ...]
    holes: bool

    @classmethod
    def of(cls, n: int, name: str, kind: str, holes: bool) -> _Family:
        lattice, size = lattice_named(name), whole(n, "the number of cells", 1)
        dimensions = 3 if lattice.is_solid or name in STACKED else 2
        limit = MAX_SIZE if dimensions == 2 else MAX_SOLID_SIZE
        within_limit(size, limit, f"cells in an enumerated {dimensions}-D polyform")
        motions = lattice.motions(dimensions, checked_kind(kind) == "free", kind != "fixed")
        return cls(size, lattice, dimensions, motions, flag(holes, "holes"))

    @property
    def is_polyominoes(self) -> bool:
        """These have methods of their own."""
        return self.lattice is SQUARE and self.dimensions == 2 and self.holes

    def graph(self, symmetry: AffineMap) -> symmetric.Graph:
        return symmetric.OrbitGraph(self.lattice, self.dimensions, symmetry, self.size).graph()

    def animals(self, graph: symmetric.Graph, moves: Sequence[AffineMap] = ()) -> Animals:
        steps = symmetric.steps_of(self.lattice, self.dimensions)
        return Animals(graph.vertices, graph.roots, self.size, steps, graph.connected, self.holes, moves)


class _PolyformJob(NamedTuple):
    """Counts the fixed polyforms that a symmetry leaves unchanged."""

    family: _Family
    symmetry: AffineMap
    method: str = "polyforms-1"
    divisible: bool = True

    def counter(self, memory: int) -> Counter:
        return Walker(self.family.animals(self.family.graph(self.symmetry)))

    def digest(self) -> bytes:
        return repr(tuple(self.family.graph(self.symmetry))).encode()


def _list(family: _Family, control: SearchControl) -> Iterator[Shape]:
    lattice = family.lattice
    graph = family.graph(lattice.moves[IDENTITY])
    cells = [symmetric.cell_of(key) for _, [key] in graph.vertices]
    animals = family.animals(graph, [lattice.moves[motion] for motion in family.motions])
    for chosen in search.find(Walker(animals), control):
        yield shape_of(lattice.form_of([cells[index] for index in chosen])[0], lattice)
