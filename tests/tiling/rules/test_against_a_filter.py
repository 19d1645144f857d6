"""Every rule, alone and in pairs, under every verb, against a filter over all the tilings."""

import pickle
from collections import Counter
from itertools import combinations_with_replacement
from random import Random

import pytest

import fastpoly as fp
from fastpoly import rules
from fastpoly.cover.portfolio.method import switched_off
from fastpoly.shapes import layout_of, periods_of
from fastpoly.tiling.classes import symmetry
from fastpoly.tiling.numbering import Numbering
from tests.reference.rules import Geometry

NAMES = ["apart", "connected", "no_crossroads", "covered", "total"]
PAIRS = [(name,) for name in NAMES] + list(combinations_with_replacement(NAMES, 2))


def random_tiling(rng, flat_squares):
    lattice = "square" if flat_squares else rng.choice(["square", "square", "hex", "triangle", "ball"])
    is_solid = lattice == "ball" or (not flat_squares and rng.random() < 0.25)
    sides = (2, 2, 2) if is_solid else rng.choice([(2, 4), (3, 3), (3, 3), (2, 2), (2, 3)])
    cells = list((fp.box if is_solid else fp.rect)(*sides, lattice=lattice))
    wrap = [
        axis for axis, side in enumerate(sides) if side % 2 == 0 or lattice == "square" if rng.random() < 0.3
    ]
    wrap = wrap if lattice in ("square", "triangle") else []
    if not wrap and rng.random() < 0.3:
        cells.remove(rng.choice(cells))
    optional = rng.sample(cells, 3) if rng.random() < 0.2 else None
    forms = [shape for size in (1, 2, 3) for shape in fp.polyforms(size, lattice=lattice)]
    pieces = {shape: rng.choice([(0, None), (0, None), (0, 2), (1, 2), 1]) for shape in rng.sample(forms, 2)}
    board = fp.Board(cells, lattice, wrap=wrap, optional=optional)
    tiling = fp.Tiling(board, pieces, gaps=not optional and rng.random() < 0.8, rotate=rng.random() < 0.9)
    return tiling.restrict(some(rng, tiling, 0.25), some(rng, tiling, 0.15))


def some(rng, tiling, chance):
    return [rng.choice(tiling.placements())] if tiling.placements() and rng.random() < chance else []


def random_count(rng):
    low = rng.randrange(4)
    return rng.choice([(low, low), (low, None), (0, low), (low, low + 2)])


def random_rule(rng, name, tiling):
    """The rule, its test, and what a symmetry must keep of it."""
    board = tiling.board
    geometry = Geometry(list(board), board.lattice, periods_of(board), layout_of(board).lattice.neighbours)
    low, high = count = random_count(rng)

    def within(number):
        return low <= number <= (number if high is None else high)

    if name == "apart":
        corners, alike = rng.random() < 0.4, rng.random() < 0.5
        return rules.apart(corners, alike), lambda parts: geometry.apart(parts, corners, alike)
    if name == "connected":
        which = rng.choice(["covered", "empty"])
        return rules.connected(which), lambda parts: geometry.connected(parts, which)
    if name == "no_crossroads":
        return rules.no_crossroads(), geometry.no_crossroads
    if name == "covered":
        cells = (
            {cell for cell in board if cell[-1] == 1}
            if rng.random() < 0.4
            else set(rng.sample(list(board), 3))
        )
        return rules.covered(cells, count), lambda parts: within(
            sum(len(part.cells & cells) for part in parts)
        )
    drawn = {placement: rng.choice([0, 0, 1, 2, 10**12]) for placement in tiling.placements()}
    weight = rng.choice(
        [drawn.__getitem__, lambda part: len(part.cells) - 1, lambda part: len(part.cells) == 1]
    )
    return rules.total(weight, count), lambda parts: within(sum(map(weight, parts)))


