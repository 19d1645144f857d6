"""A piece."""

from __future__ import annotations

from typing import Any, final

from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.render import Drawable, Drawing
from fastpoly.shapes import forms, geometry, names, pictures
from fastpoly.shapes.cells import read_cells
from fastpoly.shapes.forms import Cell, Form

_LARGEST_PICTURE = 1000  # in a repr


@final
@public()
class Shape(Drawable):
    """A set of cells without a place: from a name, a picture, a mask or cells.

    Shapes are equal when one can be slid onto the other. A shape in one layer is 2-D.

    >>> Shape("U5") == Shape("#.#/###") == Shape([(7, 1), (7, 3), (8, 1), (8, 2), (8, 3)])
    True
    """

    __slots__ = ("_form",)
    _form: Form

    def __init__(self, source: Any) -> None:
        if isinstance(source, Shape):
            self._form = source._form
        elif isinstance(source, str) and (named := names.named_form(source.strip())):
            self._form = named
        elif isinstance(source, str) and _is_name(source.strip()):
            raise names.unknown_name(source.strip())
        else:
            self._form = forms.form_of(read_cells(source, "shape"))[0]
        if not self._form:
            raise InputError("the shape is empty: it has no cell")

    @property
    def cells(self) -> frozenset[Cell]:
        """The cells, with every coordinate starting from 0."""
        return frozenset(geometry.coordinates(self._form, self._dimensions))

    @property
    def name(self) -> str | None:
        """The name of the piece that this is an orientation of, if it has one."""
        return names.name_of(self._form)

    @property
    def is_chiral(self) -> bool:
        """Whether no rotation, in the plane or for a 3-D shape in space, gives the mirror image."""
        [mirrored] = geometry.turned(self._form, [forms.LEFT_RIGHT_MIRROR])
        return mirrored not in geometry.turned(self._form, forms.motions(self._dimensions, False, True))

    def orientations(self, *, flip: bool | None = None, rotate: bool = True) -> tuple[Shape, ...]:
        """The distinct shapes that this one can be turned into, with `flip` and `rotate` as for a Tiling."""
        return tuple(map(shape_of, forms.orbit(self._form, forms.motions(self._dimensions, flip, rotate))))

    def canonical(self, *, flip: bool | None = None, rotate: bool = True) -> Shape:
        """One of the orientations, the same for each of them."""
        return shape_of(
            geometry.least(geometry.turned(self._form, forms.motions(self._dimensions, flip, rotate)))
        )

    def __len__(self) -> int:
        return forms.size_of(self._form)

    def __eq__(self, other: object) -> bool:
        return self._form == other._form if isinstance(other, Shape) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._form)

    def __reduce__(self) -> tuple[object, ...]:
        return Shape, (sorted(self.cells),)

    def __repr__(self) -> str:
        name = next((name for name, form in names.FORMS.items() if form == self._form), None)
        return f"Shape({name or self._picture()!r})"

    @property
    def _dimensions(self) -> int:
        return 2 if forms.is_flat(self._form) else 3

    def _picture(self) -> str:
        layers, rows, cols = geometry.extents(self._form)
        return (
            pictures.draw(self._form) if layers * rows * cols <= _LARGEST_PICTURE else f"<{len(self)} cells>"
        )

    def _drawing(self) -> Drawing:
        return Drawing.from_cells(dict.fromkeys(self.cells, 0))


def shape_of(form: Form) -> Shape:
    shape = Shape.__new__(Shape)
    shape._form = form
    return shape


def _is_name(text: str) -> bool:
    """A word is meant as a name unless it is all marks of a picture; a lone letter always is."""
    if not text or not text[0].isalpha() or any(mark in text for mark in "\n/,;"):
        return False
    return len(text) == 1 or not pictures.PICTURE_MARKS.issuperset(text)
