"""The marks that stand for cells in text, and a terminal's colours."""

from fastpoly.render.drawing import BLANK, COLOR_MARKS, OPTIONAL, Place
from fastpoly.render.figure import Figure
from fastpoly.render.palette import is_dark, terminal_code


class Pen:
    def __init__(self, figure: Figure, color: bool) -> None:
        self._figure, self._color = figure, color
        self._labelled = {figure.regions.get(place) for place in figure.labels}
        shown = {color for place, color in figure.cell_colors.items() if figure.shows_tint(place)}
        fits = len(shown) <= len(COLOR_MARKS)
        self._letters = dict(zip(sorted(shown, key=repr), COLOR_MARKS, strict=False)) if fits else {}

    def mark(self, place: Place) -> str:
        """A cell's label, or a sign that tells it from a hole."""
        figure = self._figure
        region = figure.regions.get(place)
        if place in figure.labels:
            return figure.labels[place]
        if region == BLANK or (region is not None and figure.is_uncut):
            return self.special_mark(place) or ("·" if region == BLANK else "#")
        return "" if region is None or region in self._labelled else "#"

    def special_mark(self, place: Place) -> str:
        """For a cell that is coloured or optional; otherwise nothing."""
        letter = self._letters.get(self._figure.cell_colors.get(place), "")
        return (letter.upper() or OPTIONAL) if place in self._figure.optional else letter

    def legend(self) -> str:
        return "\n".join(f"{letter} = {color!r}" for color, letter in self._letters.items())

    def painted(self, text: str, place: Place, bold: bool = False) -> str:
        color = self._figure.fill(place) if self._color else None
        if color is None:
            return text
        ink = 231 if is_dark(color) else 16
        return f"\x1b[{'1;' if bold else ''}38;5;{ink};48;5;{terminal_code(color)}m{text}\x1b[0m"
