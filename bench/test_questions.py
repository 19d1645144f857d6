"""Optima beside CP-SAT and HiGHS, and samples and frequencies. Every time includes building the model.

A peer has one thread. One that has no proof after PEER_SECONDS is named "gave up", and its ratio is a least one.
"""

import importlib.util

import pytest

import fastpoly as fp
from bench.optimizers import PEERS, ask

PEER_SECONDS = 1.5


def most(piece, rows, cols):
    return fp.Tiling(fp.rect(rows, cols), f"{piece}:any", gaps=True)


def quilt(side):
    return fp.Tiling(fp.rect(side, side), " ".join(f"{n}x{n}:any" for n in range(1, side)))


def exclusion(piece, side):
    hits = {}
    places = most(piece, side, side).placements()
    for number, place in enumerate(places):
        for cell in sorted(place.cells):
            hits.setdefault(cell, []).append(number)
    return fp.ExactCover(hits, dict.fromkeys(range(len(places)), (1, fp.ANY)))


# The problem, whether to maximize, the optimum and the target.
OPTIMA = {
    "most X5 on 16x16": (lambda: most("X5", 16, 16), True, 40, 0.5),
    "most X5 on 20x20": (lambda: most("X5", 20, 20), True, 65, 3),
    "most U5 on 12x12": (lambda: most("U5", 12, 12), True, 26, 0.6),
    "most W5 on 14x14": (lambda: most("W5", 14, 14), True, 37, 1),
    "most F5 on 16x16": (lambda: most("F5", 16, 16), True, 48, 10),
    "most S4 on 13x13": (lambda: most("S4", 13, 13), True, 36, 1.5),
    "most V5 on 14x14": (lambda: most("V5", 14, 14), True, 37, 5),
    "most L4 on 14x14": (lambda: most("L4", 14, 14), True, 48, 0.5),
    "most Y5 on 15x15": (lambda: most("Y5", 15, 15), True, 45, 1),
    "most 3x4 cards on 19x20": (lambda: most("3x4", 19, 20), True, 31, 0.5),
    "fewest squares in 13x13": (lambda: quilt(13), False, 11, 0.5),
    "fewest squares in 19x19": (lambda: quilt(19), False, 13, 10),
    "exclude X5 from 9x9": (lambda: exclusion("X5", 9), False, 12, 0.5),
    "exclude I5 from 8x8": (lambda: exclusion("I5", 8), False, 12, 0.2),
}


@pytest.mark.parametrize("case", OPTIMA)
def test_optimum(measure, case):
    make, greatest, value, max_y = OPTIMA[case]
    best = measure(
        f"optimum: {case}",
        lambda: make().maximize() if greatest else make().minimize(),
        max_y=max_y,
        rounds=1 if max_y > 5 else 3,
    )
    assert (best.value, best.proved) == (value, True)


@pytest.mark.parametrize(("peer", "package"), PEERS.items())
@pytest.mark.parametrize("case", OPTIMA)
def test_peer(measure, case, peer, package):
    if importlib.util.find_spec(package) is None:
        pytest.skip(f"{package} is not installed")
    make, greatest, value, _ = OPTIMA[case]
    found, seconds = ask(peer, make(), None, greatest, PEER_SECONDS)
    measure(
        f"optimum: {case}", lambda: seconds, by=peer + ", gave up" * (found is None), timed=True, rounds=1
    )
    assert found in (value, None)


def test_best_so_far(measure):
    """The time until 270 pieces are placed."""

    def search():
        def stop(progress):
            if (progress.value or 0) >= 270:
                raise fp.SearchTimeout

        return most("T5", 40, 40).maximize(progress=stop)

    assert measure("optimum: 270 T5 on 40x40", search, max_y=2).value >= 270


def test_sample(measure):
    tiling = fp.Tiling(fp.rect(8, 8), "tetrominoes:any")
    found = measure("1,000 samples: tetrominoes on 8x8", lambda: tiling.sample(1000, seed=1), max_y=0.5)
    assert len(set(found)) == 1000


def test_frequencies(measure):
    tiling = fp.Tiling(fp.rect(8, 8), "tetrominoes:any")
    found = measure("frequencies: tetrominoes on 8x8", tiling.frequencies, max_y=0.5)
    assert sum(found.values()) == 16 * 19077209438


@pytest.mark.parametrize("sides", [(6, 10), (2, 5, 6)], ids=str)
def test_frequencies_beside_the_count(measure, sides):
    tiling = fp.Tiling(fp.rect(*sides) if len(sides) == 2 else fp.box(*sides), "pentominoes")
    case = f"frequencies: pentominoes {'x'.join(map(str, sides))}"
    found = measure(case, tiling.frequencies, beside=("count", tiling.count), faster=0.2)
    assert sum(found.values()) == 12 * {(6, 10): 9356, (2, 5, 6): 2112}[sides]
