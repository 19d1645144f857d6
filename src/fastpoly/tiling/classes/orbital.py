"""One cover from each class under a group of symmetries, without listing every member."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, islice

from fastpoly.cover.aliases import Cover
from fastpoly.tiling.classes.division import Part
from fastpoly.tiling.classes.symmetry import Symmetry
from fastpoly.tiling.numbering import Numbering

_EARLY = 64  # covers that may come from any method, and so need not be the first of their class
# Each branch plans its own search. That pays on a small board, with many symmetries and an orbit for each branch.
_BRANCHES = 16
_LEAST_GROUP, _MOST_GROUP = 8, 48
_MOST_PLACEMENTS = 1 << 14
_MOST_REMEMBERED = 1 << 20  # images of options


def representatives(
    numbering: Numbering, part: Part, covers: Iterator[Cover], within: Callable[[list[int]], Iterator[Cover]]
) -> Iterator[Cover]:
    """One of each class of the part's `covers`. `within` lists those that use only some options."""
    if not part.group:
        yield from covers
        return
    maps = [_on_options(numbering, symmetry) for symmetry in part.group]
    if len(maps) * numbering.placements.count <= _MOST_REMEMBERED:
        maps = list(map(cache, maps))
    early: set[Cover] = set()

    def images(cover: Cover) -> list[Cover]:
        return [tuple(sorted(map(image, cover))) for image in maps]

    for cover in islice(covers, _EARLY):
        if (first := min(cover, *images(cover))) not in early:
            early.add(first)
            yield first
    if (following := next(covers, None)) is None:
        return
    if _LEAST_GROUP <= len(maps) + 1 <= _MOST_GROUP and numbering.placements.count <= _MOST_PLACEMENTS:
        options = part.options or list(range(numbering.placements.count))
        if len(orbits := _orbits(numbering, options, maps)) >= _BRANCHES:
            for branch in _branches(numbering, options, orbits):
                holds = set(branch).issuperset
                for cover in within(branch):
                    lower = [image for image in images(cover) if image < cover]
                    if not any(map(holds, lower)) and min(lower, default=cover) not in early:
                        yield cover
            return
    for cover in chain([following], covers):
        own = list(cover)
        for image in maps:
            if sorted(map(image, cover)) < own:
                break
        else:
            if cover not in early:
                yield cover


def _on_options(numbering: Numbering, symmetry: Symmetry) -> Callable[[int], int]:
    return partial(numbering.placements.image, cells=symmetry.cells, kinds=symmetry.kinds)


def _orbits(
    numbering: Numbering, options: list[int], maps: list[Callable[[int], int]]
) -> dict[int, set[int]]:
    """The orbits of the options on cell 0, each under the first of those in it."""
    orbits: dict[int, set[int]] = {}
    seen: set[int] = set()
    for option in options:
        if option not in seen and 0 in numbering.placements.get(option)[1]:
            orbits[option] = {option, *(image(option) for image in maps)}
            seen |= orbits[option]
    return orbits


def _branches(numbering: Numbering, options: list[int], orbits: dict[int, set[int]]) -> Iterator[list[int]]:
    """The options of each branch (orbital branching, by Ostrowski and others). A class has members in just one.

    A branch covers cell 0 by the first of one of its own orbits, and has no option from those of earlier branches.
    """
    on_cell = {option for option in set().union(*orbits.values()) if 0 in numbering.placements.get(option)[1]}
    firsts = list(orbits)
    for branch in range(_BRANCHES):
        own = set(firsts[branch::_BRANCHES])
        yield [option for option in options if option in own or option not in on_cell]
        spent = set().union(*map(orbits.__getitem__, own))
        options = [option for option in options if option not in spent]
