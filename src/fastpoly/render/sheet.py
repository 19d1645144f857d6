"""Several pictures side by side: as one picture, or as the pages of a PDF file."""

from __future__ import annotations

import math
import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TextIO, TypeVar

from fastpoly._checks import show, whole, within_limit
from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.render.drawable import Drawable
from fastpoly.render.drawing import UNSAFE, Drawing, Workpiece
from fastpoly.render.figure import width_of
from fastpoly.render.scene import BLACK, GREY, Inscription, Item, Scene
from fastpoly.render.style import PictureStyle
from fastpoly.render.text import encodable

T = TypeVar("T")

MAX_PICTURES = 10_000
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}

_MARGIN, _GAP = 40, 16  # in points on a page, as are the sizes of type
_TITLE, _CAPTION, _PAGE_NUMBER = 16, 10, 9
_LINE = 1.8  # the height of a line, for type of size 1
_GLYPH = 0.6  # about its widest average width
_TYPE_ON_SCREEN = 1.8  # type is this much larger where pictures keep their own size
_SQUEEZE = 0.75  # pictures shrink to this share of their size, if a page then holds another row
_MOST_SCALE = 0.85  # a square cell is then 12 mm


class _Section(NamedTuple):
    """Pictures that are laid out alike, and begin on a new page."""

    drawables: tuple[Drawable, ...]
    captions: tuple[str, ...]
    title: str
    columns: int
    paper: str


def sheet(
    drawables: Iterable[Drawable],
    columns: int = 2,
    *,
    captions: Iterable[object] | None = None,
    title: str | None = None,
    paper: str = "a4",
) -> Sheet:
    """Lay pictures out in rows, all at one scale.

    Parameters
    ----------
    drawables : iterable
        Up to 10,000 things that draw themselves: shapes, boards, tilings, puzzles, solutions or sheets.
    columns : int, default 2
        How many stand side by side. A page that is drawn to scale may hold fewer.
    captions : iterable, optional
        A line of text for each picture.
    title : str, optional
        A heading, which a PDF file repeats on each page.
    paper : {"a4", "letter"}, default "a4"
        The size of a PDF file's pages.

    Returns
    -------
    Sheet

    Raises
    ------
    InputError
        If there is no picture, or not one caption for each.
    LimitError
        If there are too many pictures.

    Examples
    --------
    >>> from fastpoly import rect
    >>> print(sheet([rect(1, 1)], captions=["One cell"]))
    One cell
    ┌───┐
    │ · │
    └───┘
    """
    pictures = _listed(drawables, "drawables")
    if not pictures:
        raise InputError("a sheet needs at least one picture")
    for picture in pictures:
        if not isinstance(picture, Drawable):
            raise InputError(
                f"a sheet holds things that draw themselves, such as solutions, not {show(picture)}"
            )
    words = [""] * len(pictures) if captions is None else _listed(captions, "captions")
    if len(words) != len(pictures):
        raise InputError(
            f"there must be a caption for each of the {len(pictures)} pictures, not {len(words)}"
        )
    if not isinstance(paper, str) or paper.lower() not in PAPERS:
        raise InputError(f"paper must be 'a4' or 'letter', not {show(paper)}")
    across = min(whole(columns, "columns", 1), len(pictures))
    return Sheet([(tuple(pictures), tuple(map(_one_line, words)), _one_line(title), across, paper.lower())])


def _listed(items: Iterable[T], what: str) -> list[T]:
    if isinstance(items, str | bytes | Drawable) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list or another iterable, not {show(items)}")
    found = list(islice(items, MAX_PICTURES + 1))
    within_limit(len(found), MAX_PICTURES, "pictures on a sheet")
    return found


def _one_line(text: object) -> str:
    """A user's text, with control characters spelled out."""
    return "" if text is None else re.sub(UNSAFE, lambda match: ascii(match[0])[1:-1], str(text))


class Series(Drawable):
    """A mixin for what draws itself as several pictures: a subclass gives their sheet."""

    __slots__ = ()

    @abstractmethod
    def _sheet(self) -> Sheet:
        """What to draw."""

    def __str__(self) -> str:
        return "\n\n".join(
            "\n".join(filter(None, [heading, None if picture is None else str(picture)]))
            for heading, picture in self._entries()
        )

    def _show(self, stream: TextIO) -> None:
        for index, (heading, picture) in enumerate(self._entries()):
            print("\n" * (index > 0) + encodable(stream, heading), end="\n" * bool(heading), file=stream)
            if picture is not None:
                picture.show(stream)

    def _entries(self) -> Iterator[tuple[str, Drawable | None]]:
        for section in self._sheet()._sections:
            if section.title:
                yield section.title, None
            yield from zip(section.captions, section.drawables, strict=True)

    def _drawing(self) -> Drawing:
        raise TypeError("a sheet is not a single drawing")

    def _workpieces(self) -> Iterable[Workpiece]:
        pictures = (picture for _, picture in self._entries() if picture is not None)
        return (piece._replace(in_place=False) for picture in pictures for piece in picture._workpieces())

    def _scene(self, style: PictureStyle) -> Scene:
        zoom = _TYPE_ON_SCREEN if style.cell_mm is None else 1
        layouts = [_Slots(section, style, zoom) for section in self._sheet()._sections]
        width = max(layout.width for layout in layouts) + _GAP
        items: list[Item] = []
        top = float(_GAP)
        for layout in layouts:
            items += layout.items(range(len(layout.scenes)), _GAP / 2, top, width - _GAP, 1)
            top += layout.title_height + layout.rows * layout.row_height(1)
        return Scene(width, top, items)

    def _pages(self, style: PictureStyle) -> Iterator[Scene]:
        pages = (page for section in self._sheet()._sections for page in _Slots(section, style, 1).pages())
        for number, (width, height, items) in enumerate(pages, 1):
            foot = Inscription(width / 2, height - _MARGIN * 0.7, str(number), _PAGE_NUMBER, GREY)
            yield Scene(width, height, [*items, foot])


