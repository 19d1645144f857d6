"""Shapes and boards on each lattice, against points in space."""

import math
import pickle
import random
from itertools import product

import pytest

import fastpoly as fp
from fastpoly import Board, InputError, LimitError, Shape, hexagon, pyramid, tetrahedron, triangle
from fastpoly.shapes import SQUARE, affine, forms, geometry, lattice_named, members, periods_of
from tests.shapes import euclid

each_family = pytest.mark.parametrize(
    ("lattice", "dimensions"), euclid.FAMILIES.values(), ids=euclid.FAMILIES
)


def scattered(rng, dimensions):
    """A few cells, in more than one layer if there are layers."""
    cells = rng.sample(list(product(range(-2, 1), repeat=dimensions)), rng.randint(1, 5))
    return [*cells, (1, 0, 1)] if dimensions == 3 else cells


@each_family
def test_neighbours_are_the_cells_that_touch(lattice, dimensions):
    for cell in product(range(-1, 2), repeat=dimensions):
        assert lattice_named(lattice).neighbours(cell) == euclid.neighbours(lattice, cell)


@each_family
def test_moves_keep_distances_and_agree_with_the_kernel(lattice, dimensions):
    rng, value = random.Random(lattice), lattice_named(lattice)
    assert len(value.all_motions(dimensions)) == len(euclid.matrices(lattice, dimensions, True))
    for motion in value.all_motions(dimensions):
        cells = sorted(scattered(rng, dimensions))
        images = [value.moves[motion](*cell) for cell in cells]
        before, after = ([euclid.centre(lattice, cell) for cell in group] for group in (cells, images))
        distances = [[math.dist(a, b) for a in points for b in points] for points in (before, after)]
        assert distances[0] == pytest.approx(distances[1])
        form = value.form_of(cells)[0]
        assert value.turned(form, [motion]) == [value.form_of(images)[0]]
        assert [images[source] for source in value.sources(form, motion)] == sorted(images)


def test_the_square_grid_keeps_its_motion_numbers():
    form = forms.form_of([(0, 0, 0), (0, 0, 1), (0, 2, 3), (1, 0, 0)])[0]
    assert affine.turned(form, SQUARE.moves) == geometry.turned(form, range(48))


@each_family
@pytest.mark.parametrize(("flip", "rotate"), list(product([None, False, True], [False, True])))
def test_orientations(lattice, dimensions, flip, rotate):
    rng = random.Random(lattice)
    for _ in range(5):
        cells = scattered(rng, dimensions)
        turns_over = rotate and (dimensions == 2 or (lattice == "ball" and euclid.is_flat(lattice, cells)))
        expected = euclid.orientations(
            lattice, cells, dimensions, turns_over if flip is None else flip, rotate
        )
        found = Shape(cells, lattice).orientations(flip=flip, rotate=rotate)
        assert len(found) == len(expected)
        assert {euclid.outline(lattice, shape.cells) for shape in found} == expected
        alike = [shape for shape in found if len(min(shape.cells)) == dimensions]
        assert len({shape.canonical(flip=flip, rotate=rotate) for shape in alike}) == 1


def test_a_flat_piece_of_balls_turns_over_whatever_its_plane():
    sloping = Shape([(0, 0, 0), (0, 0, 1), (0, 0, 2), (1, 0, 1)], "ball")
    assert [len(sloping.orientations(flip=flip)) for flip in (False, None, True)] == [24, 48, 48]
    assert not sloping.is_chiral


def test_triangles_that_point_different_ways_differ():
    up, down = Shape([(3, 5)], "triangle"), Shape([(3, 4)], "triangle")
    assert (up.cells, down.cells) == ({(0, 0)}, {(0, 1)})
    assert up != down and up.canonical() == down.canonical()
    assert list(Board([(3, 4), (4, 4)], "triangle")) == [(3, 4), (4, 4)]


def test_colours_turn_with_their_cells():
    shape = Shape([(5, 5), (5, 6), (5, 7)], colors={(5, 5): 0, (5, 6): "red", (5, 7): None})
    assert shape.colors == {(0, 0): 0, (0, 1): "red"} and shape != Shape("I3")
    assert {tuple(sorted(turned.colors.items())) for turned in shape.orientations()} == {
        (((0, 0), 0), ((0, 1), "red")),
        (((0, 0), 0), ((1, 0), "red")),
        (((0, 1), "red"), ((0, 2), 0)),
        (((1, 0), "red"), ((2, 0), 0)),
    }
    assert len({turned.canonical() for turned in shape.orientations()}) == 1
    assert Shape("O4", colors={(0, 0): 1, (0, 1): 2}).is_chiral


def test_a_board_keeps_its_conditions():
    board = Board(
        fp.rect(2, 4, lattice="triangle", wrap=1), colors={(0, 0): 0, (0, 1): "b"}, optional=[(1, 1)]
    )
    assert (board.lattice, board.wrap, periods_of(board)) == ("triangle", (1,), (0, 4))
    for same in Board(board), pickle.loads(pickle.dumps(board)), board - [] | []:
        assert same == board and hash(same) == hash(board)
    assert all(board != Board(board, **change) for change in ({"colors": {}}, {"wrap": ()}, {"optional": ()}))
    smaller = board - [(0, 1), (1, 1)]
    assert (smaller.colors, smaller.optional, smaller.wrap) == ({(0, 0): 0}, set(), (1,))
    assert (smaller | board) == board
    piece = Shape(board)
    assert pickle.loads(pickle.dumps(piece)) == piece and piece.colors == board.colors


