"""The symmetries of a tiling problem: to search less, and to count classes."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from fastpoly._core import geometry
from fastpoly._core.model import Model, pack
from fastpoly.cover.encoding import ONCE, make_model
from fastpoly.search import Watch
from fastpoly.shapes import forms
from fastpoly.shapes.forms import Turn
from fastpoly.tiling.setting import Setting, sources

_MOST_RESTRICTED_PIECES = 3
_ORBITS_PER_CHECK = 1 << 13


class Symmetry(NamedTuple):
    """The image of each cell, and of each kind."""

    cells: list[int]
    kinds: list[int]


class Part(NamedTuple):
    """Some of the tilings: those that use only `options` (None for all), which `group` maps among themselves.

    Parts stand for all tilings, each `copies` times over, and their classes under `group` are the classes
    of all tilings, once each.
    """

    options: list[int] | None
    group: list[Symmetry]  # without the identity
    copies: int


def symmetries(setting: Setting) -> list[Symmetry]:
    """All but the identity. Turns that move the cells alike count as one."""
    spec = setting.spec
    turns = forms.all_turns(setting.dimensions)
    board = spec.board._form
    keeping = [turn for turn, form in zip(turns, geometry.turned(board, turns), strict=True) if form == board]
    if len(keeping) == 1:
        return []
    cells = list(spec.board)
    given = dict(zip(cells, range(len(cells)), strict=True))
    placed = {frozenset(map(given.__getitem__, placement.cells)) for placement in spec.placed}
    free = [given[cell] for cell in setting.cells]
    number = dict(zip(free, range(setting.area), strict=True))
    found = {tuple(range(len(cells)))}
    group = []
    for turn in keeping:
        kinds = _kind_images(setting, turn)
        # `sources` gives the inverse of the turn on the cells, and `_kind_images` its inverse on the kinds.
        image = tuple(sources(board, turn))
        if (
            kinds is None
            or image in found
            or any(frozenset(image[c] for c in p) not in placed for p in placed)
        ):
            continue
        found.add(image)
        group.append(Symmetry([number[image[cell]] for cell in free], kinds))
    return group


def _kind_images(setting: Setting, turn: Turn) -> list[int] | None:
    """For each kind, the kind that the turn takes to it; None unless it maps the set of pieces to itself."""
    kinds = setting.spec.kinds
    images = list(range(len(setting.kinds)))
    if turn not in setting.spec.turns:
        index = {(kind.forms, kind.low, kind.high): number for number, kind in enumerate(kinds)}
        for number, kind in enumerate(kinds):
            turned = forms.each_turned(kind.forms, turn)
            if (turned, kind.low, kind.high) not in index:
                return None
            images[index[turned, kind.low, kind.high]] = number
    return images


def divide(setting: Setting, group: list[Symmetry]) -> list[Part]:
    """Where a piece is used just once, only one of its placements from each orbit need be tried."""
    singles = [kind for kind in range(len(setting.spec.kinds)) if setting.bounds[kind] == ONCE]
    singles.sort(key=setting.n_placements.__getitem__)
    return list(_divide(setting, Part(None, group, 1), singles, _MOST_RESTRICTED_PIECES))


def _divide(setting: Setting, part: Part, singles: list[int], depth: int) -> Iterator[Part]:
    kind = next((kind for kind in singles if all(s.kinds[kind] == kind for s in part.group)), None)
    if not part.group or kind is None or not depth:
        yield part
        return
    everything = range(setting.placements.count) if part.options is None else part.options
    own = setting.placements.of_kind(kind)
    unseen = set(own)
    others = [option for option in everything if option not in unseen]
    by_stabiliser: dict[tuple[int, ...], list[int]] = {}
    for option in own:
        if option in unseen:
            images = [setting.placements.image(option, *symmetry) for symmetry in part.group]
            unseen.difference_update(images)
            stabiliser = tuple(index for index, image in enumerate(images) if image == option)
            by_stabiliser.setdefault(stabiliser, []).append(option)
    rest = [other for other in singles if other != kind]
    for stabiliser, firsts in by_stabiliser.items():
        copies = part.copies * (len(part.group) + 1) // (len(stabiliser) + 1)
        smaller = Part(sorted(others + firsts), [part.group[index] for index in stabiliser], copies)
        yield from _divide(setting, smaller, rest, depth - 1)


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


def quotient(setting: Setting, part: Part, symmetry: Symmetry, watch: Watch) -> tuple[Model, bytes]:
    """A model of the part's tilings that a symmetry keeps, and an order in which to scan it.

    Its options are whole orbits of placements, and its items are orbits of cells.
    """
    item_of_cell = [-1] * setting.area
    n_orbits = 0
    for cell in range(setting.area):
        n_orbits += item_of_cell[cell] < 0
        while item_of_cell[cell] < 0:
            item_of_cell[cell] = n_orbits - 1
            cell = symmetry.cells[cell]
    item_of_kind = {kind: n_orbits + number for number, kind in enumerate(setting.counted)}
    options: list[dict[int, int]] = []  # item: its uses beyond the first
    for number, orbit in enumerate(_orbits(setting, part, symmetry), 1):
        if number % _ORBITS_PER_CHECK == 0:
            watch.check()
        placements = [setting.placements.get(option) for option in orbit]
        cells = [cell for _, covered in placements for cell in covered]
        if len(set(cells)) == len(cells):
            option = dict.fromkeys(map(item_of_cell.__getitem__, placements[0][1]), 0)
            for item in (item_of_kind[kind] for kind, _ in placements if kind in item_of_kind):
                option[item] = option.get(item, -1) + 1
            options.append(option)
    model = make_model(
        [ONCE] * n_orbits + [setting.bounds[kind] for kind in setting.counted],
        pack(accumulate(map(len, options), initial=0)),
        pack([item for option in options for item in option]),
        pack([mark for option in options for mark in option.values()]),
    )
    return model, pack(range(n_orbits))


def _orbits(setting: Setting, part: Part, symmetry: Symmetry) -> Iterator[list[int]]:
    seen: set[int] = set()
    for option in range(setting.placements.count) if part.options is None else part.options:
        if option not in seen:
            orbit = [option]
            while (option := setting.placements.image(option, *symmetry)) != orbit[0]:
                orbit.append(option)
            seen.update(orbit)
            yield orbit


def is_first_of_class(setting: Setting, cover: Sequence[int], group: list[Symmetry]) -> bool:
    """Whether no image of these ascending options comes before them."""
    image = setting.placements.image
    own = list(cover)
    return all(sorted([image(option, *symmetry) for option in cover]) >= own for symmetry in group)
