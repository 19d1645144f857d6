"""STL files and outlines for a laser, as readers of their own see them."""

import io
import math
import random
import re
import struct
import sys
from collections import Counter
from itertools import combinations, product
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import fastpoly as fp
from fastpoly.shapes import lattice_named

AREAS = {"square": 1, "hex": 3**0.5 / 2, "triangle": 3**0.5 / 4}
RING = "##./#.#/###"  # it touches itself at a corner
SCREW = "##/#.//.#/.."


@pytest.fixture
def shells(tmp_path):
    """The triangles of each connected shell of a saved STL file, which must be closed and oriented alike."""

    def read(drawable, **options):
        drawable.save(tmp_path / "a.stl", **options)
        data = (tmp_path / "a.stl").read_bytes()
        assert len(data) == 84 + 50 * struct.unpack_from("<I", data, 80)[0]
        triangles = np.frombuffer(data, [("normal", "<3f4"), ("at", "<f4", (3, 3)), ("", "<u2")], offset=84)[
            "at"
        ]
        points, faces = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
        faces = faces.reshape(-1, 3)
        starts, ends = faces.ravel(), np.roll(faces, 1, axis=1).ravel()
        edges = Counter(zip(starts.tolist(), ends.tolist(), strict=True))
        assert all(a != b and uses == 1 == edges[b, a] for (a, b), uses in edges.items())
        count, shell = connected_components(
            coo_array((np.ones(len(starts)), (starts, ends)), (len(points),) * 2)
        )
        return [triangles[shell[faces[:, 0]] == number].astype(float) for number in range(count)]

    return read


def volume(shell):
    return np.linalg.det(shell).sum() / 6


def bounds(shell):
    return shell.min(axis=(0, 1)), shell.max(axis=(0, 1))


def grown(rng, lattice, size, dimensions):
    cells = [(0,) * dimensions]
    while len(set(cells)) < size:
        cells.append(rng.choice(lattice_named(lattice).neighbours(rng.choice(cells))))
    return fp.Shape(set(cells), lattice)


def outlines(drawable, **options):
    """The loops of each piece, in millimetres."""
    root = ElementTree.fromstring(drawable.to_svg(view="cut", **options))
    assert root.get("viewBox") == f"0 0 {root.get('width')[:-2]} {root.get('height')[:-2]}"
    assert root.get("width").endswith("mm")
    assert {(path.tag[-4:], path.get("fill")) for path in root} == {("path", "none")}
    return [
        [
            np.array(re.split("[ L]", loop), float).reshape(-1, 2)
            for loop in re.findall("M(.*?)Z", path.get("d"))
        ]
        for path in root
    ]