def test_a_period_is_the_extent_wherever_the_board_lies():
    assert periods_of(Board([(0, 1), (0, 2), (1, 1), (1, 2)], "triangle", wrap=(1, 0))) == (2, 2)
    assert periods_of(fp.box(2, 3, 4, wrap=True)) == (2, 3, 4)
    assert repr(fp.rect(2, 3, lattice="hex", wrap=[1])) == "rect(2, 3, lattice='hex', wrap=(1,))"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Board([(0, 0)], "hexagon"), "must be one of square, hex"),
        (lambda: Shape(Shape("##", "hex"), "square"), "cannot be mixed"),
        (lambda: Shape("I3", "hex"), "cannot be mixed"),
        (lambda: hexagon(2) | fp.rect(1, 1), "cannot be mixed"),
        (lambda: hexagon(2) - triangle(1), "cannot be mixed"),
        (lambda: members("soma", "ball"), "cannot be mixed"),
        (lambda: members("tetrahexes", "square"), "cannot be mixed"),
        (lambda: fp.rect(2, 2, wrap=(2,)), r"0 \(rows\) and 1"),
        (lambda: fp.rect(2, 2, wrap=(True, False)), "wrap lists axes"),
        (lambda: fp.rect(2, 2, wrap="rows"), "whole number"),
        (lambda: fp.rect(2, 3, lattice="triangle", wrap=1), "multiple of 2"),
        (lambda: fp.rect(2, 2, wrap=0) | fp.rect(2, 2, wrap=1), "different axes"),
        (lambda: Board("##", colors={(1, 1): "red"}), "no cell of the board"),
        (lambda: Board("##", colors=["red", "blue"]), "must be a dict"),
        (lambda: Board("##", optional=[(1, 1)]), "cannot be optional"),
        (lambda: Shape("##", "hex").scaled(2), "cannot be scaled"),
        (lambda: Shape("##", "ball").scaled(2), "cannot be scaled"),
        (lambda: Shape("##").scaled(0), "at least 1"),
        (lambda: hexagon(2, "square"), "hex or the triangle"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.parametrize("make", [hexagon, triangle, pyramid, tetrahedron, Shape("I2").scaled])
def test_huge_sizes_are_refused(make):
    with pytest.raises(LimitError):
        make(10**9)


@pytest.mark.parametrize("side", [2, 3, 4])
def test_the_usual_boards_have_their_sizes_and_symmetries(side):
    for board, size, order in [
        (hexagon(side), side**3 - (side - 1) ** 3, 12),
        (hexagon(side, "triangle"), 6 * side**2, 12),
        (triangle(side), side**2, 6),
        (triangle(side, "hex"), math.comb(side + 1, 2), 6),
        (triangle(side, "square"), math.comb(side + 1, 2), 2),
        (pyramid(side), sum(k * k for k in range(side + 1)), 8),
        (tetrahedron(side), math.comb(side + 2, 3), 24),
    ]:
        dimensions = len(min(board))
        turned = euclid.orientations(board.lattice, list(board), dimensions, True)
        assert (len(board), len(euclid.matrices(board.lattice, dimensions, True)) // len(turned)) == (
            size,
            order,
        )
        assert Shape(board).cells == board.cells


@pytest.mark.parametrize("factor", [1, 2, 3])
def test_scaling(factor):
    assert Shape("^", "triangle").scaled(factor) == Shape(triangle(factor))
    assert Shape("^v^/v^v", "triangle").scaled(factor) == Shape(hexagon(factor, "triangle"))
    assert Shape("#//#").scaled(factor) == Shape(fp.box(2 * factor, factor, factor))
    sphinx = Shape("..^../.^v^v^", "triangle", {(0, 2): "head"})
    assert {s.scaled(factor) for s in sphinx.orientations()} == set(sphinx.scaled(factor).orientations())
    assert len(sphinx.scaled(factor).colors) == factor**2


@pytest.mark.parametrize(
    ("name", "lattice", "size", "count"),
    [
        ("heptominoes", "square", 7, 108),
        ("tetracubes", "cubic", 4, 8),
        ("pentacubes", "square", 5, 29),
        ("tetrahexes", "hex", 4, 7),
        ("pentahexes", "hex", 5, 22),
        ("hexiamonds", "triangle", 6, 12),
        ("one-sided-hexiamonds", "triangle", 6, 19),
        ("heptiamonds", "triangle", 7, 24),
        ("pentominoes", "ball", 5, 12),
        ("hexominoes", "ball", 6, 35),
    ],
)
def test_named_sets(name, lattice, size, count):
    pieces = members(name, lattice)
    assert len(set(pieces)) == len(pieces) == count
    assert {(len(piece), piece.lattice) for piece in pieces} == {(size, lattice_named(lattice).name)}


def test_polyominoes_of_balls_keep_their_names_however_they_lie():
    assert {shape.name for shape in Shape("Y5", "ball").orientations()} == {"Y5"}
    assert Shape("###", "hex").name is None
