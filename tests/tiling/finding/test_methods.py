"""Each method that needs a tiling's geometry, alone, and the proofs in words."""

import re
from functools import partial
from itertools import islice
from operator import add
from random import Random

import pytest

import fastpoly as fp
from fastpoly.cover.portfolio.scheduler import Scheduler, Subsolver
from fastpoly.cover.steps import run_through
from fastpoly.search import SearchControl
from fastpoly.tiling.finding import blocks, bricks, explaining, symmetric, table
from fastpoly.tiling.finding.frames import Frame
from fastpoly.tiling.finding.library import Library
from fastpoly.tiling.finding.packing import packing_of
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.proofs import why_not
from tests.reference.tilings import Puzzle, cells_of
from tests.tiling.test_against_reference import random_problem


def outcome(attempt, most=3e7):
    return run_through(Scheduler([Subsolver("", attempt)]).turns(most), SearchControl())


def without(board, corner, *sides):
    return board - list(Frame(corner, sides).cells())


def can_pack(puzzle):
    """Each piece in turn, at every place. Listing all packings cell by cell would take minutes."""
    unions = {frozenset()}
    for forms, (low, _) in puzzle.bounds.items():
        places = [
            frozenset(tuple(map(add, cell, at)) for cell in form) for form in forms for at in puzzle.board
        ]
        places = list(filter(puzzle.board.issuperset, places))
        for _ in range(low):
            unions = {union | place for union in unions for place in places if union.isdisjoint(place)}
    return bool(unions)


def test_the_narrowest_valley():
    rng, verdicts = Random(1), []
    for trial in range(400):
        board = sorted(Frame((rng.randint(-2, 2), 1), (rng.randint(1, 4), rng.randint(2, 4))).cells())
        pictures = {"/".join(["#" * rng.randint(1, 3)] * rng.randint(1, 3)) for _ in range(3)}
        pieces = {p: rng.choice([(1, 1), (0, 1), (2, 2), (1, 3), (0, 2)]) for p in sorted(pictures)}
        rules = {"flip": None, "rotate": rng.random() < 0.7, "gaps": rng.random() < 0.25 and len(board) < 10}
        numbering = Numbering(fp.Tiling(board, pieces, **rules)._statement)
        if all(low <= high for low, high in numbering.bounds) and bricks.suits(numbering):
            expected = Puzzle(
                board, [(cells_of(p), *bounds) for p, bounds in pieces.items()], **rules
            ).tilings()
            found = outcome(bricks.fill_valleys(numbering, trial % 2 or None)).solution
            verdicts.append(found is None)
            assert not expected if found is None else frozenset(cells for _, cells in found) in expected
    assert 15 < sum(verdicts) < len(verdicts) - 50


@pytest.mark.parametrize("dimensions", [2, 3])
def test_bricks_at_sums_of_their_sides(dimensions):
    rng, verdicts = Random(2), []
    while len(verdicts) < 60:
        size = tuple(rng.randint(3, 7 if dimensions == 2 else 5) for _ in range(dimensions))
        board = list(Frame((-1, 2, 0)[:dimensions], size).cells())
        sides = {tuple(sorted(rng.randint(2, 4) for _ in size)) for _ in range(2)}
        pieces = [(list(Frame((0,) * dimensions, own).cells()), rng.randint(1, 3)) for own in sorted(sides)]
        if not 0.65 * len(board) < sum(len(cells) * n for cells, n in pieces) <= len(board):
            continue
        rules = {"rotate": rng.random() < 0.7, "gaps": True}
        tiling = fp.Tiling(board, {fp.Shape(cells): (n, n + 1) for cells, n in pieces}, **rules)
        if packing := packing_of(Numbering(tiling._statement)):
            reference = Puzzle(board, [(cells, n, n) for cells, n in pieces], **rules)
            found = outcome(packing.search(len(verdicts) % 2 or None, 1 << 26)).solution
            verdicts.append(found is None)
            assert not can_pack(reference) if found is None else reference.accepts([c for _, c in found])
    assert 10 < sum(verdicts) < 50


