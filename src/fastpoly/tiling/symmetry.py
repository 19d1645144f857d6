"""The symmetries of a tiling problem: to search less, and to count classes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fastpoly.shapes import forms, geometry
from fastpoly.shapes.forms import Motion
from fastpoly.tiling.numbering import Numbering, sources


class Symmetry(NamedTuple):
    """The image of each cell, and of each kind."""

    cells: list[int]
    kinds: list[int]


def symmetries(numbering: Numbering) -> list[Symmetry]:
    """All but the identity. Motions that move the cells alike count as one."""
    statement = numbering.statement
    motions = forms.all_motions(numbering.dimensions)
    board = statement.board._form
    keeping = [
        motion for motion, form in zip(motions, geometry.turned(board, motions), strict=True) if form == board
    ]
    if len(keeping) == 1:
        return []
    cells = list(statement.board)
    given = dict(zip(cells, range(len(cells)), strict=True))
    placed = {frozenset(map(given.__getitem__, placement.cells)) for placement in statement.placed}
    free = [given[cell] for cell in numbering.cells]
    number = dict(zip(free, range(numbering.area), strict=True))
    found = {tuple(range(len(cells)))}
    group = []
    for motion in keeping:
        kinds = _kind_images(numbering, motion)
        # `sources` gives the inverse of the motion on the cells, and `_kind_images` its inverse on the kinds.
        image = tuple(sources(board, motion))
        if (
            kinds is None
            or image in found
            or any(frozenset(image[c] for c in p) not in placed for p in placed)
        ):
            continue
        found.add(image)
        group.append(Symmetry([number[image[cell]] for cell in free], kinds))
    return group


def _kind_images(numbering: Numbering, motion: Motion) -> list[int] | None:
    """For each kind, the kind that the motion takes to it; None unless it maps the set of pieces to itself."""
    kinds = numbering.statement.kinds
    images = list(range(len(numbering.kinds)))
    if motion not in numbering.statement.motions:
        index = {(kind.forms, kind.low, kind.high): number for number, kind in enumerate(kinds)}
        for number, kind in enumerate(kinds):
            turned = forms.each_turned(kind.forms, motion)
            if (turned, kind.low, kind.high) not in index:
                return None
            images[index[turned, kind.low, kind.high]] = number
    return images


def conjugacy_classes(group: list[Symmetry]) -> Iterator[tuple[Symmetry, int]]:
    """One member of each class, and the size of the class. Conjugates keep equally many tilings."""
    moves = [member.cells for member in group]
    # Two of the group's moves, the identity included, are equal if they agree on these cells.
    telling = {
        next((cell for cell, (a, b) in enumerate(zip(g, h, strict=True)) if a != b), 0)
        for g in moves
        for h in [*moves, range(len(g))]
        if g != h
    }

    def conjugate(g: list[int], other: list[int]) -> bool:
        return any(all(h[g[cell]] == other[h[cell]] for cell in telling if g) for h in moves)

    while group:
        first, *rest = group
        group = [member for member in rest if not conjugate(first.cells, member.cells)]
        yield first, 1 + len(rest) - len(group)


def is_first_of_class(numbering: Numbering, cover: Sequence[int], group: list[Symmetry]) -> bool:
    """Whether no image of these ascending options comes before them."""
    image = numbering.placements.image
    own = list(cover)
    return all(sorted([image(option, *symmetry) for option in cover]) >= own for symmetry in group)
