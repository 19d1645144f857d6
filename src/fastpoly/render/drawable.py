"""The methods with which an object draws itself. Each back end loads when it is first used."""

from __future__ import annotations

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, TextIO, TypeAlias, TypeVar

from fastpoly._checks import show
from fastpoly.errors import FastpolyError, InputError
from fastpoly.render.drawing import Drawing, Workpiece

if TYPE_CHECKING:
    from fastpoly.render.scene import Scene
    from fastpoly.render.style import PictureStyle

F = TypeVar("F", bound=Callable[..., Any])
ByPiece: TypeAlias = Mapping[Any, object] | bool | None
FontPath: TypeAlias = str | os.PathLike[str] | None

_FONT = {"fonttools": "fontTools.ttLib", "fontpkg-noto-sans": "fontpkg_noto_sans"}
_EXTRAS = {
    "png": ("png", {"pillow": "PIL.Image", **_FONT}),
    "pdf": ("pdf", {"reportlab": "reportlab.pdfgen.canvas", **_FONT}),
    "stl": ("mesh", {"manifold3d": "manifold3d", "trimesh": "trimesh"}),
    "a font in SVG": ("png", {"fonttools": "fontTools.ttLib"}),
}
"""For each format, its extra, and a module of each package in that."""

_OPTIONS = """colors : dict or bool, optional
    The colours of some pieces, as in {"X5": "navy"}. A key is a piece's name, label, picture or Shape, a
    Placement, or a colour that cells were given. A value is a CSS name, "#00f", "#0000ff", or (red, green,
    blue) from 0 to 255. False leaves every piece white.
labels : dict or bool, default True
    False leaves the labels out. A dict, with keys as for `colors`, gives some pieces other labels.
view : {"flat", "solid", "cut"}, optional
    "flat" draws layer by layer, and is the default but for the steps of taking a solid apart. "solid" draws
    in 3-D, with layer 0 on top. "cut" gives the pieces' outlines alone, for a laser cutter.
cell_mm : float, optional
    Draw to scale: the side of a square or a triangle, or the width of a hexagon or a ball, in millimetres.
    It is 10 for "cut" and STL.
gap_mm : float, optional
    The play between two real pieces, of which each gives up half: by default 0.1 for "cut", and 0.2 for STL.
font : str or path, optional
    A TrueType file to set the text in. PNG and PDF otherwise use Noto Sans, and SVG the viewer's fonts."""
_RAISES = """InputError
    For a bad option, a key that is no piece, a letter that the font lacks, or a piece that cannot be made.
LimitError
    If the picture is too large.
FastpolyError
    If the extra that the format needs is not installed."""


def _with_options(method: F) -> F:
    """Put the options and errors that all formats share into a docstring."""
    if method.__doc__:
        indent = method.__doc__.rpartition("\n")[2]
        for mark, text in ("{options}", _OPTIONS), ("{raises}", _RAISES):
            method.__doc__ = method.__doc__.replace(mark, text.replace("\n", "\n" + indent))
    return method


