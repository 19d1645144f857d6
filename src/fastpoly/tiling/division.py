"""Cutting a search down by symmetry. Checkpoints rest on the parts and the quotients made here."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from fastpoly.cover.encoding import ONCE, make_model
from fastpoly.cover.model import Model, pack
from fastpoly.search import Watch
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.symmetry import Symmetry

_MOST_RESTRICTED_PIECES = 3
_ORBITS_PER_CHECK = 1 << 13


class Part(NamedTuple):
    """Some of the tilings: those that use only `options` (None for all), which `group` maps among themselves.

    Parts stand for all tilings, each `copies` times over, and their classes under `group` are the classes
    of all tilings, once each.
    """

    options: list[int] | None
    group: list[Symmetry]  # without the identity
    copies: int

    def model(self, numbering: Numbering) -> Model:
        return numbering.model if self.options is None else numbering.model.select(self.options)


def divide(numbering: Numbering, group: list[Symmetry]) -> list[Part]:
    """Where a piece is used just once, only one of its placements from each orbit need be tried."""
    singles = [kind for kind in range(len(numbering.statement.kinds)) if numbering.bounds[kind] == ONCE]
    singles.sort(key=numbering.n_placements.__getitem__)
    return list(_divide(numbering, Part(None, group, 1), singles, _MOST_RESTRICTED_PIECES))


def _divide(numbering: Numbering, part: Part, singles: list[int], depth: int) -> Iterator[Part]:
    kind = next((kind for kind in singles if all(s.kinds[kind] == kind for s in part.group)), None)
    if not part.group or kind is None or not depth:
        yield part
        return
    everything = range(numbering.placements.count) if part.options is None else part.options
    own = numbering.placements.of_kind(kind)
    unseen = set(own)
    others = [option for option in everything if option not in unseen]
    by_stabiliser: dict[tuple[int, ...], list[int]] = {}
    for option in own:
        if option in unseen:
            images = [numbering.placements.image(option, *symmetry) for symmetry in part.group]
            unseen.difference_update(images)
            stabiliser = tuple(index for index, image in enumerate(images) if image == option)
            by_stabiliser.setdefault(stabiliser, []).append(option)
    rest = [other for other in singles if other != kind]
    for stabiliser, firsts in by_stabiliser.items():
        copies = part.copies * (len(part.group) + 1) // (len(stabiliser) + 1)
        smaller = Part(sorted(others + firsts), [part.group[index] for index in stabiliser], copies)
        yield from _divide(numbering, smaller, rest, depth - 1)


def quotient(numbering: Numbering, part: Part, symmetry: Symmetry, watch: Watch) -> tuple[Model, bytes]:
    """A model of the part's tilings that a symmetry keeps, and an order in which to scan it.

    Its options are whole orbits of placements, and its items are orbits of cells.
    """
    item_of_cell = [-1] * numbering.area
    n_orbits = 0
    for cell in range(numbering.area):
        n_orbits += item_of_cell[cell] < 0
        while item_of_cell[cell] < 0:
            item_of_cell[cell] = n_orbits - 1
            cell = symmetry.cells[cell]
    item_of_kind = {kind: n_orbits + number for number, kind in enumerate(numbering.counted)}
    options: list[dict[int, int]] = []  # item: its uses beyond the first
    for number, orbit in enumerate(_orbits(numbering, part, symmetry), 1):
        if number % _ORBITS_PER_CHECK == 0:
            watch.check()
        placements = [numbering.placements.get(option) for option in orbit]
        cells = [cell for _, covered in placements for cell in covered]
        if len(set(cells)) == len(cells):
            option = dict.fromkeys(map(item_of_cell.__getitem__, placements[0][1]), 0)
            for item in (item_of_kind[kind] for kind, _ in placements if kind in item_of_kind):
                option[item] = option.get(item, -1) + 1
            options.append(option)
    model = make_model(
        [ONCE] * n_orbits + [numbering.bounds[kind] for kind in numbering.counted],
        pack(accumulate(map(len, options), initial=0)),
        pack([item for option in options for item in option]),
        pack([mark for option in options for mark in option.values()]),
    )
    return model, pack(range(n_orbits))


def _orbits(numbering: Numbering, part: Part, symmetry: Symmetry) -> Iterator[list[int]]:
    seen: set[int] = set()
    for option in range(numbering.placements.count) if part.options is None else part.options:
        if option not in seen:
            orbit = [option]
            while (option := numbering.placements.image(option, *symmetry)) != orbit[0]:
                orbit.append(option)
            seen.update(orbit)
            yield orbit