@pytest.mark.parametrize("dimensions", [2, 3])
def test_symmetric_tilings_and_short_proofs(dimensions):
    rng, found_some, explained = Random(3), 0, 0
    for _ in range(300 // (dimensions - 1)):
        tiling, reference, stated = random_problem(rng, dimensions)
        if why_not(numbering := Numbering(tiling._statement), thorough=False):
            continue
        if found := outcome(symmetric.symmetric(numbering, None, 1 << 26)):
            found_some += 1
            assert frozenset(cells for _, cells in found.solution) in reference.tilings(), stated
        if explaining.short_proof(numbering):
            explained += 1
            assert not reference.tilings(), stated
    assert found_some > 3 and explained > 1


BLOCKED = {
    "rectangle": (fp.rect(22, 24), "L4:any", {}),
    "two primes": (fp.rect(21, 25), "L5:any", {}),
    "one-sided": (fp.rect(20, 25), "P5:any", {"flip": False}),
    "unturned": (fp.rect(18, 15), ["##/#.:any", ".#/##:any"], {"rotate": False}),
    "counted": (fp.rect(20, 24), "V5:48 L5:48", {}),
    "unevenly counted": (fp.rect(20, 24), "V5:47 L5:49", {}),
    "one odd piece": (fp.rect(19, 19), "L4:any O1:1", {}),
    "gaps": (fp.rect(24, 24), "T5:75", {"gaps": True}),
    "frame": (without(fp.rect(30, 30), (10, 10), 10, 10), "Y5:any", {}),
    "far holes": (fp.rect(28, 29) - [(5, 6), (20, 22)], "V3:any", {}),
    "slanted": ([(r - 3, c + r // 4) for r in range(24) for c in range(30)], "P5:any", {}),
    "chiral box": (fp.box(6, 8, 4), "##/#.//.#/..:any", {}),
}


@pytest.mark.parametrize("seed", [None, 3])
@pytest.mark.parametrize("name", BLOCKED)
def test_blocks(name, seed):
    board, pieces, rules = BLOCKED[name]
    tiling = fp.Tiling(board, " ".join(pieces) if isinstance(pieces, list) else pieces, **rules)
    numbering = Numbering(tiling._statement)
    assert blocks.suits(numbering)
    found = outcome(
        blocks.Blocks(numbering, partial(table._tile_part, table.Geometry(numbering, seed)), seed).search()
    )
    assert len(tiling.solution(found.solution).placements) == len(found.solution)


def test_blocks_find_nothing_where_there_is_nothing():
    numbering = Numbering(fp.Tiling(fp.rect(14, 16), "T4:any")._statement)
    assert (
        outcome(
            blocks.Blocks(
                numbering, partial(table._tile_part, table.Geometry(numbering, None)), None
            ).search(),
            5e6,
        )
        is None
    )


def test_a_library_holds_what_straight_cuts_divide():
    library = Library((14, 17), rotate=True)
    library.add((2, 5), [])
    library.add((3, 3), [])
    known = {(2, 5), (5, 2), (3, 3)}
    for rows, cols in Frame((1, 1), (14, 17)).cells():
        if any({(r, cols), (rows - r, cols)} <= known for r in range(rows)) or any(
            {(rows, c), (rows, cols - c)} <= known for c in range(cols)
        ):
            known.add((rows, cols))
        assert ((rows, cols) in library) == ((rows, cols) in known)
    for sides in islice(sorted(known), 0, None, 5):
        cells = [cell for block in library.blocks(Frame((0, 0), sides), Random(1)) for cell in block.cells()]
        assert sorted(cells) == list(Frame((0, 0), sides).cells())


def test_a_keystone_completes_the_largest_box():
    library = Library((21, 25), rotate=True)
    library.add((2, 5), [])
    completing = [sides for sides in Frame((1, 1), (12, 12)).cells() if library.is_completing(sides)]
    assert (5, 7) in completing and (4, 10) not in completing
    assert all((21, 25) in library.with_box(sides) for sides in completing)


@pytest.mark.parametrize(
    ("board", "pieces"),
    [
        (fp.rect(16, 31), {"O4": 61, "I4": 63}),
        (fp.rect(33, 36), {"#####/.#...": None}),
        (fp.rect(30, 37), {"######": 117, ".#../####/..#.": 68}),
        (fp.box(6, 7, 10), {"S4": None}),
        (fp.rect(24, 24) - [(7, 20)], {"Z5": None, "I5": None}),
    ],
)
def test_a_modular_colouring_can_be_checked_from_its_words(board, pieces):
    tiling = fp.Tiling(board, " ".join(f"{piece}:{count or 'any'}" for piece, count in pieces.items()))
    sentence, picture = tiling.why_not().split(" The weights are:\n")
    modulus, whole, covered = map(int, re.findall(r"\d+", sentence)[:3])
    weights = dict(zip(board, map(int, picture.replace(".", "").split()), strict=True))
    remainders = {}
    for piece, cells in tiling.placements():
        remainders.setdefault(piece, set()).add(sum(map(weights.get, cells)) % modulus)
    total = 0
    for (remainder,), count in zip(remainders.values(), pieces.values(), strict=True):
        assert count or not remainder
        total += remainder * (count or 0)
    assert covered == total % modulus != sum(weights.values()) % modulus == whole
    assert tiling.solve() is None and tiling.count() == 0


def test_a_sealed_cell_in_words():
    tiling = fp.Tiling(fp.rect(11, 13), "###/#.#/##. tetris:any")
    assert re.match(r"each way of placing the piece \S+ seals off a cell", tiling.why_not())


def test_a_weighted_colouring_can_be_checked_from_its_words():
    tiling = fp.Tiling(fp.box(6, 6, 6), "I4:53", gaps=True)
    sentence, picture = tiling.why_not().split(" The weights are:\n")
    weights = dict(zip(tiling.board, map(int, picture.split()), strict=True))
    lightest = min(sum(map(weights.get, cells)) for _, cells in tiling.placements())
    needed = 53 * lightest + 4 * min(weights.values())
    assert needed > sum(weights.values())
    assert f"{sum(weights.values())} in all" in sentence and f"need at least {needed}," in sentence
    assert fp.Tiling(fp.box(6, 6, 6), "I4:52", gaps=True).why_not() is None
