"""One cover from each class under a group of symmetries, without listing every member."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, filterfalse, islice

from fastpoly.cover.aliases import Cover
from fastpoly.tiling.classes.division import Part
from fastpoly.tiling.classes.symmetry import Symmetry
from fastpoly.tiling.numbering import Numbering

_EARLY = 64  # covers that may come from any method, and so need not be the first of their class
# Each branch plans its own search. That pays on a small board, with many symmetries, and an orbit for each branch
# or for each piece of a tiling. With fewer, a branch holds many members of each class.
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
    early: list[Cover] = []

    def images(cover: Cover) -> list[Cover]:
        return [cover, *(tuple(sorted(map(image, cover))) for image in maps)]

    for cover in islice(covers, _EARLY):
        if (first := min(images(cover))) not in early:
            early.append(first)
            yield first
    if (following := next(covers, None)) is None:
        return
    if _LEAST_GROUP <= len(maps) + 1 <= _MOST_GROUP and numbering.placements.count <= _MOST_PLACEMENTS:
        options = part.options or list(range(numbering.placements.count))
        orbits = _orbits(numbering, options, maps)
        if len(orbits) >= min(_BRANCHES, sum(numbering.placement(each) is not None for each in following)):
            listed = set(chain.from_iterable(map(images, early)))
            for branch, firsts in _branches(numbering, options, orbits):
                # An image is in the branch just if it has one of the firsts.
                inwards = {
                    option: [image for image in maps if image(option) == first]
                    for first in firsts
                    for option in orbits[first]
                }
                for cover in filterfalse(listed.__contains__, within(branch)):
                    if _is_least(cover, chain.from_iterable(filter(None, map(inwards.get, cover)))):
                        yield cover
            return
    listed = set(early)
    yield from (each for each in chain([following], covers) if _is_least(each, maps) and each not in listed)


def _is_least(cover: Cover, maps: Iterable[Callable[[int], int]]) -> bool:
    own = list(cover)
    for image in maps:  # noqa: SIM110, since a generator takes twice as long
        if sorted(map(image, cover)) < own:
            return False
    return True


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


def _branches(
    numbering: Numbering, options: list[int], orbits: dict[int, set[int]]
) -> Iterator[tuple[list[int], set[int]]]:
    """Each branch's options and firsts (orbital branching, by Ostrowski and others). A class has members in just one.

    A branch covers cell 0 by the first of one of its own orbits, and has no option from those of earlier branches.
    """
    on_cell = {option for option in set().union(*orbits.values()) if 0 in numbering.placements.get(option)[1]}
    firsts = list(orbits)
    for branch in range(min(_BRANCHES, len(firsts))):
        own = set(firsts[branch::_BRANCHES])
        yield [option for option in options if option in own or option not in on_cell], own
        spent = set().union(*map(orbits.__getitem__, own))
        options = [option for option in options if option not in spent]
