"""BurrTools' .xmpuzzle files, as docs/burrtools.md describes them.

A *voxel* is BurrTools' shape: a box of spots (x, y, z), each empty, filled or variable, and perhaps coloured.
"""

import colorsys
import gzip
import io
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import product
from typing import NamedTuple, TypeAlias
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from fastpoly import _text
from fastpoly._checks import show, whole, within_limit
from fastpoly.cover.bounds import Bounds
from fastpoly.errors import InputError, LimitError
from fastpoly.search import SearchControl
from fastpoly.shapes import Board, Color, Shape, layout_of
from fastpoly.shapes.forms import MAX_CELLS, Cell
from fastpoly.shapes.shape import given_name
from fastpoly.tiling import mirrors
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.pieces import MAX_PIECES, Kind, Orbit, merged, orbit_of
from fastpoly.tiling.statement import Statement

MAX_BYTES = 1 << 26  # unpacked
MAX_TAGS = 1 << 21
MAX_SPOTS = 1 << 24  # in the box of a voxel
MAX_COLORS = 63
_LONGEST_LABEL = 4

_Pairs: TypeAlias = set[tuple[Color, Color]]
_MARKED = re.compile(r"([#+])([0-9]*)")


class _Grid(NamedTuple):
    lattice: str
    cell: Callable[[int, int, int], Cell]
    """Of the spot (x, y, z)."""
    spot: Callable[[int, int, int], Cell]
    """Of the cell (layer, row, col)."""
    parity_axes: int = 0
    """A shift keeps a shape only if it sums to an even number along this many axes, from x on."""


_GRIDS = (
    _Grid("square", lambda x, y, z: (z, y, x), lambda z, y, x: (x, y, z)),
    _Grid("triangle", lambda x, y, z: (z, -y, x), lambda z, y, x: (x, -y, z), 2),
    _Grid(
        "ball",
        lambda x, y, z: (z, (x + y + z) // 2, (x - y + z) // 2),
        lambda z, y, x: (y + x - z, y - x, z),
        3,
    ),
)
_OTHER_GRIDS = {3: "the rhombic grid", 4: "the tetrahedral-octahedral grid"}


class _Voxel(NamedTuple):
    colors: dict[Cell, Color | None]  # of each cell
    variable: set[Cell]
    weight: int
    name: str

    @property
    def paint(self) -> dict[Cell, Color]:
        return {cell: color for cell, color in self.colors.items() if color is not None}

    @property
    def is_flat(self) -> bool:
        return len({cell[0] for cell in self.colors}) == 1

    def flattened(self) -> "_Voxel":
        colors = {cell[1:]: color for cell, color in self.colors.items()}
        return self._replace(colors=colors, variable={cell[1:] for cell in self.variable})


def read(data: bytes | str, problem: int = 0) -> Statement:
    """The problem of that number, from 0."""
    root = _parsed(data)
    grid = _grid_of(root)
    problems = root.findall("problems/problem")
    if not problems:
        raise InputError("this BurrTools file has shapes at most, and no problem")
    if (number := whole(problem, "problem", 0)) >= len(problems):
        raise InputError(f"there is no problem {show(number)}: this file's are 0 to {len(problems) - 1}")
    chosen = problems[number]
    listed, result = chosen.findall("shapes/shape"), chosen.find("result")
    if not listed or result is None:
        raise InputError(f"problem {number} has no {'pieces' if not listed else 'result shape'}")
    within_limit(len(listed), MAX_PIECES, "pieces in a problem")
    voxels = list(_voxels(root, [result, *listed], grid))
    if grid.parity_axes < 3 and all(voxel.is_flat for voxel in voxels):
        voxels = [voxel.flattened() for voxel in voxels]
    board = Board(set(voxels[0].colors), grid.lattice, voxels[0].paint, optional=voxels[0].variable)
    bounds = [_bounds(element) for element in listed]
    pieces = list(_pieces(voxels[1:], grid))
    matches = _matches(root, chosen, voxels)
    lattice, _, corner, _ = layout_of(board)
    kinds, motions, _ = merged(list(zip(pieces, bounds, strict=True)), lattice, len(corner), None, True)
    if len(kinds) < len(pieces):
        pieces, matches = _told_apart(pieces, board, matches)
        kinds, motions, _ = merged(list(zip(pieces, bounds, strict=True)), lattice, len(corner), None, True)
    has_cap = "maxHoles" in chosen.attrib and any(low < high for low, high in bounds)
    statement = Statement(
        board,
        kinds,
        motions,
        gaps=False,
        mirrors="each",
        matches=frozenset(matches) if any(piece.colors for piece in pieces) else None,
        most_gaps=_number(chosen, "maxHoles") if has_cap and board.optional else None,
    )
    roles = zip(pieces, map(_groups, listed), (voxel.weight for voxel in voxels[1:]), strict=True)
    usable = statement.kind_numbers()
    return statement._replace(
        roles=tuple(role for role in roles if role[0] in usable and role[1:] != ((), 1))
    )


def unwritten(data: bytes) -> str | None:
    """What a file holds that `write` never gives, and that writing over it would lose for good."""
    root = _parsed(data)
    found = {
        "several problems": len(root.findall("problems/problem")) > 1,
        "shapes that no problem uses": len(root.findall("shapes/voxel")) > len(root.findall(".//*[@id]")),
        "a comment": (root.findtext("comment") or "").strip(),
        "saved solutions": root.findall(".//solution"),
    }
    return next(filter(found.get, found), None)


def _parsed(data: bytes | str) -> Element:
    if isinstance(data, bytes | bytearray) and data.startswith(b"\x1f\x8b"):
        try:
            with gzip.open(io.BytesIO(data)) as file:
                data = file.read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"this BurrTools file is damaged or cut off: {error}") from None
    if isinstance(data, bytes | bytearray | str) and len(data) > MAX_BYTES:
        raise LimitError(f"this BurrTools file unpacks to more than the limit of {MAX_BYTES:,} bytes")
    # BurrTools declares no encoding. A byte that is not UTF-8 becomes "?", which only a name or comment may hold.
    text = _text.decode(data).lstrip("\ufeff \t\r\n").encode(errors="replace").decode()
    within_limit(text.count("<"), MAX_TAGS, "tags in a BurrTools file")
    if "<!ENTITY" in text:  # entities could expand past any limit
        raise InputError("this is no BurrTools file: it declares XML entities")
    try:
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"this is no BurrTools file, or it is damaged: {error}") from None
    if root.tag != "puzzle":
        raise InputError(f"this is no BurrTools file: it starts with {show(root.tag)}, not with 'puzzle'")
    if root.get("version") not in ("1", "2"):
        raise InputError(f"this BurrTools file has version {show(root.get('version'))}: 1 and 2 can be read")
    return root


