"""Drives the kernel: its limits, its slices, and plans from its events."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeAlias

from fastpoly._checks import within_limit
from fastpoly.cover.steps import Steps, run_through
from fastpoly.physical.axes import axes_of, dot
from fastpoly.physical.disassembly import Assembled, Assembly, Disassembly, Move, Shift, added
from fastpoly.physical.groups import Roles, can_be_grouped
from fastpoly.physical.sliding import Slider
from fastpoly.search import SearchControl
from fastpoly.shapes import SQUARE, Board, Lattice, geometry, layout_of
from fastpoly.shapes.forms import AXIS_BITS, Cell, Form

MAX_PIECES = 1024
MAX_LENGTH = 1 << 16  # of the board, and of all the pieces end to end: so far can they slide apart

STUCK, APART, _GROUPED = range(3)
_SLIDES, _FREES, _STAYS = range(3)
_Events: TypeAlias = list[tuple[int, int, int]]
_SLICE, _STEPS_PER_EFFORT = 1 << 16, 4  # most assemblies need far less than one slice


class Disassembler:
    """For the assemblies of one board. Its kernels remember the pieces' forms, and the clearances between them."""

    def __init__(self, board: Board, roles: Roles, lift: bool) -> None:
        self._axes = axes_of(board)
        lattice, form, corner, _ = layout_of(board)
        extents = geometry.extents(form)
        thin = [axis for axis in range(3 if lattice is SQUARE else 1) if extents[axis] == 1]
        self.lifts = bool(thin) and lift
        if self.lifts:
            self._axes = (self._axes[thin[0]],)
        else:
            within_limit(max(extents), MAX_LENGTH, "cells across a puzzle to take apart")
            self._axes = tuple(axis for at, axis in enumerate(self._axes) if at not in thin[:1])
        self._surely_few = min(MAX_PIECES, MAX_LENGTH // max(extents))
        self._locate = partial(_located, lattice, corner)
        self._groups = {piece: dict(groups) for piece, groups, _ in roles if groups}
        self._weights = {piece: weight for piece, _, weight in roles}
        self.idle: list[Slider] = []

    def plan(self, solution: Assembled, control: SearchControl, memory: int) -> Disassembly | None:
        assembly = solution.placements
        if self.lifts:
            return Disassembly(solution, int(len(assembly) > 1), partial(self._lifted, assembly))
        if (events := self._events(assembly, True, control, memory)) is None:
            return None
        level = [kind for kind, _, _ in events].index(_FREES) + 1 if events else 0
        return Disassembly(solution, level, partial(self._moves, assembly, events))

    def comes_apart(self, assembly: Assembly, control: SearchControl, memory: int) -> bool:
        return self.lifts or self._events(assembly, False, control, memory) is not None

    def in_steps(self, assembly: Assembly, memory: int) -> Steps[bool]:
        """`comes_apart`, for pieces that must slide, on a thread that has other work."""
        slider = self._loaded(assembly, False, memory)
        yield from _slices(slider)
        (verdict,), events = slider.verdicts(), slider.events()
        self.idle.append(slider)
        return verdict == APART or (verdict == _GROUPED and (yield from self._can_stay(assembly, events)))

    def is_small(self, assembly: Assembly) -> bool:
        """Whether it is plainly within the limits."""
        return len(assembly) <= self._surely_few

    def slider(self) -> Slider:
        """A kernel for the caller alone, who may add it to `idle` when it has finished."""
        try:
            return self.idle.pop()
        except IndexError:
            numbers = {group: at for at, group in enumerate(set().union(*self._groups.values()), 1)}
            marks = {
                piece: (sum({1 << numbers[g] % 64 for g in own}), numbers[min(own)] if len(own) == 1 else 0)
                for piece, own in self._groups.items()
            }
            return Slider(self._axes, self._locate, marks)

    def _events(self, assembly: Assembly, plans: bool, control: SearchControl, memory: int) -> _Events | None:
        """None if it does not come apart. Unless `plans`, the moves are left out."""
        slider = self._loaded(assembly, plans, memory)
        if not slider.run(_SLICE):
            run_through(_slices(slider), control)
        (verdict,) = slider.verdicts()
        events = None if verdict == STUCK else slider.events()
        self.idle.append(slider)
        if verdict == _GROUPED and not run_through(self._can_stay(assembly, events or []), control):
            return None
        return events

    def _loaded(self, assembly: Assembly, plans: bool, memory: int) -> Slider:
        if len(assembly) > self._surely_few:
            within_limit(len(assembly), MAX_PIECES, "pieces to take apart")
            length = sum(max(geometry.extents(self._locate(cells)[0])) for _, cells in assembly)
            within_limit(length, MAX_LENGTH, "cells along the pieces to take apart, laid end to end")
        slider = self.slider()
        slider.load((assembly,), plans, memory)
        return slider

    def _can_stay(self, assembly: Assembly, events: _Events) -> Steps[bool]:
        stuck = [_members(pieces) for kind, _, pieces in events if kind == _STAYS]
        return can_be_grouped([Counter(assembly[i][0] for i in part) for part in stuck], self._groups)

    def _heft(self, assembly: Assembly, pieces: Sequence[int]) -> tuple[int, int]:
        """Of two sides, that with the heaviest piece stands still, or else that with more cells."""
        return max(self._weights.get(assembly[i][0], 1) for i in pieces), sum(
            len(assembly[i][1]) for i in pieces
        )

    def _lifted(self, assembly: Assembly) -> Iterator[Move]:
        last = max(reversed(range(len(assembly))), key=lambda i: self._heft(assembly, [i]), default=0)
        return (Move((i,), _times(1, self._axes[0].step), True) for i in range(len(assembly)) if i != last)

    def _moves(self, assembly: Assembly, events: _Events) -> Iterator[Move]:
        parts = [(1 << len(assembly)) - 1] * len(assembly)  # by piece
        shifts = [(0, 0, 0)] * len(assembly)

        def positions(pieces: Sequence[int], along: Cell) -> list[int]:
            return [dot(along, cell) + dot(along, shifts[i]) for i in pieces for cell in assembly[i][1]]

        for kind, code, chosen in events:
            if kind == _STAYS:
                continue
            moving, sign = _members(chosen), 1
            standing = _members(rest := parts[moving[0]] & ~chosen)
            if self._heft(assembly, moving) > self._heft(assembly, standing):
                moving, standing, chosen, rest, sign = standing, moving, rest, chosen, -1
            if kind == _SLIDES:
                shift = _times(sign, _unpacked(code))
                for i in moving:
                    shifts[i] = added(shifts[i], shift)
            else:
                axis, sign = self._axes[code // 2], -sign if code % 2 else sign
                along = _times(sign, axis.along)
                overlap = max(positions(standing, along)) - min(positions(moving, along))
                shift = _times(sign * max(1, overlap // dot(axis.along, axis.step) + 1), axis.step)
                for i in (*moving, *standing):
                    parts[i] = chosen if chosen >> i & 1 else rest
            yield Move(moving, shift, kind == _FREES)


def _slices(slider: Slider) -> Steps[None]:
    while not slider.run(_SLICE):
        yield _SLICE * _STEPS_PER_EFFORT


def _located(lattice: Lattice, corner: Cell, cells: frozenset[Cell]) -> tuple[Form, int]:
    form, own = lattice.form_of(cells)
    origin = 0
    for coordinate, low in zip(own, corner, strict=True):
        origin = (origin << AXIS_BITS) + coordinate - low
    return form, origin


def _unpacked(vector: int) -> Cell:
    half = 1 << AXIS_BITS - 1
    biased = vector + sum(half << AXIS_BITS * field for field in range(3))
    return tuple((biased >> AXIS_BITS * field) % (2 * half) - half for field in (2, 1, 0))


def _times(factor: int, vector: Cell) -> Shift:
    return factor * vector[0], factor * vector[1], factor * vector[2]


def _members(pieces: int) -> tuple[int, ...]:
    return tuple(i for i in range(pieces.bit_length()) if pieces >> i & 1)