@public()
class Sheet(Series):
    """Pictures in rows, as `sheet` gives them: one picture in SVG and PNG, and numbered pages in PDF.

    In `one + another`, the second follows below the first, or on a new page. With view="cut" or as STL, a sheet
    gives the pieces of all its pictures.

    Parameters
    ----------
    sections : iterable
        For each part, its pictures, captions, title, columns and paper. Call `sheet`, which checks them.

    Examples
    --------
    >>> from fastpoly import Shape
    >>> sheet([Shape("T4")], title="Front") + sheet([Shape("L4"), Shape("S4")], title="Back")
    <Sheet of 3 pictures>
    """

    __slots__ = ("_sections",)

    def __init__(
        self, sections: Iterable[tuple[tuple[Drawable, ...], tuple[str, ...], str, int, str]]
    ) -> None:
        self._sections = tuple(_Section(*section) for section in sections)

    def __add__(self, other: Sheet) -> Sheet:
        return Sheet(self._sections + other._sections) if isinstance(other, Sheet) else NotImplemented

    def __reduce__(self) -> tuple[object, ...]:
        return Sheet, ([tuple(section) for section in self._sections],)

    def __repr__(self) -> str:
        return f"<Sheet of {sum(len(section.drawables) for section in self._sections)} pictures>"

    def _sheet(self) -> Sheet:
        return self


class _Slots:
    """A section in a grid of equal slots. Its pictures share one scale, and `zoom` scales its type."""

    def __init__(self, section: _Section, style: PictureStyle, zoom: float) -> None:
        self.section, self._zoom, self._cell_mm = section, zoom, style.cell_mm
        self.scenes: Sequence[Scene] = [drawable._scene(style) for drawable in section.drawables]
        self.widest = max(scene.width for scene in self.scenes)
        self.tallest = max(scene.height for scene in self.scenes)
        self.rows = math.ceil(len(self.scenes) / section.columns)
        self.title_height = zoom * _LINE * _TITLE * bool(section.title)
        self._caption_height = zoom * _LINE * _CAPTION * any(section.captions)

    @property
    def width(self) -> float:
        """What the pictures need at their own size, and their captions in type of three quarters its size."""
        caption = 0.75 * self._zoom * _CAPTION * _GLYPH * min(max(map(width_of, self.section.captions)), 60)
        return self.section.columns * (max(self.widest, caption) + _GAP)

    def row_height(self, scale: float) -> float:
        return self._caption_height + scale * self.tallest + _GAP

    def items(self, indices: range, left: float, top: float, width: float, scale: float) -> Iterator[Item]:
        """The title and some of the pictures, in an area of this width."""
        columns = self.section.columns
        if self.section.title:
            yield self._text(self.section.title, left + width / 2, top, width, _TITLE, bold=True)
        for place, index in enumerate(indices):
            middle = left + (place % columns + 0.5) * width / columns
            y = top + self.title_height + place // columns * self.row_height(scale)
            if caption := self.section.captions[index]:
                yield self._text(caption, middle, y + 0.4 * self._zoom * _CAPTION, width / columns, _CAPTION)
            scene = self.scenes[index]
            yield from scene.placed(middle - scale * scene.width / 2, y + self._caption_height, scale)

    def _text(
        self, text: str, middle: float, top: float, width: float, size: float, bold: bool = False
    ) -> Inscription:
        size *= self._zoom
        return Inscription(
            middle, top + size / 2, text, min(size, width / (_GLYPH * max(1, width_of(text)))), BLACK, bold
        )

    def pages(self) -> Iterator[Scene]:
        page_width, page_height = PAPERS[self.section.paper]
        width, height = page_width - 2 * _MARGIN, page_height - 2 * _MARGIN - self.title_height
        rows, scale = self._fitted(width, height) if self._cell_mm is None else self._to_scale(width, height)
        each = rows * self.section.columns
        for first in range(0, len(self.scenes), each):
            indices = range(first, min(first + each, len(self.scenes)))
            yield Scene(page_width, page_height, list(self.items(indices, _MARGIN, _MARGIN, width, scale)))

    def _fitted(self, width: float, height: float) -> tuple[int, float]:
        """The rows on a page, and their scale."""
        slot = width / self.section.columns
        scale = min(_MOST_SCALE, max(slot - _GAP, 0.9 * slot) / self.widest)
        rows = int(height / self.row_height(scale))
        if rows == 0 or (rows < self.rows and (rows + 1) * self.row_height(_SQUEEZE * scale) <= height):
            rows += 1
            scale = (height / rows - self.row_height(0)) / self.tallest
        return rows, scale

    def _to_scale(self, width: float, height: float) -> tuple[int, float]:
        """The same where the pictures may not shrink, so that columns give way."""
        share = min(width / self.widest, (height - self.row_height(0)) / self.tallest)
        if share < 1 and self._cell_mm:
            raise InputError(
                f"with cells of {self._cell_mm:g} mm, a picture does not fit on {self.section.paper} paper: "
                f"cell_mm can be {math.floor(10 * share * self._cell_mm) / 10:g} at most"
            )
        self.section = self.section._replace(columns=min(self.section.columns, int(width / self.widest)))
        return max(1, int(height / self.row_height(1))), 1