def _grid_of(root: Element) -> _Grid:
    element = root.find("gridType")
    number = 0 if element is None else _number(element, "type", 0)
    if number >= len(_GRIDS):
        raise InputError(
            f"this puzzle is on {_OTHER_GRIDS.get(number, 'an unknown grid')} (type {number}): "
            "only cubes, triangles and spheres are supported"
        )
    return _GRIDS[number]


def _number(element: Element, name: str, default: int | None = None) -> int:
    text = element.get(name)
    if text is None and default is not None:
        return default
    if text is None or not re.fullmatch(r"\s*[0-9]{1,18}\s*", text):
        found = "is missing" if text is None else f"must be a whole number from 0, not {show(text)}"
        raise InputError(f"in <{element.tag}>, {name} {found}")
    return int(text)


def _bounds(element: Element) -> Bounds:
    if "count" in element.attrib or element.attrib.keys().isdisjoint(["min", "max"]):
        return (_number(element, "count", 1),) * 2
    low, high = _number(element, "min"), _number(element, "max")
    if low > high:
        raise InputError(f"shape {element.get('id')} has a min of {low}, above its max of {high}")
    return low, high


def _groups(element: Element) -> tuple[tuple[int, int], ...]:
    """Each group that copies of a piece may be in, and how many of them. Group 0 is none."""
    counts = Counter({_number(element, "group", 0): _bounds(element)[1]})
    for group in element.findall("group"):
        counts[_number(group, "group")] += _number(group, "count")
    return tuple(sorted((group, count) for group, count in counts.items() if group and count))


def _voxels(root: Element, references: list[Element], grid: _Grid) -> Iterator[_Voxel]:
    """The result, and then the pieces."""
    elements = root.findall("shapes/voxel")
    cells = 0
    for reference in references:
        if (number := _number(reference, "id")) >= len(elements):
            raise InputError(
                f"<{reference.tag}> names shape {number}, but the file has {len(elements)} shapes"
            )
        marks = elements[number].text or ""
        within_limit(
            cells := cells + marks.count("#") + marks.count("+"), 2 * MAX_CELLS, "cells in a problem"
        )
        try:
            voxel = _voxel(elements[number], grid)
        except InputError as error:
            raise InputError(f"shape {number}: {error}") from None
        if voxel.variable and reference.tag != "result":
            raise InputError(f"shape {number} is a piece with variable cells, which only a result may have")
        yield voxel


