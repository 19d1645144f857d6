"""A piece."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Mapping
from itertools import product
from typing import TYPE_CHECKING, Protocol, TypeAlias, final

from fastpoly._checks import show, whole, within_limit
from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.render import Drawable, Drawing, Workpiece
from fastpoly.render.drawing import UNSAFE
from fastpoly.shapes import forms, geometry, names, pictures
from fastpoly.shapes.cells import read_source
from fastpoly.shapes.forms import Cell, Form, Motion
from fastpoly.shapes.lattice import SQUARE, Lattice, lattice_named, mixed
from fastpoly.shapes.layout import Color, Layout, Paint, layout_from, painted_orbit, with_colors

if TYPE_CHECKING:
    from typing import Self

_LARGEST_PICTURE = 1000  # in a repr
_LONGEST_NAME = 100


class _ArrayLike(Protocol):
    def __array__(self) -> object: ...


Source: TypeAlias = "str | bytes | _ArrayLike | Iterable[Iterable[object]] | Cells"
"""A picture, a mask or a collection of cells."""


class Cells(Drawable):
    """The base of Shape and Board."""

    __slots__ = ("_layout",)
    _layout: Layout

    @property
    def lattice(self) -> str:
        """One of "square", "hex", "triangle" and "ball"."""
        return self._layout.lattice.name

    @property
    def colors(self) -> dict[Cell, Color]:
        """The colour of each cell that has one."""
        return self._layout.colors()

    def __len__(self) -> int:
        return forms.size_of(self._layout.form)

    @classmethod
    def _of(cls, layout: Layout) -> Self:
        made = cls.__new__(cls)
        made._layout = layout
        return made


@final
@public()
class Shape(Cells):
    """A piece: a set of cells without a place.

    Shapes are equal when one can be slid onto the other, colours included, whatever their names. A shape in
    one layer is 2-D, unless it is of balls.

    Parameters
    ----------
    source : str, bytes, array, iterable of cells, Shape or Board
        A name such as "U5", a picture such as "#.#/###", a boolean mask, or the cells themselves.
    lattice : {"square", "hex", "triangle", "ball"}, optional
        By default that of the source, or else "square".
    colors : dict, optional
        From cells of the source to their colours, which limit where the piece may lie on a coloured board.
    name : str, optional
        What pictures, messages and exported data call the piece. A Shape that is the source keeps its own.

    Raises
    ------
    InputError
        If the source cannot be read or has no cell, or if the name is blank or cannot be printed.

    Examples
    --------
    >>> Shape("U5") == Shape("#.#/###") == Shape([(7, 1), (7, 3), (8, 1), (8, 2), (8, 3)])
    True
    >>> Shape("###/###", name="Slab")
    Shape('###/###', name='Slab')
    """

    __slots__ = ("_name",)
    _name: str | None

    def __init__(
        self,
        source: Source,
        lattice: str | None = None,
        colors: Mapping[Cell, Color | None] | None = None,
        name: str | None = None,
    ) -> None:
        inherited = source._name if isinstance(source, Shape) else None
        self._name = inherited if name is None else _checked_name(name)
        if isinstance(source, str) and (named := names.named_form(source.strip())):
            layout = _placeless(names.lattice_for(source.strip(), lattice), named)
        elif isinstance(source, str) and _is_name(source.strip(), lattice):
            raise names.unknown_name(source.strip())
        else:
            layout, optional = read_layout(source, lattice, "shape")
            if optional:
                raise InputError("the picture has optional cells, which only a board can have")
        if not layout.form:
            raise InputError("the shape is empty: it has no cell")
        if colors is not None:
            layout = with_colors(layout, colors, "shape")
        self._layout = _placeless(layout.lattice, layout.form, layout.paint)

    @property
    def cells(self) -> frozenset[Cell]:
        """The cells, with every coordinate starting from 0. Triangles may have to start in column 1."""
        return frozenset(self._layout.cells())

    @property
    def name(self) -> str | None:
        """The name that it was given, or else that of the standard piece that it is an orientation of, if any."""
        return self._name or names.name_of(self._layout.form, self._layout.lattice)

    @property
    def is_chiral(self) -> bool:
        """Whether no rotation, in the plane or for a 3-D shape in space, gives the mirror image."""
        lattice, form, corner, paint = self._layout
        rotations = self._motions(False if len(corner) == 2 else None, True)
        if not paint:
            return lattice.turned(form, [lattice.mirror])[0] not in lattice.turned(form, rotations)
        [mirrored] = painted_orbit(lattice, form, paint, [lattice.mirror])
        return mirrored not in painted_orbit(lattice, form, paint, rotations)

    def rotated(self, steps: int = 1) -> Shape:
        """The shape turned clockwise on the page, with its colours and its name. Layers stay in their order.

        Parameters
        ----------
        steps : int, default 1
            How many quarter turns, or sixths of a turn for hexagons and triangles. Below 0 is anticlockwise.

        Returns
        -------
        Shape

        Examples
        --------
        >>> Shape("###/#..").rotated()
        Shape('##/.#/.#')
        """
        turns = _clockwise_turns(self._layout.lattice)
        return self._moved(turns[whole(steps, "steps") % len(turns)])

    def mirrored(self) -> Shape:
        """The mirror image, with left and right swapped. It keeps the colours, and a name that was given.

        Returns
        -------
        Shape

        Examples
        --------
        >>> Shape("###/#..").mirrored()
        Shape('###/..#')
        """
        return self._moved(self._layout.lattice.mirror)

    def orientations(self, *, flip: bool | None = None, rotate: bool = True) -> tuple[Shape, ...]:
        """The distinct shapes that this one can be turned into.

        Parameters
        ----------
        flip : bool, optional
            Whether mirror images count. By default they do for a 2-D shape, which can be turned over.
        rotate : bool, default True
            Whether rotations count.

        Returns
        -------
        tuple of Shape
            In an order that is the same for each of them.

        Examples
        --------
        >>> len(Shape("L4").orientations()), len(Shape("L4").orientations(flip=False))
        (8, 4)
        """
        lattice, form, _, paint = self._layout
        orbit = painted_orbit(lattice, form, paint, self._motions(flip, rotate))
        return tuple(shape_of(form, lattice, paint, self._name) for form, paint in orbit)

    def canonical(self, *, flip: bool | None = None, rotate: bool = True) -> Shape:
        """One of the orientations, the same for each of them.

        Parameters
        ----------
        flip : bool, optional
            Whether mirror images count. By default they do for a 2-D shape, which can be turned over.
        rotate : bool, default True
            Whether rotations count.

        Returns
        -------
        Shape

        Examples
        --------
        >>> Shape("S4").canonical() == Shape("Z4").canonical()
        True
        """
        lattice, form, _, paint = self._layout
        least = geometry.least(lattice.turned(form, self._motions(flip, rotate)))
        if not paint:
            return shape_of(least, lattice, (), self._name)
        return next(s for s in self.orientations(flip=flip, rotate=rotate) if s._layout.form == least)

    def scaled(self, factor: int) -> Shape:
        """The same outline and colours, enlarged. It keeps a name that was given.

        Parameters
        ----------
        factor : int
            How many times as long each side becomes, from 1.

        Returns
        -------
        Shape

        Raises
        ------
        InputError
            For hexagons and balls, which make no larger ones.
        LimitError
            If the shape would have more than 1,048,576 cells.

        Examples
        --------
        >>> Shape("V3").scaled(2)
        Shape('####/####/##../##..')
        """
        lattice, _, corner, _ = self._layout
        factor = whole(factor, "the factor", 1)
        within_limit(len(self) * factor ** len(corner), forms.MAX_CELLS, "cells in a shape")
        blocks = [lattice.block(phase, factor) for phase in range(lattice.phases)]
        colors, enlarged = self.colors, {}
        for cell in self._layout.cells():
            phase = lattice.phase(cell)
            top, left = factor * cell[-2], factor * (cell[-1] - phase)
            for layer in product(*(range(factor * z, factor * (z + 1)) for z in cell[:-2])):
                enlarged.update({(*layer, top + y, left + x): colors.get(cell) for y, x in blocks[phase]})
        layout = layout_from(list(enlarged), lattice).painted(enlarged)
        return shape_of(layout.form, lattice, layout.paint, self._name)

    def __eq__(self, other: object) -> bool:
        return self._layout == other._layout if isinstance(other, Shape) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._layout.form)

    def __reduce__(self) -> tuple[object, ...]:
        if self._name:
            return Shape, (self._layout.cells(), self.lattice, self.colors, self._name)
        if self._layout.lattice is SQUARE and not self._layout.paint:
            return Shape, (self._layout.cells(),)
        return Shape, (self._layout.cells(), self.lattice, self.colors)

    def __repr__(self) -> str:
        lattice, form, _, paint = self._layout
        name = next((name for name, named in names.FORMS.items() if named == form), None)
        parts = [repr(name if name and lattice is SQUARE else picture_of(self))]
        parts += [] if lattice is SQUARE else [f"lattice={lattice.name!r}"]
        parts += [f"colors={self.colors}"] if paint and len(self) <= _LARGEST_PICTURE else []
        parts += [f"name={self._name!r}"] if self._name else []
        return f"Shape({', '.join(parts)})"

    def _moved(self, motion: Motion) -> Shape:
        lattice, form, _, paint = self._layout
        [(form, paint)] = painted_orbit(lattice, form, paint, [motion])
        return shape_of(form, lattice, paint, self._name)

    def _motions(self, flip: bool | None, rotate: bool) -> tuple[Motion, ...]:
        return self._layout.lattice.motions_of(self._layout.form, self._layout.dimensions, flip, rotate)

    def _drawing(self) -> Drawing:
        tiles = self._layout.lattice.tiles
        return Drawing.from_cells(dict.fromkeys(self.cells, 0), tiles=tiles, colors=self.colors)._replace(
            find=lambda key: [0] if pieces_meant(key, {self: ""}) else None, caption=self._name or ""
        )

    def _workpieces(self) -> Iterable[Workpiece]:
        return [workpiece_of(self)]


def layout_of(cells: Cells) -> Layout:
    """The lattice, form, corner and paint of a shape or a board."""
    return cells._layout


def shape_of(form: Form, lattice: Lattice = SQUARE, paint: Paint = (), name: str | None = None) -> Shape:
    shape = Shape._of(_placeless(lattice, form, paint))
    shape._name = name
    return shape


def given_name(shape: Shape) -> str | None:
    """The name that the user gave it, as against a standard one."""
    return shape._name


def pieces_meant(key: object, labels: Mapping[Shape, str]) -> list[Shape]:
    """Those of some labelled pieces that a user's key means: by name or label, or else by the least turning."""
    if not isinstance(key, str | Shape) or not labels:
        return []
    name = key if isinstance(key, str) else key._name
    if name and (named := [piece for piece, label in labels.items() if name in (piece._name, label)]):
        return named
    try:
        shape = Shape(key, next(iter(labels)).lattice)
    except InputError:
        return []
    if shape in labels:
        return [shape]
    lattice, form, _, _ = shape._layout
    for dimensions in 2, 3:
        turned = set(lattice.turned(form, lattice.motions(dimensions, False, True)))
        if found := [piece for piece in labels if piece._layout.form in turned]:
            return found
    return []


