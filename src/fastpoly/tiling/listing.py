"""Listing the tilings of a statement."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from fastpoly.cover.engines.finding.quest import Quest
from fastpoly.cover.engines.turns import Cover
from fastpoly.cover.planning import constants
from fastpoly.cover.planning.listing import covers
from fastpoly.search import Job, Plan, Watch
from fastpoly.shapes.forms import Cell
from fastpoly.tiling import division, symmetry
from fastpoly.tiling.decoding import Decoder
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.solution import Solution
from fastpoly.tiling.statement import Statement

if TYPE_CHECKING:
    from fastpoly.cover.engines.finding.attempts import Entrant

_EARLY = 64  # solutions that may come from any method, and so need not be the first of their class


def list_tilings(
    statement: Statement, up_to_symmetry: bool, watch: Watch, seed: int | None = None
) -> Iterator[Solution]:
    numbering = Numbering(statement, watch)
    if not why_not(numbering, thorough=False):
        yield from (_classes if up_to_symmetry else _tilings)(numbering, watch, seed)


def has_tiling(numbering: Numbering, watch: Watch) -> bool:
    return not why_not(numbering, thorough=False) and next(_tilings(numbering, watch, None), None) is not None


def _tilings(numbering: Numbering, watch: Watch, seed: int | None) -> Iterator[Solution]:
    known: list[Cover] = []
    if numbering.area >= constants.HEAD_START or numbering.is_oversized:
        from fastpoly.tiling.finding import registry

        if found := registry.head_start(numbering, watch, seed):
            if found.solution is None:
                return
            yield registry.solution_of(numbering, found.solution)
            known.append(registry.cover_of(numbering, found.solution))
    decoder, rest = Decoder(numbering), covers(quest_of(numbering, seed), watch, known)
    for cover in islice(rest, 2 - len(known)):
        known.append(cover)
        yield decoder.solution(cover)
    # Only a piece that is used once lets a list gain from symmetry.
    group = symmetry.symmetries(numbering, complete=False) if known[1:] and (1, 1) in numbering.bounds else []
    if not group:
        yield from map(decoder.solution, rest)
        return
    early = list(map(decoder.placements, known))
    for part, selected in _parts(numbering, group, watch, seed):
        decoders = [decoder, *decoder.images(symmetry.cosets(group, part.group))]
        for cover in selected:
            for image in decoders:
                if (solution := image.solution(cover)).placements not in early:
                    yield solution


def _classes(numbering: Numbering, watch: Watch, seed: int | None) -> Iterator[Solution]:
    decoder = Decoder(numbering)
    for part, selected in _parts(numbering, symmetry.symmetries(numbering), watch, seed):
        early: set[Cover] = set()
        for cover in islice(selected, _EARLY):
            if (first := min([cover, *_images(numbering, cover, part.group)])) not in early:
                early.add(first)
                yield decoder.solution(first)
        for cover in selected:
            if symmetry.is_first_of_class(numbering, cover, part.group) and cover not in early:
                yield decoder.solution(cover)


def _parts(
    numbering: Numbering, group: list[symmetry.Symmetry], watch: Watch, seed: int | None
) -> Iterator[tuple[division.Part, Iterator[Cover]]]:
    """Each part, and its covers in the options of the whole model."""
    parts = division.divide(numbering, group)
    for done, part in enumerate(parts):
        with watch.part(done / len(parts), (done + 1) / len(parts)):
            if part.options is None:
                yield part, covers(quest_of(numbering, seed), watch)
            else:
                quest = Quest(part.model(numbering), numbering.orders, seed, lambda: numbering.cells)
                option = part.options.__getitem__
                yield part, (tuple(map(option, cover)) for cover in covers(quest, watch))


def quest_of(numbering: Numbering, seed: int | None) -> Quest:
    def specialists(quest: Quest) -> list[Entrant[Cover]]:
        from fastpoly.tiling.finding import registry

        return registry.specialists(numbering, quest)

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

    return Quest(numbering.model, numbering.orders, seed, points, specialists, plans, selections, images)


def _plan(
    numbering: Numbering, part: division.Part, group: list[symmetry.Symmetry], method: str
) -> Job | None:
    from fastpoly.cover.planning.counting import plan_count

    moves = [member.cells for member in group]
    return plan_count(part.model(numbering), numbering.orders(), 1, method, None, moves)


def _images(numbering: Numbering, cover: Cover, group: list[symmetry.Symmetry]) -> Iterator[Cover]:
    image = numbering.placements.image
    return (tuple(sorted([image(option, *member) for option in cover])) for member in group)
