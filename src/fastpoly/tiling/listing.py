"""Listing the tilings of a statement."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from fastpoly.cover.aliases import Cover
from fastpoly.cover.enumerate import covers
from fastpoly.cover.portfolio.context import Context
from fastpoly.search import Job, Plan, SearchControl
from fastpoly.search.control import DEFAULT_MEMORY
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.classes import division, symmetry
from fastpoly.tiling.classes.orbital import representatives
from fastpoly.tiling.decoding import Decoder, cover_of
from fastpoly.tiling.finding import tuning
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.solution import Solution
from fastpoly.tiling.statement import Statement

if TYPE_CHECKING:
    from fastpoly.cover.portfolio.scheduler import Subsolver


def list_tilings(
    statement: Statement, up_to_symmetry: bool, control: SearchControl, seed: int | None = None
) -> Iterator[Solution]:
    numbering = Numbering(statement, control)
    if not why_not(numbering, thorough=False):
        solutions = (_classes if up_to_symmetry else _tilings)(numbering, control, seed)
        for rule in statement.filters:
            solutions = rule._filter(solutions, control, DEFAULT_MEMORY)
        yield from solutions


def has_tiling(numbering: Numbering, control: SearchControl) -> bool:
    return (
        not why_not(numbering, thorough=False) and next(_tilings(numbering, control, None), None) is not None
    )


def _tilings(numbering: Numbering, control: SearchControl, seed: int | None) -> Iterator[Solution]:
    known: list[Cover] = []
    if numbering.area >= tuning.HEAD_START or numbering.is_oversized:
        from fastpoly.tiling.finding import table

        if found := table.head_start(numbering, control, seed):
            if found.solution is None:
                return
            yield table.solution_of(numbering, found.solution)
            known.append(cover_of(numbering, found.solution))
    decoder, rest = Decoder(numbering), covers(context_of(numbering, seed), control, known)
    for cover in islice(rest, 2 - len(known)):
        known.append(cover)
        yield decoder.solution(cover)
    # Only a piece that is used once lets a list gain from symmetry.
    group = symmetry.symmetries(numbering, complete=False) if known[1:] and (1, 1) in numbering.bounds else []
    if not (group or (known[1:] and numbering.statement.board.optional)):
        yield from map(decoder.solution, rest)
        return
    early = list(map(decoder.placements, known))
    for part, selected in _parts(numbering, group, control, seed):
        decoders = [decoder, *decoder.images(symmetry.cosets(group, part.group, control.poll))]
        for cover in selected:
            for image in decoders:
                if (solution := image.solution(cover)).placements not in early:
                    yield solution


def _classes(numbering: Numbering, control: SearchControl, seed: int | None) -> Iterator[Solution]:
    decoder = Decoder(numbering)
    for part, selected in _parts(numbering, symmetry.symmetries(numbering), control, seed):
        within = partial(_covers_within, numbering, control, seed)
        yield from map(decoder.solution, representatives(numbering, part, selected, within))


def _parts(
    numbering: Numbering, group: list[symmetry.Symmetry], control: SearchControl, seed: int | None
) -> Iterator[tuple[division.Part, Iterator[Cover]]]:
    """Each part, and its covers in the options of the whole model."""
    parts = division.divide(numbering, group)
    for done, whole in enumerate(parts):
        with control.part(done / len(parts), (done + 1) / len(parts)):
            if not (part := division.for_listing(numbering, whole)):
                continue
            if part.options is None:
                yield part, covers(context_of(numbering, seed), control)
            else:
                yield part, _covers_within(numbering, control, seed, part.options)


def _covers_within(
    numbering: Numbering, control: SearchControl, seed: int | None, options: list[int]
) -> Iterator[Cover]:
    model, option = numbering.model.select(options, control.poll), options.__getitem__
    context = Context(
        model, numbering.scans(), seed, lambda: numbering.cells, regions=numbering.regions(options)
    )
    return (tuple(map(option, cover)) for cover in covers(context, control))


def context_of(numbering: Numbering, seed: int | None) -> Context:
    def own_methods(context: Context) -> list[Subsolver[Cover]]:
        from fastpoly.tiling.finding import table

        return table.own_methods(numbering, context)

    def plans() -> Sequence[Plan]:
        # Only a piece that is used once divides the count here. The planner finds what else symmetry saves.
        group = symmetry.symmetries(numbering, complete=False) if (1, 1) in numbering.bounds else []
        return [partial(_plan, numbering, part, group) for part in division.divide(numbering, group)]

    def selections() -> list[list[int] | None]:
        group = symmetry.symmetries(numbering, complete=False)
        return [part.options for part in division.divide(numbering, group)]

    def images(cover: Cover) -> Iterator[Cover]:
        return _images(numbering, cover, symmetry.symmetries(numbering, complete=False))

    def points() -> list[Cell]:
        return numbering.cells

    return Context(
        numbering.model,
        numbering.scans(),
        seed,
        points,
        own_methods,
        plans,
        selections,
        images,
        numbering.regions(),
    )


def _plan(
    numbering: Numbering, part: division.Part, group: list[symmetry.Symmetry], method: str
) -> Job | None:
    from fastpoly.cover.count.planner import plan_count

    moves = [member.cells for member in group]
    orders = numbering.scans()
    return plan_count(part.model(numbering), orders() if orders else None, 1, method, None, moves)


def _images(numbering: Numbering, cover: Cover, group: list[symmetry.Symmetry]) -> Iterator[Cover]:
    image = numbering.placements.image
    return (tuple(sorted([image(option, *member) for option in cover])) for member in group)
