"""Challenges, against the list of all solutions."""

import random
from collections import Counter
from itertools import combinations

import pytest

import fastpoly as fp

KANOODLE = fp.Tiling(fp.rect(5, 11), "kanoodle")


def random_tiling(rng):
    board = fp.rect(rng.randint(2, 3), rng.randint(2, 4), wrap=rng.choice([(), (), 1]))
    names = rng.sample(["O1", "I2", "I3", "V3", "L4", "O4"], rng.randint(1, 3))
    pieces = " ".join(f"{name}:{rng.choice(['0-1', '0-2', '1', 'any'])}" for name in names)
    tiling = fp.Tiling(board, pieces, gaps=len(board) < 7 and rng.random() < 0.4)
    some = rng.sample(tiling.placements(), min(2, len(tiling.placements())))
    return tiling.restrict(some[:1] * (rng.random() < 0.3), some[1:] * (rng.random() < 0.3))


@pytest.mark.parametrize("seed", range(40))
def test_every_number_of_pieces_is_met_exactly_if_it_can_be(seed):
    tiling = random_tiling(random.Random(seed))
    while not 0 < tiling.count() < 60:
        tiling = random_tiling(random.Random(seed := seed + 1000))
    given, solutions = set(tiling.placed), [solution.placements for solution in tiling.solutions()]
    holders = Counter(
        frozenset(some)
        for each in solutions
        for size in range(len(each) + 1)
        for some in combinations(each, size)
    )
    unique = {some for some, count in holders.items() if count == 1 and given <= some}
    card = frozenset(tiling.challenge(seed).placed)
    assert card in unique
    assert not any(card - {placement} in unique for placement in card)
    for placed in range(max(map(len, solutions)) + 2):
        if placed in map(len, unique):
            card = tiling.challenge(seed, placed).placed
            assert len(card) == placed and frozenset(card) in unique
        else:
            with pytest.raises(fp.InputError, match=f"placed={placed} cannot be met"):
                tiling.challenge(seed, placed)


def test_kanoodle_cards_repeat_by_seed_and_differ_between_seeds():
    cards = [KANOODLE.challenge(seed) for seed in range(-2, 8)]
    assert all(card.count() == 1 for card in cards)
    assert len({card.solve() for card in cards}) == 10
    assert KANOODLE.challenge(7, workers=2).placed == cards[-1].placed
    assert KANOODLE.challenge().placed != KANOODLE.challenge().placed
    assert [len(KANOODLE.challenge(1, placed).placed) for placed in (2, 7, 12)] == [2, 7, 12]


def test_the_timeout_and_progress_span_the_whole_call():
    with pytest.raises(fp.SearchTimeout, match=r"0\.05 s"):
        fp.Tiling(fp.rect(12, 12), "I2:any").challenge(1, placed=4, timeout=0.05)
    seen = []
    KANOODLE.challenge(1, progress=lambda progress: seen.append(progress.fraction))
    assert seen == sorted(seen) and seen.count(1) == 1 and len(set(seen)) > 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((1, 0), "no position"),
        ((1, 13), "more than 12"),
        ((1, -1), "at least 0"),
        (("a",), "seed"),
        ((1, 2.5), "whole"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(fp.InputError, match=cause):
        KANOODLE.challenge(*arguments)


def test_a_problem_without_a_tiling_has_no_challenge():
    with pytest.raises(fp.InputError, match="there is no tiling"):
        fp.Tiling(fp.rect(3, 3), "I2:any").challenge()
