"""A shape's own name, and turning it step by step."""

import cmath
import pickle
import random

import pytest

import fastpoly as fp
from fastpoly.shapes import lattice_named

TURNS = {"square": 4, "hex": 6, "triangle": 6, "ball": 4}


def random_shape(lattice, layers, rng):
    cells = {(rng.randrange(layers), rng.randrange(4), rng.randrange(5)) for _ in range(7)}
    return fp.Shape(cells, lattice, {cell: number for number, cell in enumerate(sorted(cells))}, "A")


def centres(shape):
    """By colour: the layer, and the place on the page as seen from the cell of colour 0."""
    tiles, found = lattice_named(shape.lattice).tiles, {}
    for cell, color in shape.colors.items():
        layer, row, col = (0, *cell)[-3:]
        x, y = tiles.dot(layer, row, col)
        corners = tiles.polygons[tiles.phase(row, col)]
        points = [complex((x + a) * tiles.unit[0], (y + b) * tiles.unit[1]) for a, b in corners]
        found[color] = layer, sum(points) / len(points)
    return [value for _, (layer, at) in sorted(found.items()) for value in (layer, at - found[0][1])]


@pytest.mark.parametrize("layers", [1, 3])
@pytest.mark.parametrize("lattice", TURNS)
def test_each_cell_turns_clockwise_on_the_page_or_swaps_sides(lattice, layers):
    rng = random.Random(1)
    for steps in range(-7, 8):
        shape = random_shape(lattice, layers, rng)
        before, turn = centres(shape), cmath.exp(2j * cmath.pi * steps / TURNS[lattice])
        turned, mirrored = centres(shape.rotated(steps)), centres(shape.mirrored())
        assert turned[::2] == mirrored[::2] == before[::2]
        assert turned[1::2] == pytest.approx([at * turn for at in before[1::2]], abs=1e-9)
        assert mirrored[1::2] == pytest.approx([-at.conjugate() for at in before[1::2]], abs=1e-9)
        assert shape.rotated(steps).rotated(-steps) == shape == shape.mirrored().mirrored()


def test_a_name_stays_with_the_piece_and_is_no_part_of_equality():
    shape = fp.Shape("L4", name="Żółw")
    made = [shape.rotated(), shape.mirrored(), shape.canonical(), shape.scaled(2), *shape.orientations()]
    made += [fp.Shape(shape), pickle.loads(pickle.dumps(shape)), eval(repr(shape), vars(fp))]
    assert {each.name for each in made} == {"Żółw"}
    assert shape == fp.Shape("L4") and hash(shape) == hash(fp.Shape("L4"))
    assert (fp.Shape(shape, name="B").name, fp.Shape("L4").mirrored().name) == ("B", "J4")
    tiling = pickle.loads(pickle.dumps(fp.Tiling(fp.rect(2, 4), {shape: 2})))
    assert [each["name"] for each in tiling.solve().to_dict()["placements"]] == ["Żółw"] * 2


@pytest.mark.parametrize("name", ["", " ", 3, b"A", "a\x1b[2J"])
def test_a_name_is_text(name):
    with pytest.raises(fp.InputError, match="name of a piece"):
        fp.Shape("L4", name=name)
