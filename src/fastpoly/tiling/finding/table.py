"""The attempts at one tiling that need the geometry. The others are those of any exact cover."""

import math
from collections.abc import Iterable
from functools import partial

from fastpoly.cover.kernels.backtrack.turns import Cover
from fastpoly.cover.kernels.backtrack.walks import dive
from fastpoly.cover.portfolio import options as constants
from fastpoly.cover.portfolio import table as registry
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.scheduler import race
from fastpoly.cover.steps import Entrant, Found, Steps, interleave, translated
from fastpoly.errors import InputError
from fastpoly.search import SearchControl
from fastpoly.tiling.checking import check_tiling
from fastpoly.tiling.decoding import Decoder
from fastpoly.tiling.finding import blocks, bricks, symmetric
from fastpoly.tiling.finding.packing import packing_of
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.statement import Statement


def without_model(
    numbering: Numbering, seed: int | None, nested: bool = False
) -> list[Entrant[list[Placement]]]:
    """Those that need no list of placements. They leave out the pieces that are placed already."""
    entrants: list[Entrant[list[Placement]]] = []
    if bricks.suits(numbering):
        entrants.append(
            Entrant("the narrowest valley", bricks.fill_valleys(numbering, seed), constants.VALLEY_SHARE)
        )
    if not nested and (packing := packing_of(numbering)):
        delay = packing.entries * constants.PACKING_STEPS / constants.PACKING_SHARE
        entrants.append(Entrant("sums of sides", packing.search(seed), constants.PACKING_SHARE, delay))
    if not nested and blocks.suits(numbering):
        attempt = blocks.Blocks(numbering, partial(_tile_part, seed), seed).search()
        gain = min((numbering.area / constants.BLOCKS_AREA) ** 1.5, constants.MOST_BLOCKS_GAIN)
        entrants.append(Entrant("blocks", attempt, constants.BLOCKS_SHARE * gain))
    return entrants


def head_start(
    numbering: Numbering, control: SearchControl, seed: int | None
) -> Found[list[Placement]] | None:
    """On a large board they get as many steps as the model would take, or all if it is past its limit."""
    if seed is not None and not numbering.is_oversized:
        return None
    is_only_hope = numbering.is_oversized and (bricks.suits(numbering) or packing_of(numbering))
    most = math.inf if is_only_hope else constants.HEAD_START_STEPS * numbering.area
    return race(without_model(numbering, seed), control, most)


def solution_of(numbering: Numbering, placements: list[Placement]) -> Solution:
    try:
        return Solution(
            numbering.statement.board, check_tiling(numbering.statement, placements, numbering.control)
        )
    except InputError as error:
        raise AssertionError(
            f"a search gave pieces that are no tiling ({error}); please report this input"
        ) from None


def specialists(numbering: Numbering, context: Context, nested: bool = False) -> list[Entrant[Cover]]:
    entrants = translated(without_model(numbering, context.seed, nested), partial(cover_of, numbering))
    if symmetric.suits(numbering):
        delay = symmetric.cost(numbering)
        entrants.append(Entrant("a symmetric tiling", symmetric.symmetric(numbering, context.seed), 1, delay))
    return entrants


def cover_of(numbering: Numbering, placements: Iterable[Placement]) -> Cover:
    """The options of these placements, and of the cells that they leave empty."""
    number = {cell: index for index, cell in enumerate(numbering.cells)}
    kind_of, empty = numbering.statement.kind_numbers(), len(numbering.statement.kinds)
    parts = [(kind_of[piece], list(map(number.pop, cells))) for piece, cells in placements]
    parts += [(empty, [cell]) for cell in number.values()]
    options = [numbering.placements.find(kind, cells) for kind, cells in parts]
    return tuple(sorted(option for option in options if option is not None))


def _tile_part(seed: int | None, statement: Statement, most: float) -> Steps[Found[list[Placement]] | None]:
    """A block, or what blocks leave of a board."""
    numbering = Numbering(statement)
    yield constants.NUMBERING_STEPS
    if not statement.kinds or why_not(numbering, thorough=False):
        return Found(None)
    if numbering.is_oversized:
        return (yield from interleave(without_model(numbering, seed, nested=True), most))
    model = numbering.model
    yield constants.NUMBERING_STEPS + 10 * model.n_entries
    if (found := (yield from dive(model))) is None:
        own = partial(specialists, numbering, nested=True)
        context = Context(
            model,
            numbering.orders,
            seed,
            lambda: numbering.cells,
            own,
            memory=constants.SIDE_MEMORY,
            is_lean=numbering.area < constants.LEAN_AREA,
        )
        found = yield from interleave(registry.entrants(context), most)
    if found is None:
        return None
    return Found(None if found.solution is None else list(Decoder(numbering).placements(found.solution)))
