"""Looking for a symmetric tiling first: half of the board, or a quarter, is a far smaller search."""

from fastpoly.cover.kernels.backtrack.turns import Cover
from fastpoly.cover.portfolio import options as constants
from fastpoly.cover.portfolio import table as registry
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.steps import Attempt, Entrant, Found, interleave
from fastpoly.search import SearchControl
from fastpoly.tiling import division, symmetry
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.symmetry import Symmetry


def cost(numbering: Numbering) -> float:
    return constants.QUOTIENT_STEPS * numbering.model.n_options


def suits(numbering: Numbering) -> bool:
    """A piece that is used once would have to be its own image."""
    return numbering.bounds.count((1, 1)) <= 2 and cost(numbering) < constants.LONGEST_QUOTIENT


def symmetric(numbering: Numbering, seed: int | None) -> Attempt[Cover]:
    """A mirror cuts the board into two halves that are tiled apart, as blocks are, so only rotations are tried."""
    group = symmetry.symmetries(numbering, complete=False)
    members = sorted((member for member, _ in symmetry.conjugacy_classes(group)), key=_fixed_cells)
    members = [member for member in members if _is_rotation(numbering, member)][: constants.MOST_SYMMETRIES]
    yield 100 * len(group) * numbering.area
    share = constants.SYMMETRIC_SHARE / max(len(members), 1)
    return [
        Entrant("a symmetric tiling", _kept_by(numbering, member, seed), share, place * cost(numbering))
        for place, member in enumerate(members)
    ]


def _fixed_cells(member: Symmetry) -> int:
    return sum(cell == image for cell, image in enumerate(member.cells))


def _is_rotation(numbering: Numbering, member: Symmetry) -> bool:
    """Whether few cells lie next to their images, as all those along a mirror do."""
    cells = numbering.cells
    near = sum(
        sum(abs(a - b) for a, b in zip(cells[cell], cells[image], strict=True)) <= 1
        for cell, image in enumerate(member.cells)
    )
    return near <= 4 or (numbering.dimensions == 3 and near**2 <= numbering.area)


def _kept_by(numbering: Numbering, member: Symmetry, seed: int | None) -> Attempt[Cover]:
    whole = division.Part(None, [], 1)
    model, order = division.quotient(numbering, whole, member, SearchControl())
    yield cost(numbering)
    context = Context(model, lambda: [order], seed, memory=constants.SIDE_MEMORY, is_lean=True)
    found = yield from interleave(registry.entrants(context))
    if found is None or found.solution is None:
        return []
    orbits = [orbit for orbit, _ in division.disjoint_orbits(numbering, whole, member, SearchControl())]
    return Found(tuple(sorted(option for chosen in found.solution for option in orbits[chosen])))
