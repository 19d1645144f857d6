"""The outlines of real pieces, in millimetres, with y downwards; and a drawing of them for a laser cutter."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TypeAlias

from fastpoly._checks import within_limit
from fastpoly.errors import InputError
from fastpoly.render.drawing import Workpiece
from fastpoly.render.scene import BLACK, POINTS_PER_MM, Contour, Point, Scene, shelves
from fastpoly.render.tiles import Dot, Tiles, bends

MAX_CELLS = 100_000
_LINE_MM, _MARGIN_MM = 0.1, 2

Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right and bottom."""


def checked(workpieces: Iterable[Workpiece]) -> list[Workpiece]:
    """The pieces, provided that each holds together."""
    found, cells = [], 0
    for piece in workpieces:
        cells += len(piece.cells)
        within_limit(cells, MAX_CELLS, "cells in pieces to make")
        unseen = set(piece.cells)
        reached = [unseen.pop()]
        for cell in reached:
            around = unseen.intersection(piece.tiles.neighbours(*cell))
            reached += around
            unseen -= around
        if unseen:
            raise InputError(
                f"{piece.name} would fall apart: some of its cells meet the others only along an edge, "
                "at a corner, or not at all"
            )
        found.append(piece)
    if not found:
        raise InputError("there is no piece to make")
    return found


def loops(
    tiles: Tiles, cells: Collection[tuple[int, int]], cell_mm: float, inset: float
) -> list[list[Point]]:
    """The boundary of some cells of a layer, moved inwards: clockwise on the page, and anticlockwise round holes."""
    across, down = (unit * cell_mm / tiles.pitch for unit in tiles.unit)
    return [_inset([(x * across, y * down) for x, y in loop], inset) for loop in _traced(tiles, cells)]


def laid_apart(boxes: Sequence[Box], cell_mm: float) -> list[Point]:
    """A shift for each box that puts them in rows, half a cell apart, in about a square from (0, 0)."""
    sizes, gap = [(right - left, bottom - top) for left, top, right, bottom in boxes], cell_mm / 2
    corners, _, _ = shelves(sizes, 1.15 * math.sqrt(sum((x + gap) * (y + gap) for x, y in sizes)), gap)
    return [(x - box[0], y - box[1]) for (x, y), box in zip(corners, boxes, strict=True)]


def cut_scene(workpieces: Iterable[Workpiece], cell_mm: float, gap_mm: float) -> Scene:
    """The scene's unit is a point on paper."""
    pieces, outlines = checked(workpieces), []
    for name, cells, tiles, _ in pieces:
        if tiles.round or len({cell[0] for cell in cells}) > 1:
            why = "is made of balls" if tiles.round else "is not flat"
            raise InputError(f"{name} {why}, so it cannot be cut from a sheet: save it as STL")
        outlines.append(
            Contour(loops(tiles, {cell[1:] for cell in cells}, cell_mm, gap_mm / 2), _LINE_MM, BLACK)
        )
    if not all(piece.in_place for piece in pieces):
        shifts = laid_apart([_box([outline]) for outline in outlines], cell_mm)
        outlines = [outline.placed(x, y, 1) for outline, (x, y) in zip(outlines, shifts, strict=True)]
    left, top, right, bottom = _box(outlines)
    items = [outline.placed(_MARGIN_MM - left, _MARGIN_MM - top, 1) for outline in outlines]
    return Scene(right - left + 2 * _MARGIN_MM, bottom - top + 2 * _MARGIN_MM, items).scaled(POINTS_PER_MM)


def _box(outlines: list[Contour]) -> Box:
    xs, ys = zip(*(point for outline in outlines for loop in outline.loops for point in loop), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _traced(tiles: Tiles, cells: Collection[tuple[int, int]]) -> Iterator[list[Dot]]:
    """Boundary following. It turns through the cells at each corner, so cells that only meet there stay apart."""
    sides = [tiles.sides(phase) for phase in range(len(tiles.polygons))]

    def beyond(cell: tuple[int, int], side: int) -> tuple[int, int]:
        down, right = sides[tiles.phase(*cell)][side].beyond
        return cell[0] + down, cell[1] + right

    bare = [(cell, side) for cell in sorted(cells) for side in range(len(sides[0]))]
    bare = [(cell, side) for cell, side in bare if beyond(cell, side) not in cells]
    unseen = set(bare)
    for cell, side in bare:
        loop = []
        while (cell, side) in unseen:
            unseen.remove((cell, side))
            side = (side + 1) % len(sides[0])
            loop.append(corner := tiles.corners(*cell)[side])
            while (other := beyond(cell, side)) in cells:
                cell, side = other, tiles.corners(*other).index(corner)
        if loop:
            yield bends(loop)


def _inset(loop: list[Point], distance: float) -> list[Point]:
    """Each side moves to its right, and the corners are mitred."""
    points = [complex(*point) for point in loop]
    steps = [end - start for start, end in zip(points, [*points[1:], points[0]], strict=True)]
    normals = [1j * step / abs(step) for step in steps]
    moved = (
        point + distance * (before + after) / (1 + (before * after.conjugate()).real)
        for point, before, after in zip(points, [normals[-1], *normals[:-1]], normals, strict=True)
    )
    return [(point.real, point.imag) for point in moved]