def _voxel(element: Element, grid: _Grid) -> _Voxel:
    width, depth, height = (_number(element, axis) for axis in "xyz")
    within_limit(size := width * depth * height, MAX_SPOTS, "spots in the box of a shape")
    marks = element.text or ""
    if odd := re.search(r"^[0-9]|[^#+_0-9]|[0-9]{3}", marks):
        raise InputError(f"cannot read {show(odd[0])} at character {odd.start() + 1}: a mark is #, + or _")
    if (found := sum(map(marks.count, "#+_"))) != size:
        raise InputError(f"it has {found:,} marks, where its size of {width}x{depth}x{height} needs {size:,}")
    if not re.fullmatch(r"\s*-?[0-9]{1,18}\s*", weight := element.get("weight", "1")):
        raise InputError(f"its weight must be a whole number, not {show(weight)}")
    voxel = _Voxel({}, set(), int(weight), element.get("name", "").strip())
    spot = start = 0
    for mark in _MARKED.finditer(marks):
        spot += marks.count("_", start, mark.start())
        x, y, z = spot % width, spot // width % depth, spot // (width * depth)
        spot, start = spot + 1, mark.end()
        if grid.parity_axes == 3 and (x + y + z) % 2:
            raise InputError(f"it has a sphere at {(x, y, z)}, where the grid has none")
        if (color := int(mark[2] or 0)) > MAX_COLORS:
            raise InputError(f"it has the colour {color}, and the last is {MAX_COLORS}")
        voxel.colors[cell := grid.cell(x, y, z)] = color or None
        if mark[1] == "+":
            voxel.variable.add(cell)
    if not voxel.colors:
        raise InputError("it is empty")
    return voxel


def _pieces(voxels: list[_Voxel], grid: _Grid) -> Iterator[Shape]:
    """A name is written in every cell, so a piece keeps only a short one that is its own."""
    uses = Counter(voxel.name for voxel in voxels)
    for voxel in voxels:
        piece, name = Shape(set(voxel.colors), grid.lattice, voxel.paint), voxel.name
        is_label = name.isascii() and name.isalnum() and len(name) <= _LONGEST_LABEL and uses[name] == 1
        yield Shape(piece, name=name) if is_label and name != piece.name else piece


def _matches(root: Element, problem: Element, voxels: list[_Voxel]) -> _Pairs:
    """The colours of pieces and of the result that may meet. Pairs count from 0, and the voxels from 1."""
    if root.find("colors/color") is None:
        colors = {color for voxel in voxels for color in voxel.colors.values() if color is not None}
        return set(product(colors, colors))
    return {(_number(p, "piece") + 1, _number(p, "result") + 1) for p in problem.findall("bitmap/pair")}


def _told_apart(listed: list[Shape], board: Board, matches: _Pairs) -> tuple[list[Shape], _Pairs]:
    """BurrTools tells congruent shapes apart if they are listed apart.

    So each after the first takes colours of its own, (colour or 0, number), that match as the old ones do.
    """
    lattice, _, corner, _ = layout_of(board)
    seen: Counter[Orbit] = Counter()
    pieces, extended = [], set(matches)
    for piece in listed:
        seen[orbit := orbit_of(piece, lattice, len(corner), None, True)] += 1
        if seen[orbit] > 1:
            colors = dict(zip(piece.cells, map(piece.colors.get, piece.cells), strict=True))
            own = {color: (whole(color or 0, "a colour"), seen[orbit]) for color in colors.values()}
            paint = {cell: own[old] for cell, old in colors.items()}
            piece = Shape(piece.cells, lattice.name, paint, name=given_name(piece))
            pairs = product(own, set(board.colors.values()))
            extended |= {(own[old], under) for old, under in pairs if old is None or (old, under) in matches}
        pieces.append(piece)
    return pieces, extended


