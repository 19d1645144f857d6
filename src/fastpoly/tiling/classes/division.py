"""Cutting a search down by symmetry. Checkpoints rest on the parts and the quotients made here."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, filterfalse
from typing import NamedTuple

from fastpoly._core.frozen import MOST_RESTRICTED_PIECES
from fastpoly.cover.encoding import ONCE, make_model
from fastpoly.cover.model import Model, pack
from fastpoly.cover.steps import run_through
from fastpoly.search import SearchControl
from fastpoly.tiling.classes.symmetry import Symmetry
from fastpoly.tiling.numbering import Numbering

_ORBITS_PER_CHECK = 1 << 11
_OPTIONS_PER_CHECK = 1 << 8


class _Allowed(NamedTuple):
    """The options of each kind that is restricted."""

    numbering: Numbering
    by_kind: dict[int, list[int]]

    def options(self) -> list[int]:
        placements, banned = self.numbering.placements, set[int]()
        for kind, options in self.by_kind.items():
            banned.update(placements.of_kind(kind))
            banned.difference_update(options)
            self.numbering.control.poll()
        return list(filterfalse(banned.__contains__, range(placements.count)))


class Part:
    """Some of the tilings: those that use only `options` (None for all), which `group` maps among themselves.

    Parts stand for all tilings, each `copies` times over, and their classes under `group` are the classes
    of all tilings, once each.
    """

    def __init__(self, allowed: _Allowed | None, group: list[Symmetry], copies: int) -> None:
        self.allowed, self.copies = allowed, copies
        self.group = group  # without the identity

    @cached_property
    def options(self) -> list[int] | None:
        """A count does without this, since it has no room for those of all its parts."""
        return self.allowed.options() if self.allowed else None

    def model(self, numbering: Numbering) -> Model:
        if self.allowed is None:
            return numbering.model
        return numbering.model.select(self.allowed.options(), numbering.control.poll)


class _Presolved(Part):
    def __init__(self, part: Part, options: list[int]) -> None:
        super().__init__(part.allowed, part.group, part.copies)
        self.options = options

    def model(self, numbering: Numbering) -> Model:
        assert self.options
        return numbering.model.select(self.options, numbering.control.poll)


def for_listing(numbering: Numbering, part: Part) -> Part | None:
    """On a board with optional cells, the part less what presolve strikes out; None if it has no tiling.

    Large pieces in a cage, as in a burr, lose nine tenths of their placements. A search would refute those again
    and again, since it branches on the optional cells first.
    """
    if not numbering.statement.board.optional:
        return part
    from fastpoly.cover.presolve.components import reduce

    presolver = run_through(reduce(model := part.model(numbering)), numbering.control)
    if presolver.starved >= 0:
        return None
    if not 0 < 2 * len(left := presolver.live()) < model.n_options:
        return part
    return _Presolved(part, list(map(part.options.__getitem__, left)) if part.options else left)


def divide(numbering: Numbering, group: list[Symmetry]) -> list[Part]:
    """Where a piece is used just once, only one of its placements from each orbit need be tried."""
    singles = [kind for kind in range(len(numbering.statement.kinds)) if numbering.bounds[kind] == ONCE]
    singles.sort(key=numbering.n_placements.__getitem__)
    return list(_divide(numbering, Part(None, group, 1), singles))


def _divide(numbering: Numbering, part: Part, singles: list[int]) -> Iterator[Part]:
    kind = next((kind for kind in singles if all(s.kinds[kind] == kind for s in part.group)), None)
    allowed = part.allowed.by_kind if part.allowed else {}
    if not part.group or kind is None or len(allowed) == MOST_RESTRICTED_PIECES:
        yield part
        return
    own = numbering.placements.of_kind(kind)
    unseen = set(own)
    by_stabiliser: dict[tuple[int, ...], list[int]] = {}
    for option in own:
        if option in unseen:
            images = [numbering.placements.image(option, *symmetry) for symmetry in part.group]
            unseen.difference_update(images)
            stabiliser = tuple(index for index, image in enumerate(images) if image == option)
            by_stabiliser.setdefault(stabiliser, []).append(option)
            if len(own) > _OPTIONS_PER_CHECK:
                numbering.control.poll()
    rest = [other for other in singles if other != kind]
    for stabiliser, firsts in by_stabiliser.items():
        copies = part.copies * (len(part.group) + 1) // (len(stabiliser) + 1)
        group = [part.group[index] for index in stabiliser]
        yield from _divide(
            numbering, Part(_Allowed(numbering, {**allowed, kind: firsts}), group, copies), rest
        )


def quotient(
    numbering: Numbering, part: Part, symmetry: Symmetry, control: SearchControl
) -> tuple[Model, bytes]:
    """A model of the part's tilings that a symmetry keeps, and an order in which to scan it.

    Its options are whole orbits of placements, and its items are orbits of cells, then kinds and the items of rules.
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
    first_rule, ruled = numbering.unruled.n_items, numbering.model
    for orbit, placements in disjoint_orbits(numbering, part, symmetry, control):
        option = dict.fromkeys(map(item_of_cell.__getitem__, placements[0][1]), 0)
        for item in (item_of_kind[kind] for kind, _ in placements if kind in item_of_kind):
            option[item] = option.get(item, -1) + 1
        for member in orbit if ruled is not numbering.unruled else ():
            for item, mark in ruled.entries(member):
                if item >= first_rule:
                    own = item - numbering.area + n_orbits
                    option[own] = option.get(own, -1) + 1 + mark
        options.append(option)
    low, high = (memoryview(data).cast("i")[first_rule:] for data in ruled.data[:2])
    model = make_model(
        [ONCE] * n_orbits
        + [numbering.bounds[kind] for kind in numbering.counted]
        + [(max(a, 0), b) for a, b in zip(low, high, strict=True)],
        pack(accumulate(map(len, options), initial=0)),
        pack([item for option in options for item in option]),
        pack([mark for option in options for mark in option.values()]),
    )
    return model, pack(range(n_orbits))


def disjoint_orbits(
    numbering: Numbering, part: Part, symmetry: Symmetry, control: SearchControl
) -> Iterator[tuple[list[int], list[tuple[int, tuple[int, ...]]]]]:
    """For each option of a quotient, the options that it stands for, and the kind and the cells of each."""
    for number, orbit in enumerate(_orbits(numbering, part, symmetry), 1):
        if number % _ORBITS_PER_CHECK == 0:
            control.check()
        placements = [numbering.placements.get(option) for option in orbit]
        cells = [cell for _, covered in placements for cell in covered]
        if len(set(cells)) == len(cells):
            yield orbit, placements


def _orbits(numbering: Numbering, part: Part, symmetry: Symmetry) -> Iterator[list[int]]:
    seen: set[int] = set()
    for option in part.allowed.options() if part.allowed else range(numbering.placements.count):
        if option not in seen:
            orbit = [option]
            while (option := numbering.placements.image(option, *symmetry)) != orbit[0]:
                orbit.append(option)
            seen.update(orbit)
            yield orbit
