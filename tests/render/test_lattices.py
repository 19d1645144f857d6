"""Pictures of hexagons, triangles and balls, and of coloured cells."""

import io
import math
import random
from xml.etree import ElementTree

import pytest
from PIL import Image

import fastpoly as fp
from fastpoly import hexagon, pyramid
from fastpoly.render import Drawable
from fastpoly.render.scene import BLACK, Disc, Inscription, Lines, Polygon
from fastpoly.render.style import PictureStyle
from fastpoly.shapes import board_drawing, lattice_named


class Cut(Drawable):
    def __init__(self, board, regions, labels=None):
        self.drawing = board_drawing(board, regions, labels)

    def _drawing(self):
        return self.drawing


def items(drawable, kind):
    return [item for item in drawable._scene(PictureStyle()).items if isinstance(item, kind)]


def area(polygon):
    corners = polygon.corners
    return sum(a * d - b * c for (a, b), (c, d) in zip(corners, [*corners[1:], corners[0]], strict=True)) / 2


def length(lines):
    return sum(math.dist(segment[:2], segment[2:]) for segment in lines.segments)


@pytest.mark.parametrize(("lattice", "sides"), [("square", 4), ("hex", 6), ("triangle", 3)])
def test_regular_polygons_fill_the_cells_and_lines_part_them(lattice, sides):
    rng, neighbours = random.Random(lattice), lattice_named(lattice).neighbours
    side = length(items(fp.Board([(0, 0)], lattice), Lines)[1]) / sides
    for _ in range(20):
        regions = {(rng.randint(-3, 2), rng.randint(-2, 3)): rng.randrange(3) for _ in range(30)}
        picture = Cut(fp.Board(list(regions), lattice), regions)
        cell_area = sides * side**2 / 4 / math.tan(math.pi / sides)
        assert sum(map(area, items(picture, Polygon))) == pytest.approx(len(regions) * cell_area)
        pairs = {frozenset([cell, other]) for cell in regions for other in neighbours(cell)}
        inner = sum(regions.get(a) == regions.get(b) for a, b in pairs)
        assert list(map(length, items(picture, Lines))) == pytest.approx(
            [inner * side, (len(pairs) - inner) * side]
        )


@pytest.mark.parametrize("board", [hexagon(2), hexagon(1, "triangle"), pyramid(2), fp.rect(2, 2)], ids=repr)
def test_each_cell_shows_its_colour_in_svg_and_png(board):
    colors = {cell: (255, 20 * number, 0) for number, cell in enumerate(board)}
    picture = fp.Board(board, colors=colors)
    fills = {element.get("fill") for element in ElementTree.fromstring(picture.to_svg()).iter()}
    assert fills >= {"#" + bytes(color).hex() for color in colors.values()}
    image = Image.open(io.BytesIO(picture.to_png()))
    labels = items(Cut(board, {}, dict.fromkeys(board, "?")), Inscription)
    centres = [(2 * text.x, 2 * text.y) for text in labels if text.text == "?"]
    assert list(map(image.getpixel, centres)) == list(colors.values())


def test_a_covered_cell_shows_its_colour_as_a_spot():
    board = fp.Board("###", colors={(0, 0): "#010203"}, optional=[(0, 2)])
    picture = Cut(board, {(0, 0): 0, (0, 1): 1})
    assert items(picture, Disc)[-1].color == (1, 2, 3)
    assert [text.text for text in items(picture, Inscription)] == ["+"]
    assert str(board).splitlines()[1::3] == ["│ a   ·   + │", "a = '#010203'"]


def test_the_layers_of_a_pyramid_are_centred():
    apex, *base = (disc for disc in items(pyramid(2), Disc) if disc.color == BLACK)
    first, second = items(pyramid(2), Inscription)
    assert (apex.x, apex.y) == (first.x, sum(disc.y for disc in base) / 4)
    assert sum(disc.x for disc in base) / 4 == second.x


def test_regions_are_outlined_in_text():
    hexagons = Cut(fp.rect(1, 3, lattice="hex"), {(0, 0): 0, (0, 1): 0}, {(0, 0): "A", (0, 1): "12"})
    assert str(hexagons).splitlines() == [r" / \ / \ / \ "[:-1], "| A  12 | · |", r" \ / \ / \ /"]
    triangles = Cut(fp.rect(1, 3, lattice="triangle"), {(0, 0): 0, (0, 1): 0}, {(0, 0): "A", (0, 1): "A"})
    assert str(triangles).splitlines() == ["   ______", "  /     /\\", " / A  A/ ·\\", "/_____/____\\"]