def workpiece_of(piece: Shape, cells: Collection[Cell] | None = None) -> Workpiece:
    """A piece, or the copy of it that has these cells, turned to lie as low as it can on its widest base."""

    def height(form: Form) -> tuple[int, int, int]:
        """Last, what is high stands at the back, where it hides least."""
        cells = geometry.coordinates(form, 3)
        base = cells[-1][0]
        return base, -sum(z == base for z, _, _ in cells), sum((base - z) * (y + x) for z, y, x in cells)

    lattice = piece._layout.lattice
    form = piece._layout.form if cells is None else lattice.form_of(cells)[0]
    if not forms.is_flat(form):
        form = min(lattice.turned(form, lattice.motions(3, False, True)), key=height)
    places = [(layer, row, col) for layer, row, col in geometry.coordinates(form, 3)]
    return Workpiece(f"the piece {piece.name or picture_of(piece)}", places, lattice.tiles)


def picture_of(shape: Shape, largest: int | None = _LARGEST_PICTURE) -> str:
    """A picture on one line, as it may be given for a piece; only its size if it has over `largest` marks."""
    layers, rows, cols = geometry.extents(shape._layout.form)
    if largest is not None and layers * rows * cols > largest:
        return f"<{len(shape)} cells>"
    return pictures.draw(shape._layout.form, shape._layout.lattice)


