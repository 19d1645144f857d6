"""Pictures of a solution's pieces at other places, as in the steps of taking it apart."""

from collections import Counter
from collections.abc import Iterable, Mapping

from fastpoly.render.drawable import Drawable
from fastpoly.render.drawing import Cell, Drawing, Place, Workpiece, copy_suffix
from fastpoly.render.figure import Figure


class Arranger:
    """Moves the pieces of a picture, which keep their colours. A piece is its index among the placements."""

    def __init__(self, assembled: Drawable) -> None:
        self._assembled, self._drawing = assembled, assembled._drawing()
        figure = Figure(self._drawing)
        self._colors = figure.colors
        self._regions = self._drawing.order or list(self._colors)
        self._places: dict[int, list[Place]] = {}
        for place, region in figure.regions.items():
            self._places.setdefault(region, []).append(place)
        own = [(self._drawing.labels or {}).get(self._places[region][0], "") for region in self._regions]
        uses, seen = Counter(own), Counter[str]()
        self.labels: list[str] = []
        """By piece. Captions must tell pieces apart, so one without a label gets a number, and copies a letter."""
        for number, label in enumerate(own, 1):
            self.labels.append(label + copy_suffix(seen[label]) * (uses[label] > 1) if label else str(number))
            seen[label] += 1

    def moved(self, shifts: Mapping[int, Place]) -> Drawable:
        """These pieces alone, each shifted by (layers, rows, cols). Unless all is flat, it is drawn solid."""
        regions: dict[Cell, int] = {}
        labels: dict[Cell, str] = {}
        for piece, (z, y, x) in shifts.items():
            cells = [(layer + z, row + y, col + x) for layer, row, col in self._places[self._regions[piece]]]
            regions.update(dict.fromkeys(cells, self._regions[piece]))
            labels.update(dict.fromkeys(cells, self.labels[piece]))
        drawing = Drawing.from_cells(regions, labels, tiles=self._drawing.tiles)
        view = "solid" if len(drawing.regions) > 1 or len(self._drawing.regions) > 1 else "flat"
        return _Arrangement(drawing._replace(fills=self._colors, find=self._drawing.find, view=view))

    def workpieces(self) -> Iterable[Workpiece]:
        """Each piece once, for a printer or a laser cutter."""
        return self._assembled._workpieces()


class _Arrangement(Drawable):
    def __init__(self, drawing: Drawing) -> None:
        self._drawn = drawing

    def _drawing(self) -> Drawing:
        return self._drawn
