"""The options of a picture, checked, and what they change in a drawing."""

from __future__ import annotations

import math
import os
from collections.abc import Collection, Mapping
from numbers import Real

from fastpoly._checks import flag, show
from fastpoly.errors import InputError
from fastpoly.render.drawing import BLANK, VIEWS, Drawing
from fastpoly.render.palette import stated_color
from fastpoly.render.scene import WHITE, Color

_CELL_MM, _LEAST_CELL_MM, _MOST_CELL_MM = 10, 0.1, 1000
_GAP_MM = {"stl": 0.2, "cut": 0.1}
_MOST_GAP = 0.4  # of a cell; at 0.5, nothing would be left between two hexagons of a piece


class PictureStyle:
    """The options of one call. It notes which keys of `colors` and `labels` have met a piece."""

    def __init__(
        self,
        format: str = "svg",
        colors: object = True,
        labels: object = True,
        view: str | None = None,
        cell_mm: float | None = None,
        gap_mm: float | None = None,
        font: str | os.PathLike[str] | None = None,
    ) -> None:
        if view is not None and not (isinstance(view, str) and view in VIEWS):
            raise InputError(f"view must be 'flat', 'solid' or 'cut', not {show(view)}")
        if format == "stl" and view not in (None, "solid"):
            raise InputError(f"view={view!r} is for .svg, .png and .pdf: an STL file holds solids")
        if not isinstance(font, str | os.PathLike | None):
            raise InputError(f"font must be the path of a font file, not {show(font)}")
        self.view, self.font = view, None if font is None else os.fsdecode(font)
        self.has_colors, given = _choice(colors, "colors")
        self.colors = {key: _color(key, color) for key, color in given.items()}
        self.has_labels, given = _choice(labels, "labels")
        self.labels = {key: "" if text is None else str(text) for key, text in given.items()}
        self._unmatched = dict.fromkeys([*self.colors, *self.labels])

        usual_gap = _GAP_MM.get("stl" if format == "stl" else view or "")
        if usual_gap is None and gap_mm is not None:
            raise InputError("gap_mm is the play between real pieces: it is for view='cut' and STL files")
        if usual_gap is not None and (self._unmatched or self.font):
            raise InputError(
                "colors, labels and font do not go with view='cut' or an STL file, which have none"
            )
        if cell_mm is None and usual_gap is not None:
            cell_mm = _CELL_MM
        self.cell_mm = None if cell_mm is None else _length(cell_mm, "cell_mm", _LEAST_CELL_MM, _MOST_CELL_MM)
        self.gap_mm = 0.0
        if self.cell_mm and usual_gap:
            self.gap_mm = _length(
                usual_gap if gap_mm is None else gap_mm, "gap_mm", 0, _MOST_GAP * self.cell_mm
            )

    def applied(self, drawing: Drawing) -> Drawing:
        """The drawing with the user's colours and labels. Where keys overlap, the later one holds."""
        fills, labels = dict(drawing.fills or {}), drawing.labels
        if not self.has_colors:
            fills = {region: WHITE for _, region in drawing.cells() if region != BLANK}
        for key, color in self.colors.items():
            fills.update(dict.fromkeys(self._regions(drawing, key), color))
        tints = {key: self.colors[key] for key in (drawing.colors or {}).values() if key in self.colors}
        for key in tints:
            self._unmatched.pop(key, None)
        if self.labels:
            texts = {
                region: text for key, text in self.labels.items() for region in self._regions(drawing, key)
            }
            labels = {
                **(labels or {}),
                **{at: texts[region] for at, region in drawing.cells() if region in texts},
            }
        return drawing._replace(
            fills=fills,
            labels=labels if self.has_labels else None,
            tints=tints,
        )

    def check_keys(self) -> None:
        """Once every picture is drawn: a key that met nothing is a mistake."""
        for key in self._unmatched:
            raise InputError(f"{show(key)} is given a colour or a label, but the picture has no such piece")

    def _regions(self, drawing: Drawing, key: object) -> Collection[int]:
        found = drawing.find(key) if drawing.find else None
        if found is None and drawing.labels and isinstance(key, str | int):
            label_at, text = drawing.labels.get, str(key)
            found = {
                region for at, region in drawing.cells() if region != BLANK and label_at(at) == text
            } or None
        if found is not None:
            self._unmatched.pop(key, None)
        return found or ()


def _choice(value: object, what: str) -> tuple[bool, Mapping[object, object]]:
    if isinstance(value, Mapping):
        return True, value
    try:
        return value is None or flag(value, what), {}
    except InputError:
        raise InputError(f"{what} must be True, False or a dict by piece, not {show(value)}") from None


def _color(key: object, color: object) -> Color:
    if (found := stated_color(color)) is None:
        raise InputError(
            f"{show(color)}, for {show(key)}, is no colour: give a CSS name such as 'navy', "
            "'#00f', '#0000ff', or (red, green, blue) from 0 to 255"
        )
    return found


def _length(value: object, what: str, least: float, most: float) -> float:
    number = value if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if number < least or not number <= most:
        raise InputError(
            f"{what} must be a number of millimetres from {least:g} to {most:g}, not {show(value)}"
        )
    return float(number)