def is_picture(text: str, lattice: str | None = None) -> bool:
    """Whether `text` is meant as a picture, rather than as a name."""
    return pictures.is_picture(text, SQUARE if lattice is None else lattice_named(lattice))


def read_layout(source: Source, lattice: str | None, what: str) -> tuple[Layout, list[Cell]]:
    """The cells that a user means, and those that are drawn as optional. `what` is as for `read_source`."""
    wanted = SQUARE if lattice is None else lattice_named(lattice)
    if isinstance(source, Cells):
        if lattice is not None and source._layout.lattice is not wanted:
            raise mixed(repr(source), source._layout.lattice, wanted)
        return source._layout, []
    return read_source(source, wanted, what)


def _placeless(lattice: Lattice, form: Form, paint: Paint = ()) -> Layout:
    return Layout(lattice, form, (0, 0) if forms.is_flat(form) and not lattice.is_solid else (0, 0, 0), paint)


def _checked_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip() or re.search(UNSAFE, name):
        raise InputError(f"the name of a piece must be text that can be printed, not {show(name)}")
    within_limit(len(name), _LONGEST_NAME, "characters in the name of a piece")
    return str(name).strip()


def _clockwise_turns(lattice: Lattice) -> list[Motion]:
    """The rotations that keep each layer, by their angle on the page from 0."""

    def angle(motion: Motion) -> float:
        x, y = lattice.tiles.dot(*lattice.moves[motion].of_shift((0, 0, lattice.phases)))
        return math.atan2(y, x) % math.tau

    return sorted(lattice.motions(2, False, True), key=angle)


def _is_name(text: str, lattice: str | None) -> bool:
    """A word is meant as a name unless it is all marks of a picture; a lone letter is, unless it is a triangle."""
    if not text or not text[0].isalpha() or any(mark in text for mark in "\n/,;"):
        return False
    if len(text) == 1:
        return lattice is None or text.lower() not in lattice_named(lattice).tiles.marks
    return not is_picture(text, lattice)
