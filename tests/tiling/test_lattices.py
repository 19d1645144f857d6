"""Every verb on every lattice, with seams, colours, optional cells and restrictions, against real geometry."""

import pickle
import re
from collections import Counter
from itertools import product
from random import Random

import pytest

import fastpoly as fp
from tests.tiling.lattice_reference import Puzzle, motions, neighbours

SPACES = [*product(["square", "hex", "triangle"], [2, 3]), ("ball", 3)]
COUNTS = [(1, 1), (1, 1), (2, 2), (0, 1), (0, 2), (0, 99), (0, 99), (0, 99)]


def grown(rng, lattice, start, size):
    cells = [start]
    while len(cells) < size:
        cells = list(dict.fromkeys([*cells, rng.choice(neighbours(lattice, rng.choice(cells)))]))
    return cells


def random_board(rng, lattice, dimensions):
    """A box, which may wrap, or the orbit of a few cells under a motion."""
    if rng.random() < 0.4:
        move, _ = rng.choice(motions(lattice, dimensions))
        cells = grown(rng, lattice, (0,) * dimensions, rng.randint(3, 6))
        for cell in cells:
            if move(cell) not in cells and len(cells) < 12:
                cells.append(move(cell))
        return cells, ()
    sides = rng.choice([(2, 2), (2, 3), (3, 3), (2, 4), (4, 2), (1, 6), (3, 4), (2, 6)])
    if dimensions == 3:
        sides = rng.choice([(2, 2, 2), (1, 2, 4), (2, 1, 4), (3, 2, 2), (2, 2, 3)])
    corner = [rng.randint(-1, 1) for _ in sides]
    cells = list(product(*(range(low, low + side) for low, side in zip(corner, sides, strict=True))))
    if rng.random() < 0.2 and sorted(sides)[-2] > 1:
        cells.remove(rng.choice(cells))
    fitting = [
        a for a, side in enumerate(sides) if lattice != "triangle" or side % 2 == 0 or a < dimensions - 2
    ]
    return cells, tuple(axis for axis in fitting if rng.random() < 0.5)


def random_problem(rng, lattice, dimensions):
    cells, wrap = random_board(rng, lattice, dimensions)
    shades = rng.choice([[None], [None], [None, 0], [None, 0, "red"]])
    board = {cell: shades[(cell[-1] + cell[-2]) % len(shades)] for cell in cells}
    pieces = []
    for _ in range(rng.randint(1, 3)):
        own = grown(rng, lattice, (0,) * dimensions, rng.choice([1, 2, 2, 3, 3, 3, 4, 4]))
        piece = {cell: rng.choice([None, *shades]) for cell in own}
        pieces.append((piece, *rng.choice(COUNTS[: 5 if len(own) == 1 else None])))
        if rng.random() < 0.3:
            mirror = next(move for move, mirrors in motions(lattice, dimensions) if mirrors)
            pieces.append(({mirror(cell): color for cell, color in piece.items()}, *pieces[-1][1:]))
    optional = rng.choice([[], [], cells[::3], [cell for cell in cells if cell[-1] % 2]])
    rules = {"flip": rng.choice([None, True, False]), "gaps": len(cells) < 7 and rng.random() < 0.3}
    counts = {}
    for piece, low, high in pieces:
        before = counts.get(shape := fp.Shape(list(piece), lattice, piece), (0, 0))
        counts[shape] = before[0] + low, before[1] + high
    tiling = fp.Tiling(fp.Board(cells, lattice, board, wrap, optional), counts, **rules)
    stated = lattice, board, pieces, wrap, optional, rules
    return tiling, Puzzle(lattice, board, pieces, wrap=wrap, optional=optional, **rules), stated


