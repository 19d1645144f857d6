"""A position: a board on which some pieces are already placed."""

from collections.abc import Iterator

from fastpoly._checks import show
from fastpoly.errors import InputError
from fastpoly.shapes import forms
from fastpoly.shapes.forms import Cell
from fastpoly.shapes.shape import shape_of
from fastpoly.tiling.pieces import Kind
from fastpoly.tiling.solution import Placement


def placed_pieces(marks: dict[Cell, str], kinds: tuple[Kind, ...]) -> tuple[Placement, ...]:
    """Letters are only labels: the cells of one are a piece, or else each connected group of them is."""
    kind_of = {form: kind for kind in kinds for form in kind.forms}
    by_letter: dict[str, list[Cell]] = {}
    for cell, mark in marks.items():
        if mark != ".":
            by_letter.setdefault(mark, []).append(cell)
    placements = []
    used = dict.fromkeys((kind.piece for kind in kinds), 0)
    for letter, cells in by_letter.items():
        for group in [cells] if forms.form_of(cells)[0] in kind_of else _connected_groups(cells):
            form = forms.form_of(group)[0]
            where = f"the piece {show(letter)} at {min(group)}"
            if form not in kind_of:
                shape = shape_of(form)
                raise InputError(
                    f"{where} is {shape.name or shape._picture()}, which is not in the set as it lies"
                )
            kind = kind_of[form]
            used[kind.piece] += 1
            if used[kind.piece] > kind.high:
                raise InputError(f"{where} is one {kind.describe()} too many: the set has {kind.high}")
            placements.append(Placement(kind.piece, frozenset(group)))
    return tuple(placements)


def _connected_groups(cells: list[Cell]) -> Iterator[list[Cell]]:
    unseen = set(cells)
    for start in cells:
        if start in unseen:
            unseen.remove(start)
            group = [start]
            for cell in group:
                around = {
                    (*cell[:i], cell[i] + step, *cell[i + 1 :]) for i in range(len(cell)) for step in (-1, 1)
                }
                group += around & unseen
                unseen -= around
            yield group
