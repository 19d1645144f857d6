"""Pieces as a binary STL file in millimetres. Manifold builds the solids, and trimesh writes them.

x runs along a row, y up the page, and z from the last layer to layer 0: a rotation of (col, row, layer), and so
no mirror image.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from manifold3d import CrossSection, Manifold, OpType  # type: ignore[import-not-found]
from trimesh import Trimesh
from trimesh.exchange.stl import export_stl

from fastpoly._checks import within_limit
from fastpoly.render.drawing import Place, Workpiece
from fastpoly.render.outlines import checked, laid_apart, loops
from fastpoly.render.tiles import Tiles

MAX_BALLS = 2000
_SEGMENTS = 32  # round a ball
_ROD = 0.45  # of the radius of a ball; from 0.5, two rods at 60 degrees would meet outside it
_LEAST_INSET = 1e-3  # of a cell: it parts a piece from itself where it touches along an edge
_TOLERANCE = 1e-4  # of a cell: detail that a file's 32-bit numbers could not keep apart


def to_stl(workpieces: Iterable[Workpiece], cell_mm: float, gap_mm: float) -> bytes:
    """Each piece is one watertight shell on the plane z = 0, with every face moved in by half the gap."""
    pieces = [(frozenset(piece.cells), piece.tiles) for piece in checked(workpieces)]
    within_limit(sum(len(cells) for cells, tiles in pieces if tiles.round), MAX_BALLS, "balls in an STL file")
    distinct = {piece: _mesh(*piece, gap_mm / cell_mm / 2) for piece in set(pieces)}
    meshes = [distinct[piece] for piece in pieces]
    bounds = [mesh.bounds for mesh in meshes]
    shifts = laid_apart([(low[0], low[1], high[0], high[1]) for low, high in bounds], 1)
    vertices, faces, count = [], [], 0
    for mesh, (low, _), shift in zip(meshes, bounds, shifts, strict=True):
        vertices.append(mesh.vertices + np.array([*shift, -low[2]]))
        faces.append(mesh.faces + count)
        count += len(mesh.vertices)
    # An edge that rounding leaves without length is collapsed, which keeps the shell closed.
    points, merged = np.unique(
        (cell_mm * np.vstack(vertices)).astype(np.float32), axis=0, return_inverse=True
    )
    corners = merged.ravel()[np.vstack(faces)]
    return export_stl(
        Trimesh(points, corners[(corners != np.roll(corners, 1, axis=1)).all(axis=1)], process=False)
    )


def _mesh(cells: frozenset[Place], tiles: Tiles, inset: float) -> Trimesh:
    """A cell measures 1."""
    parts = _balls(cells, tiles, inset) if tiles.round else _slabs(cells, tiles, inset)
    mesh = Manifold.batch_boolean(list(parts), OpType.Add).simplify(_TOLERANCE).to_mesh64()
    vertices = np.array(mesh.vert_properties)[:, :3]
    if inset < _LEAST_INSET and len(np.unique(vertices.round(4), axis=0)) < len(vertices):
        return _mesh(cells, tiles, _LEAST_INSET)
    return Trimesh(vertices, np.array(mesh.tri_verts), process=False)


def _slabs(cells: frozenset[Place], tiles: Tiles, inset: float) -> Iterator[Manifold]:
    """Each layer, and a column through each two layers where both have cells."""
    layers = defaultdict(set)
    for layer, row, col in cells:
        layers[layer].add((row, col))
    for layer, own in sorted(layers.items()):
        for section, height in (own, 1), (own & layers.get(layer + 1, set()), 2):
            if section:
                rings = [[(x, -y) for x, y in reversed(loop)] for loop in loops(tiles, section, 1, inset)]
                slab = CrossSection(list(map(np.array, rings))).extrude(height - 2 * inset)
                yield slab.translate((0, 0, inset - layer - height))


def _balls(cells: frozenset[Place], tiles: Tiles, inset: float) -> Iterator[Manifold]:
    """Neighbours are joined by rods, which clear the balls and rods of other pieces by more than the gap."""

    def centre(place: Place) -> tuple[float, float, float]:
        x, y = tiles.dot(*place)
        return x * tiles.unit[0], -y * tiles.unit[1], -place[0] * tiles.rise

    radius = 0.5 - inset
    ball, rod = Manifold.sphere(radius, _SEGMENTS), Manifold.cylinder(1, _ROD * radius, -1, _SEGMENTS // 2)
    for place in sorted(cells):
        yield ball.translate(centre(place))
        for other in tiles.neighbours(*place):
            if other > place and other in cells:
                x, y, z = np.subtract(centre(other), centre(place))
                angles = 0, np.degrees(np.arccos(z)), np.degrees(np.arctan2(y, x))
                yield rod.rotate(angles).translate(centre(place))