class Drawable(ABC):
    """A mixin: a subclass says what to draw, and gets text, SVG, PNG, PDF, STL and display in Jupyter."""

    __slots__ = ()

    @abstractmethod
    def _drawing(self) -> Drawing:
        """What to draw."""

    def _scene(self, style: PictureStyle) -> Scene:
        """What SVG and PNG show."""
        from fastpoly.render.composing import compose

        return compose(self._drawing(), style)

    def _pages(self, style: PictureStyle) -> Iterable[Scene]:
        """What a PDF file shows."""
        return [self._scene(style)]

    def _workpieces(self) -> Iterable[Workpiece]:
        """What a printer or a laser cutter makes."""
        return self._drawing().workpieces()

    def __str__(self) -> str:
        from fastpoly.render.text import to_text

        return to_text(self._drawing())

    def show(self, file: TextIO | None = None) -> None:
        """Print the picture: in colour on a terminal, unless NO_COLOR is set, and in ASCII where it must be.

        Below a position, it prints the pieces that are left. A sheet's pictures come one below another.

        Parameters
        ----------
        file : text file, optional
            Where to print; by default standard output.

        Raises
        ------
        InputError
            If `file` is not an open file.

        Examples
        --------
        >>> from fastpoly import Shape
        >>> Shape("I2").show()
        ┌───────┐
        │ #   # │
        └───────┘
        """
        self._show(open_stream(file))

    def _show(self, stream: TextIO) -> None:
        from fastpoly.render.text import text_for

        print(text_for(stream, self._drawing()), file=stream)

    @_with_options
    def to_svg(
        self,
        *,
        colors: ByPiece = None,
        labels: ByPiece = True,
        view: str | None = None,
        cell_mm: float | None = None,
        gap_mm: float | None = None,
        font: FontPath = None,
    ) -> str:
        """The picture as an SVG document.

        Parameters
        ----------
        {options}

        Returns
        -------
        str

        Raises
        ------
        {raises}

        Examples
        --------
        >>> from fastpoly import Shape
        >>> "#000080" in Shape("X5").to_svg(colors={"X5": "navy"})
        True
        """
        return self._file("svg", colors, labels, view, cell_mm, gap_mm, font).decode()

    @_with_options
    def to_png(
        self,
        *,
        colors: ByPiece = None,
        labels: ByPiece = True,
        view: str | None = None,
        cell_mm: float | None = None,
        gap_mm: float | None = None,
        font: FontPath = None,
    ) -> bytes:
        """The picture as a PNG file. This needs the `png` extra.

        Parameters
        ----------
        {options}

        Returns
        -------
        bytes

        Raises
        ------
        {raises}

        Examples
        --------
        >>> from fastpoly import Shape
        >>> Shape("X5").to_png(view="solid")[1:4]
        b'PNG'
        """
        return self._file("png", colors, labels, view, cell_mm, gap_mm, font)

    @_with_options
    def to_pdf(
        self,
        *,
        colors: ByPiece = None,
        labels: ByPiece = True,
        view: str | None = None,
        cell_mm: float | None = None,
        gap_mm: float | None = None,
        font: FontPath = None,
    ) -> bytes:
        """The picture as a vector PDF file. This needs the `pdf` extra.

        Parameters
        ----------
        {options}

        Returns
        -------
        bytes

        Raises
        ------
        {raises}

        Examples
        --------
        >>> from fastpoly import Shape
        >>> Shape("X5").to_pdf(cell_mm=15)[1:4]
        b'PDF'
        """
        return self._file("pdf", colors, labels, view, cell_mm, gap_mm, font)

    @_with_options
    def save(
        self,
        path: str | os.PathLike[str],
        *,
        colors: ByPiece = None,
        labels: ByPiece = True,
        view: str | None = None,
        cell_mm: float | None = None,
        gap_mm: float | None = None,
        font: FontPath = None,
    ) -> None:
        """Write the picture to a file, or the pieces to a file for a 3-D printer.

        Parameters
        ----------
        path : str or path
            It ends in .svg, .png, .pdf or .stl. An STL file holds the pieces laid apart, and needs the `mesh` extra.
        {options}

        Raises
        ------
        {raises}

        Examples
        --------
        >>> from fastpoly import Shape
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     Shape("X5").save(f"{folder}/x.svg", view="cut", cell_mm=20)
        """
        content = self._file(picture_format(path), colors, labels, view, cell_mm, gap_mm, font)
        with open(path, "wb") as file:
            file.write(content)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _file(self, format: str, *options: Any) -> bytes:
        style = checked_style(format, *options)
        to_scale = style.cell_mm is not None
        if style.cell_mm and format == "stl":
            from fastpoly.render.stl import to_stl

            return to_stl(self._workpieces(), style.cell_mm, style.gap_mm)
        if style.cell_mm and style.view == "cut":
            from fastpoly.render.outlines import cut_scene

            pages: Iterable[Scene] = [cut_scene(self._workpieces(), style.cell_mm, style.gap_mm)]
        else:
            pages = self._pages(style) if format == "pdf" else [self._scene(style)]
        if format == "pdf":
            from fastpoly.render.pdf import to_pdf

            content = to_pdf(pages, style.font)
        elif format == "png":
            from fastpoly.render.png import to_png

            content = to_png(next(iter(pages)), to_scale, style.font)
        else:
            from fastpoly.render.svg import to_svg

            content = to_svg(next(iter(pages)), to_scale, style.font).encode()
        style.check_keys()
        return content


def checked_style(format: str, *options: Any, **named: Any) -> PictureStyle:
    """The options of a file, provided that it can be written here."""
    from fastpoly.render.style import PictureStyle

    style = PictureStyle(format, *options, **named)
    _require(format, style.font)
    if style.font is not None:
        from fastpoly.render.fonts import Typeface

        Typeface(style.font)
    return style


def open_stream(file: TextIO | None) -> TextIO:
    """Where `show` prints."""
    stream = sys.stdout if file is None else file
    if not hasattr(stream, "write"):
        raise InputError(f"show prints to an open file, not to {show(file)}: use save for a picture file")
    return stream


def picture_format(path: str | os.PathLike[str]) -> str:
    """The format that `path` asks for, "svg", "png", "pdf" or "stl", provided that it can be written here."""
    try:
        name = os.fsdecode(path)
    except TypeError:
        raise InputError(f"a picture is saved to a path, not to {show(path)}") from None
    if not name.lower().endswith((".svg", ".png", ".pdf", ".stl")):
        raise InputError(f"the name of a picture must end in .stl, .pdf, .svg or .png, unlike {show(name)}")
    _require(suffix := name[-3:].lower())
    return suffix


def _require(format: str, font: str | None = None) -> None:
    what = "a font in SVG" if font and format == "svg" else format
    extra, packages = _EXTRAS.get(what, ("", {}))
    try:
        for module in packages.values():
            import_module(module)
    except ImportError:
        raise FastpolyError(
            f"{what.replace(format, format.upper())} needs the `{extra}` extra: run `pip install {' '.join(packages)}`"
        ) from None