def area(loops):
    return sum((x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2 for x, y in map(np.transpose, loops))


def distance(points, loop):
    starts, steps = loop, np.roll(loop, -1, axis=0) - loop
    along = np.clip(((points[:, None] - starts) * steps).sum(2) / (steps**2).sum(1), 0, 1)
    return np.linalg.norm(points[:, None] - starts - along[..., None] * steps, axis=2).min()


@pytest.mark.parametrize("lattice", AREAS)
def test_random_pieces_are_watertight_and_have_the_volume_of_their_cells(shells, lattice):
    rng = random.Random(lattice)
    pieces = [grown(rng, lattice, rng.randint(1, 14), rng.choice([2, 3])) for _ in range(25)]
    volumes = sorted(map(volume, shells(fp.sheet(pieces), cell_mm=7, gap_mm=0)))
    assert volumes == pytest.approx(sorted(len(piece) * AREAS[lattice] * 7**3 for piece in pieces), rel=0.01)
    for gap in 0.05, 0.2, 2.8:
        assert len(shells(fp.sheet(pieces), cell_mm=7, gap_mm=gap)) == len(pieces)


def test_play_is_taken_from_every_face_of_cubes(shells):
    rng = random.Random(1)
    for piece in [fp.Shape(RING), *(grown(rng, "square", 12, 3) for _ in range(10))]:
        cells = {(0, *cell)[-3:] for cell in piece.cells}
        # What is left of a cube, and of the joint between two, four or eight of them.
        expected = sum(
            9 ** (3 - sum(reach))
            for cell, reach in product(cells, product((0, 1), repeat=3))
            if cells.issuperset(
                product(*(range(at, at + 1 + more) for at, more in zip(cell, reach, strict=True)))
            )
        )
        assert sum(map(volume, shells(piece, gap_mm=1))) == pytest.approx(expected, rel=1e-4)


def test_a_piece_that_touches_itself_is_watertight_without_play(shells):
    assert list(map(volume, shells(fp.Shape(RING), gap_mm=0))) == pytest.approx([7000], rel=0.01)


def test_pieces_lie_flat_and_apart(shells):
    tiling = fp.Tiling(fp.box(3, 3, 3), "soma")
    for drawable in tiling, tiling.solve():
        boxes = list(map(bounds, shells(drawable)))
        assert sorted(high[2] for _, high in boxes) == pytest.approx([9.8] * 4 + [19.8] * 3)
        assert [low[2] for low, _ in boxes] == [0] * 7
        assert all(max(*(a[0] - b[1]), *(b[0] - a[1])) > 4.99 for a, b in combinations(boxes, 2))


def test_a_tiling_gives_as_many_copies_as_it_could_need(shells):
    assert len(shells(fp.Tiling(fp.rect(3, 4), "I2:2 V3:any O4:0-1"))) == 2 + 4 + 1
    assert (
        len(shells(fp.Tiling(fp.rect(1, 4, wrap=1), "I2:2").solution([[(0, 3), (0, 0)], [(0, 1), (0, 2)]])))
        == 2
    )


def test_a_screw_is_not_mirrored(shells):
    for shape in fp.Shape(SCREW), fp.Shape(SCREW).mirrored():
        [shell] = shells(shape, cell_mm=1, gap_mm=0)
        cells = []
        for x, y, z in product(range(2), repeat=3):
            a, b, c = np.moveaxis(shell - np.array([x, y, z]) - 0.5, 1, 0)
            la, lb, lc = (np.linalg.norm(v, axis=1) for v in (a, b, c))
            below = la * lb * lc + (a * b).sum(1) * lc + (b * c).sum(1) * la + (c * a).sum(1) * lb
            if np.arctan2((a * np.cross(b, c)).sum(1), below).sum() > math.pi:  # the winding number is 1
                cells.append((-z, -y, x))
        assert fp.Shape(cells) in shape.orientations()


@pytest.mark.parametrize("gap", [0, 0.2, 2])
def test_balls_are_joined(shells, gap):
    rng = random.Random(gap)
    found = shells(fp.sheet([grown(rng, "ball", 4, 3) for _ in range(3)]), gap_mm=gap)
    assert len(found) == 3
    assert all(0.95 < volume(shell) / (4 * math.pi / 6 * (10 - gap) ** 3) < 1.2 for shell in found)


@pytest.mark.parametrize(
    ("board", "pieces"),
    [
        (fp.rect(3, 5), "pentominoes:0-1"),
        (fp.rect(3, 3), [RING, "#", "#"]),
        (fp.rect(4, 7, lattice="hex"), "tetrahexes"),
        (fp.hexagon(2, "triangle"), {"^v^": 8}),
    ],
)
def test_a_flat_solution_is_cut_where_it_lies_with_the_gap_between_pieces(board, pieces):
    solution = fp.Tiling(board, pieces).solve()
    sizes = [len(cells) * AREAS[board.lattice] * 12**2 for _, cells in solution.placements]
    assert list(map(area, outlines(solution, cell_mm=12, gap_mm=0))) == pytest.approx(sizes, rel=1e-3)
    cut = outlines(solution, cell_mm=12, gap_mm=0.5)
    gaps = [distance(a, b) for one, other in combinations(cut, 2) for a in one for b in other]
    assert min(gaps) == pytest.approx(0.5, abs=0.005)


def test_a_set_is_cut_apart_and_a_hole_grows_by_the_gap():
    cut = outlines(fp.Tiling(fp.box(3, 4, 5), "pentominoes").solve(), gap_mm=0)
    assert list(map(area, cut)) == pytest.approx([500] * 12)
    assert min(distance(a, b) for [a], [b] in combinations(cut, 2)) > 4.99
    [loops] = outlines(fp.Shape("###/#.#/###"), gap_mm=1)
    assert [area([loop]) for loop in loops] == pytest.approx([29**2, -(11**2)])
    [page] = PdfReader(io.BytesIO(fp.Shape("I5").to_pdf(view="cut", gap_mm=0))).pages
    assert float(page.mediabox.width) * 25.4 / 72 == pytest.approx(54)


@pytest.mark.parametrize("name", ["a.stl", "a.svg"])
@pytest.mark.parametrize("cells", [[(0, 0), (1, 1)], [(0, 0), (0, 2)], [(0, 0, 0), (1, 1, 0)]])
def test_a_piece_that_would_fall_apart_is_named(tmp_path, name, cells):
    shape = fp.Shape(cells, name="Loose")
    tiling = fp.Tiling(cells, [shape])
    for drawable in shape, tiling, tiling.solve(), fp.sheet([fp.Shape("I2"), shape]):
        with pytest.raises(fp.InputError, match="the piece Loose would fall apart"):
            drawable.save(tmp_path / name, view=None if name == "a.stl" else "cut")
    assert not list(tmp_path.iterdir())


def test_what_cannot_be_made_is_refused(tmp_path, monkeypatch):
    with pytest.raises(fp.InputError, match="Screw is not flat"):
        fp.Shape(SCREW, name="Screw").to_svg(view="cut")
    with pytest.raises(fp.InputError, match="balls"):
        fp.Shape("I2", "ball").to_svg(view="cut")
    with pytest.raises(fp.LimitError, match="cells in pieces to make"):
        fp.Tiling(fp.rect(1000, 1000), "I5:any").save(tmp_path / "a.stl")
    monkeypatch.setitem(sys.modules, "manifold3d", None)
    with pytest.raises(fp.FastpolyError, match="STL needs the `mesh` extra"):
        fp.Shape("I2").save(tmp_path / "a.stl")
