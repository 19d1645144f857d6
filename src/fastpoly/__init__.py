"""Fast polyomino puzzles: flood fill, exact cover, tilings and Fillomino."""

from typing import TYPE_CHECKING

from fastpoly.cover.bounds import ANY
from fastpoly.errors import FastpolyError, InputError, LimitError, SearchTimeout
from fastpoly.search import Progress
from fastpoly.shapes import Board, Shape, box, rect
from fastpoly.tiling import Placement, Solution, Tiling, rectangles, smallest_rectangle
from fastpoly.tiling.pieces import pieces

__version__ = "0.2.0"

__all__ = [
    "ANY",
    "BitGrid",
    "Board",
    "Colored",
    "Disassembly",
    "ExactCover",
    "FastpolyError",
    "InputError",
    "Lengths",
    "LimitError",
    "Move",
    "Optimum",
    "Placement",
    "PlaneVerdict",
    "Progress",
    "Regions",
    "SearchTimeout",
    "Shape",
    "Sheet",
    "Solution",
    "StripSequence",
    "Tiling",
    "box",
    "count_polyforms",
    "count_polyominoes",
    "fillomino",
    "flood",
    "hexagon",
    "label",
    "pieces",
    "plane",
    "polyforms",
    "polyominoes",
    "pyramid",
    "rect",
    "rectangles",
    "region_size",
    "regions",
    "rules",
    "sheet",
    "smallest_rectangle",
    "strip",
    "tetrahedron",
    "triangle",
]

# These modules load when one of their names is first used, which keeps the import short.
_DEFERRED = {
    "fastpoly.cover.colored": ("Colored",),
    "fastpoly.cover.exact_cover": ("ExactCover",),
    "fastpoly.cover.optimum": ("Optimum",),
    "fastpoly.fillomino": ("fillomino",),
    "fastpoly.rules": ("rules",),
    "fastpoly.grid": ("BitGrid", "Regions", "flood", "label", "region_size", "regions"),
    "fastpoly.infinite.plane.deciding": ("plane",),
    "fastpoly.infinite.plane.verdict": ("PlaneVerdict",),
    "fastpoly.infinite.strips.lengths": ("Lengths",),
    "fastpoly.infinite.strips.pieces": ("strip",),
    "fastpoly.infinite.strips.sequence": ("StripSequence",),
    "fastpoly.physical.disassembly": ("Disassembly", "Move"),
    "fastpoly.shapes.figures": ("hexagon", "pyramid", "tetrahedron", "triangle"),
    "fastpoly.shapes.polyforms": ("count_polyforms", "polyforms"),
    "fastpoly.render.sheet": ("Sheet", "sheet"),
    "fastpoly.shapes.enumeration": ("count_polyominoes", "polyominoes"),
}

if TYPE_CHECKING:
    from fastpoly import fillomino, rules
    from fastpoly.cover.colored import Colored
    from fastpoly.cover.exact_cover import ExactCover
    from fastpoly.cover.optimum import Optimum
    from fastpoly.grid import BitGrid, Regions, flood, label, region_size, regions
    from fastpoly.infinite.plane.deciding import plane
    from fastpoly.infinite.plane.verdict import PlaneVerdict
    from fastpoly.infinite.strips.lengths import Lengths
    from fastpoly.infinite.strips.pieces import strip
    from fastpoly.infinite.strips.sequence import StripSequence
    from fastpoly.physical.disassembly import Disassembly, Move
    from fastpoly.render.sheet import Sheet, sheet
    from fastpoly.shapes.enumeration import count_polyominoes, polyominoes
    from fastpoly.shapes.figures import hexagon, pyramid, tetrahedron, triangle
    from fastpoly.shapes.polyforms import count_polyforms, polyforms
else:

    def __getattr__(name: str) -> object:
        for path, names in _DEFERRED.items():
            if name in names:
                module = __import__(path, fromlist=["__name__"])
                globals()[name] = module if path == f"fastpoly.{name}" else getattr(module, name)
                return globals()[name]
        raise AttributeError(f"module 'fastpoly' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
