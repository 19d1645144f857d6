"""Looking for a symmetric tiling first: half of the board, or a quarter, is a far smaller search."""

from fastpoly.cover.portfolio import table
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.scheduler import Scheduler, Subsolver
from fastpoly.cover.steps import Found, Steps
from fastpoly.search import SearchControl
from fastpoly.tiling.classes import division, symmetry
from fastpoly.tiling.classes.symmetry import Symmetry
from fastpoly.tiling.decoding import Decoder
from fastpoly.tiling.finding import tuning
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.solution import Placement


def cost(numbering: Numbering) -> float:
    return tuning.QUOTIENT_STEPS * numbering.model.n_options


def suits(numbering: Numbering) -> bool:
    """A piece that is used once would have to be its own image."""
    return numbering.bounds.count((1, 1)) <= 2 and cost(numbering) < tuning.LONGEST_QUOTIENT


def symmetric(numbering: Numbering, seed: int | None, memory: int) -> Steps[Found[list[Placement]] | None]:
    """A mirror cuts the board into two halves that are tiled apart, as blocks are, so only rotations are tried."""
    numbering = numbering.untimed()
    group = symmetry.symmetries(numbering, complete=False)
    members = sorted(
        (member for member, _ in symmetry.conjugacy_classes(group, numbering.control.poll)), key=_fixed_cells
    )
    members = [member for member in members if _is_rotation(numbering, member)][: tuning.MOST_SYMMETRIES]
    yield 100 * len(group) * numbering.area
    searches = [
        Subsolver("", _kept_by(numbering, member, seed, memory // len(members)), 1, place * cost(numbering))
        for place, member in enumerate(members)
    ]
    return (yield from Scheduler(searches).turns())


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


def _kept_by(
    numbering: Numbering, member: Symmetry, seed: int | None, memory: int
) -> Steps[Found[list[Placement]] | None]:
    whole = division.Part(None, [], 1)
    model, order = division.quotient(numbering, whole, member, SearchControl())
    yield cost(numbering)
    context = Context(model, lambda: [order], seed, memory=memory, is_lean=True)
    found = yield from table.find(context)
    if found is None or found.solution is None:
        return None
    orbits = [orbit for orbit, _ in division.disjoint_orbits(numbering, whole, member, SearchControl())]
    placements = Decoder(numbering).placements(
        option for chosen in found.solution for option in orbits[chosen]
    )
    return Found(list(set(placements).difference(numbering.statement.placed)))
