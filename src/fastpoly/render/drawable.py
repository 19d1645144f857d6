"""The methods with which an object draws itself. Each back end loads when it is first used."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, TextIO

from fastpoly._checks import show
from fastpoly.errors import FastpolyError, InputError
from fastpoly.render.drawing import Drawing

if TYPE_CHECKING:
    from fastpoly.render.scene import Scene

_EXTRAS = {"png": ("Pillow", "PIL.Image"), "pdf": ("ReportLab", "reportlab.pdfgen.canvas")}


class Drawable(ABC):
    """A mixin: a subclass says what to draw, and gets text, SVG, PNG, PDF and display in Jupyter."""

    __slots__ = ()

    @abstractmethod
    def _drawing(self) -> Drawing:
        """What to draw."""

    def _scene(self) -> "Scene":
        """What SVG and PNG show."""
        from fastpoly.render.staging import stage

        return stage(self._drawing())

    def _pages(self) -> "Iterable[Scene]":
        """What a PDF file shows."""
        return [self._scene()]

    def __str__(self) -> str:
        from fastpoly.render.text import to_text

        return to_text(self._drawing())

    def show(self, file: TextIO | None = None) -> None:
        """Print the picture: in colour on a terminal, unless NO_COLOR is set."""
        from fastpoly.render.text import text_for

        stream = open_stream(file)
        print(text_for(stream, self._drawing()), file=stream)

    def to_svg(self) -> str:
        """The picture as an SVG document."""
        from fastpoly.render.svg import to_svg

        return to_svg(scene_of(self))

    def to_png(self) -> bytes:
        """The picture as the bytes of a PNG file. This needs the `png` extra."""
        _require_extra("png")
        from fastpoly.render.png import to_png

        return to_png(scene_of(self))

    def to_pdf(self) -> bytes:
        """The picture as the bytes of a vector PDF file. This needs the `pdf` extra."""
        _require_extra("pdf")
        from fastpoly.render.pdf import to_pdf

        return to_pdf(self._pages())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a file whose name ends in .svg, .png or .pdf."""
        writers = {"svg": lambda: self.to_svg().encode(), "png": self.to_png, "pdf": self.to_pdf}
        content = writers[picture_format(path)]()
        with open(path, "wb") as file:
            file.write(content)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def scene_of(drawable: Drawable) -> "Scene":
    return drawable._scene()


def open_stream(file: TextIO | None) -> TextIO:
    """Where `show` prints."""
    stream = sys.stdout if file is None else file
    if not hasattr(stream, "write"):
        raise InputError(f"show prints to an open file, not to {show(file)}: use save for a picture file")
    return stream


def picture_format(path: str | os.PathLike[str]) -> str:
    """The format that `path` asks for, "svg", "png" or "pdf", provided that it can be written here."""
    try:
        name = os.fsdecode(path)
    except TypeError:
        raise InputError(f"a picture is saved to a path, not to {show(path)}") from None
    if not name.lower().endswith((".svg", ".png", ".pdf")):
        raise InputError(f"the name of a picture must end in .pdf, .svg or .png, unlike {show(name)}")
    suffix = name[-3:].lower()
    if suffix in _EXTRAS:
        _require_extra(suffix)
    return suffix


def _require_extra(extra: str) -> None:
    library, module = _EXTRAS[extra]
    try:
        import_module(module)
    except ImportError:
        raise FastpolyError(
            f"{extra.upper()} needs {library}, which is the `{extra}` extra: "
            f"run `pip install {library.lower()}`, or save as SVG"
        ) from None