class Comparison:
    """A tiling beside what the reference says of it."""

    def __init__(self, tiling, reference):
        self.tiling, self.expected, self.symmetries = tiling, reference.tilings(), reference.symmetries()
        pieces = {placement.piece for placement in tiling.placements()}
        kinds = {p: reference.kind_of({cell: p.colors.get(cell) for cell in p.cells}) for p in pieces}
        self.own = {placement: (kinds[placement.piece], placement.cells) for placement in tiling.placements()}

    def plain(self, placements):
        return frozenset(map(self.own.__getitem__, placements))

    def restrict(self, require, forbid):
        self.tiling, required, banned = (
            self.tiling.restrict(require, forbid),
            self.plain(require),
            self.plain(forbid),
        )
        self.expected = {tiling for tiling in self.expected if required <= tiling and not banned & tiling}
        self.symmetries = [
            s
            for s in self.symmetries
            if set(map(s.get, required)) == required and set(map(s.get, banned)) == banned
        ]

    def classes(self, tilings):
        return [frozenset(frozenset(map(s.get, tiling)) for s in self.symmetries) for tiling in tilings]

    def check_counts(self):
        tiling, expected = self.tiling, self.expected
        solutions = list(tiling.solutions())
        assert Counter(self.plain(s.placements) for s in solutions) == Counter(expected)
        assert len(set(solutions)) == tiling.count() == tiling.count(memory=1 << 24) == len(expected)
        assert not (expected and tiling.why_not())
        classes = set(self.classes(expected))
        firsts = self.classes(self.plain(s.placements) for s in tiling.solutions(up_to_symmetry=True))
        assert Counter(firsts) == Counter(classes)
        assert tiling.count(up_to_symmetry=True) == len(classes)
        assert tiling.is_unique(up_to_symmetry=True) == (len(classes) == 1)
        assert Counter(map(self.plain, tiling.to_cover().solutions())) == Counter(expected)
        copy = pickle.loads(pickle.dumps(tiling))
        assert (copy.placements(), copy.count(up_to_symmetry=True)) == (tiling.placements(), len(classes))
        for solution in solutions[:3]:
            assert tiling.solution(solution.placements[::-1]).placements == solution.placements

    def check_questions(self):
        tiling, expected = self.tiling, self.expected
        held = Counter(placement for each in expected for placement in each)
        assert tiling.frequencies() == {p: held[self.own[p]] for p in tiling.placements()}
        drawn = [self.plain(s.placements) for s in tiling.sample(3, seed=1)]
        if not expected:
            assert (drawn, tiling.forced(), tiling.solve(seed=1)) == ([], None, None)
            return
        assert len(drawn) == 3
        assert expected.issuperset([*drawn, self.plain(tiling.solve(seed=1).placements)])
        assert self.plain(tiling.forced()) == frozenset.intersection(*expected)


@pytest.mark.parametrize(("lattice", "dimensions"), SPACES)
@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 8))])
def test_every_verb(lattice, dimensions, seed):
    rng, tiled = Random(seed), 0
    while tiled < (12 if seed == 1 else 40):
        tiling, reference, stated = random_problem(rng, lattice, dimensions)
        if tiling.count() > 100:
            continue
        print(stated)
        both = Comparison(tiling, reference)
        assert Counter(both.own[p] for p in tiling.placements()) == Counter(reference.placements)
        both.check_counts()
        both.check_questions()
        if len(both.expected) > 1:
            tiled += 1
            some = rng.choices(tiling.placements(), k=2)
            symmetry = rng.choice(both.symmetries)
            images = [p for p, own in both.own.items() if own in (symmetry[both.own[q]] for q in some)]
            require, forbid = rng.choice([(some[:1], []), ([], some[:2] + images), (some[:2], images[:1])])
            print(require, forbid)
            both.restrict(require, forbid)
            both.check_counts()
            both.check_questions()


def test_the_reference_knows_the_groups():
    assert [len(motions(*space)) for space in SPACES] == [8, 48, 12, 24, 12, 24, 48]
    assert [len(neighbours(lattice, (0,) * n)) for lattice, n in SPACES] == [4, 6, 6, 8, 3, 5, 12]


