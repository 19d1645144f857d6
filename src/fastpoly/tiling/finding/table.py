"""The rows that a tiling adds to the table of methods, since they need its geometry."""

import math
from functools import partial
from typing import NamedTuple, TypeAlias

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.backtrack.walks import dive
from fastpoly.cover.portfolio import table
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.method import Method, start, translated
from fastpoly.cover.portfolio.scheduler import Scheduler, Subsolver
from fastpoly.cover.portfolio.table import FIND
from fastpoly.cover.steps import Found, Steps
from fastpoly.errors import InputError
from fastpoly.search import SearchControl
from fastpoly.search.control import DEFAULT_MEMORY
from fastpoly.tiling.checking import check_tiling
from fastpoly.tiling.decoding import Decoder, cover_of
from fastpoly.tiling.finding import blocks, bricks, symmetric, tuning
from fastpoly.tiling.finding.frames import runs_per_row
from fastpoly.tiling.finding.packing import packing_of
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.statement import Statement

Tiled: TypeAlias = Found[list[Placement]] | None
"""A tiling here leaves out the pieces that are placed already."""


class Geometry(NamedTuple):
    """The context of these rows."""

    numbering: Numbering
    seed: int | None
    memory: int = DEFAULT_MEMORY // 5
    has_model: bool = False
    """Whether the placements have been listed."""
    is_block: bool = False


def _blocks(geometry: Geometry) -> Steps[Tiled]:
    return blocks.Blocks(geometry.numbering, partial(_tile_part, geometry), geometry.seed).search()


def _blocks_share(geometry: Geometry) -> float:
    """It grows with the board, and falls with the holes that cut each row, between which no block may fit."""
    numbering = geometry.numbering
    size = numbering.area / 2_500
    return 6 * min(size * math.sqrt(size), 2) / max(runs_per_row(numbering.form) - 1, 1) ** 2


def _normal_patterns(geometry: Geometry) -> Steps[Tiled]:
    packing = packing_of(geometry.numbering)
    assert packing
    yield packing.entries * tuning.PACKING_STEPS
    return (yield from packing.search(geometry.seed, geometry.memory))


# fmt: off
TABLE: tuple[Method[Geometry], ...] = (
    Method("narrowest valley", FIND, lambda g: bricks.fill_valleys(g.numbering, g.seed), 8,
           lambda g: bricks.suits(g.numbering)),
    Method("normal patterns", FIND, _normal_patterns, 12, lambda g: not g.is_block and packing_of(g.numbering)),
    Method("blocks", FIND, _blocks, _blocks_share, lambda g: not g.is_block and blocks.suits(g.numbering)),
    Method("symmetric tiling", FIND, lambda g: symmetric.symmetric(g.numbering, g.seed, g.memory), 2.4,
           lambda g: g.has_model and symmetric.suits(g.numbering), delay=lambda g: symmetric.cost(g.numbering)),
)
# fmt: on


def own_methods(numbering: Numbering, context: Context, is_block: bool = False) -> list[Subsolver[Cover]]:
    """The rows that apply, to run beside those of the tiling's model. None of them knows rules."""
    if numbering.statement.rules:
        return []
    geometry = Geometry(numbering.untimed(), context.seed, context.memory // 5, True, is_block)
    return translated(start(TABLE, FIND, geometry), partial(cover_of, geometry.numbering))


def head_start(numbering: Numbering, control: SearchControl, seed: int | None) -> Tiled:
    """On a large board the rows that need no model get as many steps as it would take, or all if it is too large."""
    if numbering.statement.rules or (seed is not None and not numbering.is_oversized):
        return None
    is_only_hope = numbering.is_oversized and (bricks.suits(numbering) or packing_of(numbering))
    most = math.inf if is_only_hope else tuning.HEAD_START_STEPS * numbering.area + 4 * numbering.placed_cells
    return Scheduler(start(TABLE, FIND, Geometry(numbering.untimed(), seed)), most).run(control)


def solution_of(numbering: Numbering, placements: list[Placement]) -> Solution:
    try:
        checked = check_tiling(numbering.statement, placements, numbering.control)
        return Solution(numbering.statement.board, checked, numbering.statement.origin())
    except InputError as error:
        raise AssertionError(
            f"a search gave pieces that are no tiling ({error}); please report this input"
        ) from None


def _tile_part(whole: Geometry, statement: Statement, most: float) -> Steps[Tiled]:
    """A block, or what blocks leave of a board."""
    numbering = Numbering(statement)
    yield tuning.NUMBERING_STEPS
    if not statement.kinds or why_not(numbering, thorough=False):
        return Found(None)
    if numbering.is_oversized:
        geometry = Geometry(numbering, whole.seed, whole.memory, is_block=True)
        return (yield from Scheduler(start(TABLE, FIND, geometry)).turns(most))
    model = numbering.model
    yield tuning.NUMBERING_STEPS + 10 * model.n_entries
    if (found := (yield from dive(model))) is None:
        context = Context(
            model,
            numbering.orders,
            whole.seed,
            lambda: numbering.cells,
            partial(own_methods, numbering, is_block=True),
            memory=whole.memory,
            is_lean=numbering.area < tuning.LEAN_AREA,
        )
        found = yield from table.find(context, most)
    if found is None:
        return None
    return Found(None if found.solution is None else list(Decoder(numbering).placements(found.solution)))
