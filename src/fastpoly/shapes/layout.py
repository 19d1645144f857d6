"""What a shape and a board have in common, as the rest of the package sees it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from fastpoly._checks import show, whole
from fastpoly.errors import InputError
from fastpoly.shapes import forms
from fastpoly.shapes.forms import Cell, Form, Motion
from fastpoly.shapes.lattice import Lattice

Color: TypeAlias = str | int | tuple[int, ...]
Paint: TypeAlias = tuple[Color | None, ...]
"""The colour of each cell of a form, or None for a plain one. It is empty if all are plain."""


class Layout(NamedTuple):
    """Cells on a lattice. They are those of `form`, shifted by `corner`."""

    lattice: Lattice
    form: Form
    corner: Cell
    paint: Paint = ()

    @property
    def dimensions(self) -> int:
        return len(self.corner)

    def cells(self) -> list[Cell]:
        """In reading order."""
        return forms.cells_of(self.form, self.corner)

    def colors(self) -> dict[Cell, Color]:
        pairs = zip(self.cells(), self.paint, strict=True) if self.paint else ()
        return {cell: color for cell, color in pairs if color is not None}

    def painted(self, colors: Mapping[Cell, Color | None]) -> Layout:
        """With these colours alone. Those of cells that it lacks are passed over."""
        if not colors and not self.paint:
            return self
        paint = tuple(map(colors.get, self.cells()))
        return self._replace(paint=paint if any(color is not None for color in paint) else ())


def layout_from(cells: list[Cell], lattice: Lattice) -> Layout:
    cells = solid_cells(cells, lattice)
    form, corner = lattice.form_of(cells)
    return Layout(lattice, form, (0, 0, 0) if lattice.is_solid and not cells else corner)


def solid_cells(cells: list[Cell], lattice: Lattice) -> list[Cell]:
    """On a lattice that has no 2-D cells, (row, col) is in layer 0."""
    return [(0, *cell) for cell in cells] if lattice.is_solid and cells and len(cells[0]) == 2 else cells


def with_colors(layout: Layout, colors: object, what: str) -> Layout:
    """`layout` with the colours that a user gave, checked. `what` is "board" or "shape", for errors."""
    if not isinstance(colors, Mapping):
        raise InputError(f"colors must be a dict from cells to colours, not {show(colors)}")
    cells = set(layout.cells())
    checked = {}
    for key, color in colors.items():
        [cell] = solid_cells([key], layout.lattice) if isinstance(key, tuple) else [key]
        if cell not in cells:
            raise InputError(f"{show(key)} is given a colour, but it is no cell of the {what}")
        checked[cell] = _checked_color(color)
    return layout.painted(checked)


def turned_paint(lattice: Lattice, form: Form, paint: Paint, motion: Motion) -> Paint:
    """The paint of the form after the motion."""
    return tuple(map(paint.__getitem__, lattice.sources(form, motion))) if paint else ()


def painted_orbit(
    lattice: Lattice, form: Form, paint: Paint, motions: Iterable[Motion]
) -> tuple[tuple[Form, Paint], ...]:
    """As `Lattice.orbit`, but orientations that differ only in their colours are distinct."""
    if not paint:
        return tuple((turned, ()) for turned in lattice.orbit(form, motions))
    found = {(lattice.turned(form, [m])[0], turned_paint(lattice, form, paint, m)) for m in motions}
    return tuple(sorted(found, key=lambda member: (member[0], repr(member[1]))))


def _checked_color(color: object) -> Color | None:
    if color is None:
        return None
    if isinstance(color, str):
        return str.__str__(color)
    what = "a colour that is not a name"
    if type(color).__name__ in ("bool", "bool_"):
        return int(bool(color))
    return tuple(whole(part, what) for part in color) if isinstance(color, tuple) else whole(color, what)