CHESSBOARD = fp.Board(fp.rect(8, 8), colors={cell: sum(cell) % 2 for cell in fp.rect(8, 8)})


@pytest.mark.parametrize(
    ("board", "pieces", "count", "classes"),
    [
        (fp.rect(4, 7, lattice="hex"), "tetrahexes", 18, 9),
        (fp.triangle(21, "hex"), "##/#.:any", 185328, 30888),
        (fp.hexagon(6, "triangle"), "^v:any", 1478619421136, 123222909271),
        (fp.rect(8, 8, wrap=(0, 1)), "I2:any", 311853312, 628931),
        (fp.rect(3, 8, wrap=(0, 1)), "I4:any", 64, 4),
        (fp.rect(4, 15, wrap=1), "pentominoes", 54060, 901),
        (CHESSBOARD, {fp.Shape("##", colors={(0, 0): 0, (0, 1): 1}): fp.ANY}, 12988816, 3248524),
        (fp.tetrahedron(4), "I4:2 2x3:2", 3, 1),
    ],
    ids=repr,
)
def test_known_counts(board, pieces, count, classes):
    tiling = fp.Tiling(board, pieces)
    assert (tiling.count(), tiling.count(up_to_symmetry=True)) == (count, classes)


def test_a_long_ring_is_scanned_from_its_seam():
    """A 2 x n ring has a Lucas number of domino tilings, and two more if n is even."""
    lucas, following = 2, 1
    for _ in range(700):
        lucas, following = following, lucas + following
    assert fp.Tiling(fp.rect(2, 700, wrap=1), "I2:any").count(timeout=60) == lucas + 2


@pytest.mark.parametrize(
    ("board", "pieces", "reason"),
    [
        (fp.triangle(8), "^v:any", r"a colouring by row \+ col modulo 2 shades 28 of the 64"),
        (fp.triangle(7, "hex") - [(2, 1)], "##/#.:any", "a colouring by row - col modulo 3"),
        (fp.rect(6, 6, wrap=(0, 1)) - [(1, 1), (3, 3)], "I2:any", "a checkerboard colouring"),
        (fp.Board("######", optional=[(0, 0)]), "I2:2", "at most 4 cells, and 5 cells of the board must be"),
    ],
)
def test_proofs(board, pieces, reason):
    assert re.search(reason, fp.Tiling(board, pieces).why_not())


def test_a_colouring_that_breaks_at_the_seam_proves_nothing():
    assert fp.Tiling(fp.rect(6, 7, wrap=1) - [(1, 1), (3, 3)], "I2:any").why_not() is None


def test_no_proof_refutes_a_board_that_was_built_from_its_pieces():
    rng = Random(1)
    for lattice, dimensions in SPACES * 12:
        shapes = [
            fp.Shape(grown(rng, lattice, (0,) * dimensions, rng.randint(2, 5)), lattice) for _ in range(2)
        ]
        sides = [rng.choice([4, 6, 8]) for _ in range(2)] if dimensions == 2 else [3, 4, 4]
        frame = fp.Board(product(*map(range, sides)), lattice, wrap=rng.choice([(), (0,), (0, 1)]))
        covered, used = set(), []
        options = fp.Tiling(frame, shapes).placements()
        for piece, cells in rng.sample(options, len(options)):
            if covered.isdisjoint(cells):
                covered |= cells
                used.append(piece)
        if covered and all(len({cell[axis] for cell in covered}) == sides[axis] for axis in frame.wrap):
            assert fp.Tiling(fp.Board(covered, lattice, wrap=frame.wrap), used).why_not() is None


def test_lattices_are_not_mixed():
    for board, pieces in (fp.rect(2, 2), [fp.Shape("##", "hex")]), (fp.hexagon(2), [fp.Shape("I2")]):
        with pytest.raises(fp.InputError, match="lattices cannot be mixed"):
            fp.Tiling(board, pieces)
