"""The symmetries of a tiling problem: to search less, and to count classes."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from fastpoly._checks import within_limit
from fastpoly.cover.model import pack
from fastpoly.shapes import layout_of
from fastpoly.shapes.forms import IDENTITY, Motion
from fastpoly.tiling.numbering import CELLS_PER_CHECK, Numbering
from fastpoly.tiling.placing.lazy import lazy
from fastpoly.tiling.solution import Placement

MAX_MOVED_CELLS = 1 << 24  # by all the symmetries together
_MOST_IMAGES = 47

Image: TypeAlias = Sequence[int]
"""Where each cell of the whole board goes, by their numbers in reading order."""


class Symmetry(NamedTuple):
    """The image of each cell, and of each kind."""

    cells: list[int]
    kinds: list[int]


def symmetries(numbering: Numbering, complete: bool = True) -> list[Symmetry]:
    """All but the identity. Those that move every placement alike count as one.

    Unless `complete`, a group that might be too large to list is left out.
    """
    board = numbering.statement.board
    keeper = _Keeper(numbering)
    if not complete and len(board) ** (1 + bool(board.wrap)) * len(keeper.motions) > MAX_MOVED_CELLS:
        return []
    found = _of_wrapped_board(numbering, keeper) if board.wrap else _of_bounded_board(numbering, keeper)
    seen = {(pack(range(len(board))), pack(range(len(numbering.kinds))))}
    group = []
    for image, kinds in found:
        numbering.control.poll()
        kinds = [kinds[kind] if count else kind for kind, count in enumerate(numbering.n_placements)]
        if (key := (pack(image), pack(kinds))) not in seen:
            seen.add(key)
            group.append(Symmetry(keeper.on_free_cells(image), kinds))
    return group


def images(numbering: Numbering, tiling: Sequence[Placement]) -> Iterator[list[Placement]]:
    """Some of the tilings that the symmetries make of this one."""
    statement, cells = numbering.statement, numbering.cells
    if not (group := symmetries(numbering, complete=False)[:_MOST_IMAGES]):
        return
    kind_of, number = statement.kind_numbers(), {cell: index for index, cell in enumerate(cells)}
    free = [(kind_of[piece], [number[c] for c in own]) for piece, own in tiling if min(own) in number]
    for moved, kinds in group:
        yield [
            *statement.placed,
            *(
                Placement(statement.kinds[kinds[k]].piece, frozenset(cells[moved[c]] for c in own))
                for k, own in free
            ),
        ]


class _Keeper:
    """Tells whether a map of the board onto itself keeps the rest of the problem."""

    def __init__(self, numbering: Numbering) -> None:
        self._numbering, self._statement = numbering, numbering.statement
        self.motions = numbering.lattice.all_motions(numbering.dimensions)

    def kinds(self, motion: Motion) -> list[int] | None:
        """For each kind, the kind that the motion takes to it; None unless it maps the set of pieces to itself."""
        if self._statement.mirrors == "apart" and self._numbering.lattice.moves[motion].mirrors:
            return None
        if motion in self._statement.motions:
            return list(range(len(self._numbering.kinds)))
        if self._statement.mirrors == "never":
            return None
        # If the pieces may make half of all motions, then the others all do the same to them.
        is_half = 2 * len(self._statement.motions) == len(self.motions)
        return self._mirrored_kinds if is_half else self._turned_kinds(motion)

    def keeps(self, image: Image, kinds: list[int]) -> bool:
        if self._marks and list(map(self._marks.__getitem__, image)) != self._marks:
            return False
        for restriction in self._restrictions:
            for kind, cells in restriction:
                if (kinds[kind], frozenset(map(image.__getitem__, cells))) not in restriction:
                    return False
                self._numbering.control.poll()
        return not self._statement.rules or all(map(self._rules.__contains__, self._signatures(image, kinds)))

    def _signatures(self, image: Image, kinds: Sequence[int]) -> Iterator[Hashable]:
        index = self._index
        kind_of = {kind.piece: kinds[number] for number, kind in enumerate(self._statement.kinds)}
        for rule in self._statement.rules:
            self._numbering.control.poll()
            yield rule._signature(lambda cell: image[index[cell]], kind_of.get)

    @lazy
    def _rules(self) -> set[Hashable]:
        return set(self._signatures(range(len(self._statement.board)), range(len(self._statement.kinds))))

    def features(self) -> list[object]:
        """For each cell, something that every symmetry keeps."""
        held = [Counter(cell for _, cells in each for cell in cells) for each in self._restrictions]
        marks = self._marks or [None] * len(self._statement.board)
        return [(mark, *[counts[cell] for counts in held]) for cell, mark in enumerate(marks)]

    def on_free_cells(self, image: Image) -> list[int]:
        free, number = self._free
        moved: list[int] = []
        for start in range(0, len(free), CELLS_PER_CHECK):
            self._numbering.control.poll()
            moved += map(number.__getitem__, map(image.__getitem__, free[start : start + CELLS_PER_CHECK]))
        return moved

    def _turned_kinds(self, motion: Motion) -> list[int] | None:
        kinds, images = self._statement.kinds, list(range(len(self._numbering.kinds)))
        index = {(kind.orbit, kind.low, kind.high): number for number, kind in enumerate(kinds)}
        for number, kind in enumerate(kinds):
            if (target := index.get((kind.turned_orbit(motion), kind.low, kind.high))) is None:
                return None
            images[target] = number
        return images

    @lazy
    def _mirrored_kinds(self) -> list[int] | None:
        return self._turned_kinds(min(set(self.motions).difference(self._statement.motions)))

    @lazy
    def _index(self) -> dict[tuple[int, ...], int]:
        return {cell: index for index, cell in enumerate(self._statement.board)}

    @lazy
    def _free(self) -> tuple[Sequence[int], list[int]]:
        """The place in reading order of each numbered cell, and the number of each place."""
        free = self._numbering.places
        if self._statement.placed:
            free = list(map(self._index.__getitem__, self._numbering.cells))
        self._numbering.control.poll()
        number = [0] * len(self._statement.board)
        for own, place in enumerate(free):
            number[place] = own
        return free, number

    @lazy
    def _marks(self) -> list[object]:
        """By cell, its colour and whether it is optional; nothing if all cells are alike."""
        board = self._statement.board
        colors, optional = board.colors, () if self._statement.gaps else board.optional
        return [(colors.get(cell), cell in optional) for cell in board] if colors or optional else []

    @lazy
    def _restrictions(self) -> list[set[tuple[int, frozenset[int]]]]:
        kind_of = self._statement.kind_numbers()
        return [
            {(kind_of[piece], frozenset(map(self._index.__getitem__, cells))) for piece, cells in placements}
            for placements in (self._statement.placed, self._statement.forbidden)
            if placements
        ]


def _of_bounded_board(numbering: Numbering, keeper: _Keeper) -> Iterator[tuple[Image, list[int]]]:
    """Each is the inverse of a motion, on the cells and on the kinds."""
    lattice, form = numbering.lattice, layout_of(numbering.statement.board).form
    for motion in keeper.motions:
        if motion != IDENTITY and lattice.turned(form, [motion]) == [form]:
            numbering.control.poll()
            kinds = keeper.kinds(motion)
            if kinds is not None and keeper.keeps(image := lattice.sources(form, motion), kinds):
                yield image, kinds
        numbering.control.poll()


def _of_wrapped_board(numbering: Numbering, keeper: _Keeper) -> Iterator[tuple[Image, list[int]]]:
    """The shifts that keep the problem form a group. Any motion that can keep it does so once with each shift."""
    from fastpoly.shapes.wrapping import WrappedBoard

    board = WrappedBoard(numbering.statement.board, keeper.features(), numbering.control)
    unmoved = list(range(len(numbering.kinds)))
    firsts: list[tuple[Image, list[int]]] = []
    for motion in keeper.motions:
        if (kinds := keeper.kinds(motion)) is not None:
            for image in board.inverses(motion):
                if keeper.keeps(image, kinds):
                    firsts.append((image, kinds))
                    break
    shifts = {board.anchor: list(range(len(numbering.statement.board)))}
    for step in board.inverses(IDENTITY, skipped=shifts):
        if keeper.keeps(step, unmoved):
            layer = list(shifts.values())
            while (following := list(map(step.__getitem__, layer[0])))[board.anchor] not in shifts:
                moved = (len(shifts) + len(layer)) * len(firsts) * len(step)
                within_limit(moved, MAX_MOVED_CELLS, "cells times symmetries of a wrapped board")
                layer = [following, *(list(map(step.__getitem__, shift)) for shift in layer[1:])]
                shifts.update((shift[board.anchor], shift) for shift in layer)
                numbering.control.poll()
    for first, kinds in firsts:
        for shift in shifts.values():
            yield list(map(shift.__getitem__, first)), kinds


class _PermutationGroup:
    """Members as permutations of the cells and then the kinds, each known by its key: its images of a base."""

    def __init__(self, members: list[Symmetry], poll: Callable[[], object]) -> None:
        self.moves = []
        for cells, kinds in members:
            poll()
            self.moves.append([*cells, *(len(cells) + kind for kind in kinds)])
        self.base: list[int] = []
        unmoved = list(range(len(self.moves[0]))) if members else []
        alike = [move for move in self.moves if move != unmoved]  # to the identity, on the base so far
        while alike:
            point = next(point for point, image in enumerate(alike[0]) if image != point)
            self.base.append(point)
            alike = [move for move in alike if move[point] == point]

    def key(self, move: list[int]) -> tuple[int, ...]:
        return tuple([move[point] for point in self.base])

    def generators(self, poll: Callable[[], object]) -> list[list[int]]:
        found, reached = [], {tuple(self.base)}
        for move in self.moves:
            if self.key(move) not in reached:
                found.append(move)
                queue = list(reached)
                for key in queue:
                    poll()
                    products = {tuple([g[point] for point in key]) for g in found} - reached
                    reached |= products
                    queue += products
        return found


def conjugacy_classes(
    group: list[Symmetry], poll: Callable[[], object] = lambda: None
) -> Iterator[tuple[Symmetry, int]]:
    """The first member of each class, and the size of the class. Conjugates keep equally many tilings."""
    whole = _PermutationGroup(group, poll)
    keys = list(map(whole.key, whole.moves))
    left, move_of = Counter(keys), dict(zip(keys, whole.moves, strict=True))
    generators = [(h, [h.index(point) for point in whole.base]) for h in whole.generators(poll)]
    for member, key in zip(group, keys, strict=True):
        if size := left.pop(key, 0):
            queue = [move_of[key]]
            for g in queue:
                poll()
                for h, undone in generators:
                    if (conjugate := tuple([h[g[point]] for point in undone])) in left:
                        size += left.pop(conjugate)
                        queue.append(move_of[conjugate])
            yield member, size


def cosets(
    group: list[Symmetry], subgroup: list[Symmetry], poll: Callable[[], object] = lambda: None
) -> list[Symmetry]:
    """A member of each coset but the subgroup itself. They map what the subgroup keeps to each of its images."""
    whole = _PermutationGroup(group, poll)
    inner = [whole.base, *map(whole.key, _PermutationGroup(subgroup, poll).moves)]
    seen, found = set(map(tuple, inner)), []
    for member, g in zip(group, whole.moves, strict=True):
        poll()
        if whole.key(g) not in seen:
            seen.update(tuple([g[point] for point in points]) for points in inner)
            found.append(member)
    return found