def write(statement: Statement) -> bytes:
    """A gzipped file of one problem. The result comes last: BurrTools finds groups only where piece n is shape n."""
    board = statement.board
    number, grid = _checked_grid(statement)
    _check_count(statement)
    painted = [board, *(kind.piece for kind in statement.kinds)]
    colors = sorted({color for cells in painted for color in cells.colors.values()}, key=ascii)
    if len(colors) > MAX_COLORS:
        raise InputError(f"a BurrTools file cannot hold {len(colors)} colours: at most {MAX_COLORS}")
    root = Element("puzzle", version="2")
    SubElement(root, "gridType", type=str(number))
    palette, shapes = SubElement(root, "colors"), SubElement(root, "shapes")
    for index in range(len(colors)):
        red, green, blue = (
            str(round(255 * part)) for part in colorsys.hsv_to_rgb(index / len(colors), 0.7, 1)
        )
        SubElement(palette, "color", red=red, green=green, blue=blue)
    problem = SubElement(SubElement(root, "problems"), "problem", state="0")
    if statement.most_gaps is not None:
        problem.set("maxHoles", str(statement.most_gaps))
    listed = SubElement(problem, "shapes")
    roles = {piece: (groups, weight) for piece, groups, weight in statement.roles}
    for index, kind in enumerate(statement.kinds):
        shapes.append(voxel := _written(kind.piece, (), grid, colors))
        if kind.piece.name:
            voxel.set("name", kind.piece.name)
        high = min(kind.high, max(kind.low + 1, len(board) // kind.size))  # a range stays one
        count = {"count": str(high)} if kind.low == high else {"min": str(kind.low), "max": str(high)}
        shape = SubElement(listed, "shape", {"id": str(index), **count})
        groups, weight = roles.get(kind.piece, ((), 1))
        if weight != 1:
            voxel.set("weight", str(weight))
        for group, most in groups:
            SubElement(shape, "group", group=str(group), count=str(min(most, high)))
    shapes.append(_written(board, board.cells if statement.gaps else board.optional, grid, colors))
    SubElement(problem, "result", id=str(len(statement.kinds)))
    bitmap = SubElement(problem, "bitmap")
    for (upper, color), (lower, other) in product(enumerate(colors), repeat=2):
        if color == other if statement.matches is None else (color, other) in statement.matches:
            SubElement(bitmap, "pair", piece=str(upper), result=str(lower))
    SubElement(root, "comment")
    ElementTree.indent(root)
    return gzip.compress(b'<?xml version="1.0"?>\n' + ElementTree.tostring(root) + b"\n", mtime=0)


def _checked_grid(statement: Statement) -> tuple[int, _Grid]:
    """The grid and its number, unless the file would lose one of the problem's rules."""
    lattice, _, corner, _ = layout_of(statement.board)
    grids = [(number, grid) for number, grid in enumerate(_GRIDS) if grid.lattice == lattice.name]
    rules = {
        f"the {lattice.name} lattice": not grids,
        "a board that wraps": statement.board.wrap,
        "pieces that are already placed, or other restrictions": statement.placed
        or statement.forbidden
        or statement.clash,
        f"the rule {f'flip={statement.flip}' if statement.rotate else 'rotate=False'}": any(
            kind.orbit != orbit_of(kind.piece, lattice, len(corner), None, True) for kind in statement.kinds
        ),
        "a problem without pieces": not statement.kinds,
    }
    for rule, applies in rules.items():
        if applies:
            raise InputError(f"a BurrTools file cannot hold {rule}")
    return grids[0]


def _check_count(statement: Statement) -> None:
    """Refuse a problem whose assemblies BurrTools might count otherwise."""
    for kind in statement.kinds:
        if _fits_twice(statement, kind):
            raise InputError(
                f"a BurrTools file cannot hold the colours of the piece {kind.describe()}: it fits the same cells "
                "in ways that differ only in colour, which BurrTools would count apart"
            )
    if kind_without_twin := mirrors.unmatched(statement):
        raise InputError(
            f"a BurrTools file cannot hold the range of the chiral piece {kind_without_twin.describe()}, which its "
            "mirror image does not share: BurrTools would count some tilings and their mirror images as one. "
            "Give it an exact count, or give its mirror image the same range"
        )


def _fits_twice(statement: Statement, kind: Kind) -> bool:
    if len(set(kind.forms)) == len(kind.forms):
        return False
    each = (kind._replace(forms=(form,), paints=(paint,)) for form, paint in kind.orientations())
    merged_ways, ways = (
        sum(Numbering(statement._replace(kinds=kinds), SearchControl()).n_placements[: len(kinds)])
        for kinds in ((kind,), tuple(each))
    )
    return ways > merged_ways


def _written(cells: Board | Shape, variable: Collection[Cell], grid: _Grid, colors: list[Color]) -> Element:
    spots = {cell: grid.spot(*(0, *cell)[-3:]) for cell in cells.cells}
    low = [min(axis) for axis in zip(*spots.values(), strict=True)]
    low[0] -= sum(low[: grid.parity_axes]) % 2
    sizes = [
        max(axis) - least + 1 for axis, least in zip(zip(*spots.values(), strict=True), low, strict=True)
    ]
    within_limit(math.prod(sizes), MAX_SPOTS, "spots in the box of a shape")
    digits = {cell: str(colors.index(color) + 1) for cell, color in cells.colors.items()}
    marks = ["_"] * math.prod(sizes)
    for cell, (x, y, z) in spots.items():
        index = ((z - low[2]) * sizes[1] + y - low[1]) * sizes[0] + x - low[0]
        marks[index] = ("+" if cell in variable else "#") + digits.get(cell, "")
    voxel = Element("voxel", dict(zip("xyz", map(str, sizes), strict=True)), type="0")
    voxel.text = "".join(marks)
    return voxel