def problems(names, number):
    rng, sizes = Random(" ".join(names)), Counter()
    for _ in range(number):
        plain = random_tiling(rng, "no_crossroads" in names)
        if plain.count() <= 700:
            made = [random_rule(rng, name, plain) for name in names]
            ruled = plain.where(*(rule for rule, _ in made)).restrict(later := some(rng, plain, 0.15))
            every = list(plain.restrict(later).solutions())
            expected = [each for each in every if all(test(each.placements) for _, test in made)]
            sizes[bool(expected), len(expected) < len(every)] += 1
            yield ruled, expected, every, rng
    assert sizes[True, True] + sizes[False, True], "the rules must rule something out"


def classes_of(ruled, expected, mirrors=None):
    """The symmetries must map the expected tilings among themselves, and their orbits are the classes."""
    statement = ruled._statement
    numbering = Numbering(statement._replace(mirrors=mirrors or statement.mirrors))
    tilings = {frozenset(each.placements) for each in expected}
    orbits = {frozenset([own, *map(frozenset, symmetry.images(numbering, list(own)))]) for own in tilings}
    assert set().union(*orbits) == tilings
    return None if orbits and len(symmetry.symmetries(numbering)) > 47 else orbits


@pytest.mark.parametrize("names", PAIRS, ids=" ".join)
def test_every_verb(names):
    for ruled, expected, every, rng in problems(names, 14):
        found = list(ruled.solutions())
        assert Counter(found) == Counter(expected)
        assert ruled.count() == pickle.loads(pickle.dumps(ruled)).count() == len(expected)
        assert ruled.is_unique() == (len(expected) == 1)
        assert ruled.solve(seed=rng.randrange(99)) in (expected or [None])
        assert not (expected and ruled.why_not())
        assert set(ruled.sample(3, seed=1)) <= set(expected) and len(ruled.sample(2)) == 2 * bool(expected)
        uses = Counter(part for each in expected for part in each.placements)
        assert +Counter(ruled.frequencies()) == uses
        forced = ruled.forced()
        assert (
            set(forced) == {part for part in uses if uses[part] == len(expected)}
            if expected
            else forced is None
        )
        sets = Counter(frozenset(Counter(piece for piece, _ in each.placements).items()) for each in expected)
        assert {frozenset(Counter(key).items()): n for key, n in ruled.piece_sets().items()} == sets
        worths = {part: rng.choice(rng.choice([[0, 1, 3], [-2, 1]])) for part in ruled.placements()}
        for objective, worth in (worths, worths.get), ("cells", lambda part: len(part.cells)):
            values = {each: sum(map(worth, each.placements)) for each in expected}
            for verb, pick in (ruled.maximize, max), (ruled.minimize, min):
                best = verb(objective)
                assert (
                    best is None
                    if not expected
                    else (values[best.solution], *best[1:]) == (*[pick(values.values())] * 3, True)
                )
        for each in rng.sample(every, min(len(every), 4)):
            if each in expected:
                assert ruled.solution(each) == each
            else:
                with pytest.raises(fp.InputError, match=r"rules\."):
                    ruled.solution(each)


@pytest.mark.parametrize("names", PAIRS, ids=" ".join)
def test_classes_and_covers(names):
    for ruled, expected, _, _ in problems(names, 14):
        for how, mirrors in (True, None), ("rotations", "apart"):
            if (orbits := classes_of(ruled, expected, mirrors)) is not None:
                listed = [frozenset(each.placements) for each in ruled.solutions(up_to_symmetry=how)]
                assert ruled.count(up_to_symmetry=how) == len(orbits) == len(listed)
                assert all(len(orbit.intersection(listed)) == 1 for orbit in orbits)
        try:
            assert ruled.to_cover().count() == len(expected)
        except fp.InputError as error:
            assert "rules.connected" in str(error) or "rules.total" in str(error)


@pytest.mark.parametrize("names", [pair for pair in PAIRS if "connected" in pair], ids=" ".join)
def test_cuts_alone_lose_no_tiling(names):
    with switched_off("backtracking", "forbidding options", "perturbation"):
        for ruled, expected, _, _ in problems(names, 14):
            assert Counter(ruled.solutions()) == Counter(expected)
