"""Several pictures side by side: as one picture, or as the pages of a PDF file."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TextIO, TypeVar

from fastpoly._checks import show, whole, within_limit
from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.render.drawable import Drawable, open_stream, scene_of
from fastpoly.render.drawing import Drawing
from fastpoly.render.scene import BLACK, GREY, Item, Scene, Text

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
    """Anything that draws itself, in rows of `columns`. As a PDF it fills pages of "a4" or "letter" `paper`.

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
    """A user's text, with whatever is not printable spelled out."""
    return "" if text is None else "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


@public()
class Sheet(Drawable):
    """What `sheet` gives. In `one + another`, the second follows below the first, or on a new page."""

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

    def __str__(self) -> str:
        return "\n\n".join(
            "\n".join(filter(None, [heading, None if picture is None else str(picture)]))
            for heading, picture in self._entries()
        )

    def show(self, file: TextIO | None = None) -> None:
        """Print the pictures one below another."""
        stream = open_stream(file)
        for index, (heading, picture) in enumerate(self._entries()):
            print("\n" * (index > 0) + heading, end="\n" * bool(heading), file=stream)
            if picture is not None:
                picture.show(stream)

    def _entries(self) -> Iterator[tuple[str, Drawable | None]]:
        for section in self._sections:
            if section.title:
                yield section.title, None
            yield from zip(section.captions, section.drawables, strict=True)

    def _drawing(self) -> Drawing:
        raise TypeError("a sheet is not a single drawing")

    def _scene(self) -> Scene:
        layouts = [_Layout(section, _TYPE_ON_SCREEN) for section in self._sections]
        width = max(layout.section.columns * (layout.widest + _GAP) for layout in layouts) + _GAP
        items: list[Item] = []
        top = float(_GAP)
        for layout in layouts:
            items += layout.items(range(len(layout.scenes)), _GAP / 2, top, width - _GAP, 1)
            top += layout.title_height + layout.rows * layout.row_height(1)
        return Scene(width, top, items)

    def _pages(self) -> Iterator[Scene]:
        pages = (page for section in self._sections for page in _Layout(section, 1).pages())
        for number, (width, height, items) in enumerate(pages, 1):
            foot = Text(width / 2, height - _MARGIN * 0.7, str(number), _PAGE_NUMBER, GREY)
            yield Scene(width, height, [*items, foot])


class _Layout:
    """A section in a grid of equal slots. Its pictures share one scale, and `zoom` scales its type."""

    def __init__(self, section: _Section, zoom: float) -> None:
        self.section, self._zoom = section, zoom
        self.scenes: Sequence[Scene] = [scene_of(drawable) for drawable in section.drawables]
        self.widest = max(scene.width for scene in self.scenes)
        self.tallest = max(scene.height for scene in self.scenes)
        self.rows = math.ceil(len(self.scenes) / section.columns)
        self.title_height = zoom * _LINE * _TITLE * bool(section.title)
        self._caption_height = zoom * _LINE * _CAPTION * any(section.captions)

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
    ) -> Text:
        size *= self._zoom
        return Text(middle, top + size / 2, text, min(size, width / (_GLYPH * len(text))), BLACK, bold)

    def pages(self) -> Iterator[Scene]:
        columns, (page_width, page_height) = self.section.columns, PAPERS[self.section.paper]
        width, height = page_width - 2 * _MARGIN, page_height - 2 * _MARGIN - self.title_height
        slot = width / columns
        scale = min(_MOST_SCALE, max(slot - _GAP, 0.9 * slot) / self.widest)
        rows = int(height / self.row_height(scale))
        if rows == 0 or (rows < self.rows and (rows + 1) * self.row_height(_SQUEEZE * scale) <= height):
            rows += 1
            scale = (height / rows - self.row_height(0)) / self.tallest
        for first in range(0, len(self.scenes), rows * columns):
            indices = range(first, min(first + rows * columns, len(self.scenes)))
            yield Scene(page_width, page_height, list(self.items(indices, _MARGIN, _MARGIN, width, scale)))
