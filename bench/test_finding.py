"""One solution, or a proof that there is none, beside CP-SAT and CaDiCaL. Every time includes building the model.

A peer is given fastpoly's own exact cover. One that has no verdict after PEER_SECONDS is named "gave up",
and its ratio is a least one.
"""

import importlib.util
from collections import defaultdict
from random import Random

import pytest

import fastpoly as fp
from bench.deciders import PEERS, ask

PEER_SECONDS = 3
SQUARES = [2, 4, 6, 7, 8, 9, 11, 15, 16, 17, 18, 19, 24, 25, 27, 29, 33, 35, 37, 42, 50]


def tiling(size, pieces, without=(), **rules):
    board = (fp.rect if len(size) == 2 else fp.box)(*size) - without
    return lambda: fp.Tiling(board, pieces, **rules)


def partridge(order):
    side = order * (order + 1) // 2
    return tiling((side, side), " ".join(f"{n}x{n}:{n}" for n in range(1, order + 1)))


def latin_square(order, share):
    """A shuffled cyclic square, with this share of its cells rubbed out."""
    rng, numbers = Random(order), range(order)
    rows, cols, values = (rng.sample(numbers, order) for _ in range(3))
    blanks = rng.sample([(r, c) for r in numbers for c in numbers], int(share * order**2))
    in_row, in_col = defaultdict(set), defaultdict(set)
    for r, c in blanks:
        in_row[r].add(value := values[(rows[r] + cols[c]) % order])
        in_col[c].add(value)
    options = [
        [(0, r, c), (1, r, v), (2, c, v)] for r, c in sorted(blanks) for v in sorted(in_row[r] & in_col[c])
    ]
    return lambda: fp.ExactCover(options)


# The problem, whether it has a solution, and the target.
CASES = {
    "a holed piece and tetrominoes on 11x13": (tiling((11, 13), "###/#.#/##. tetris:any"), False, 0.05),
    "108 heptominoes on 28x27": (tiling((28, 27), "heptominoes"), False, 2),
    "53 I4 in 6x6x6": (tiling((6, 6, 6), "I4:53", gaps=True), False, 0.05),
    "42 bricks 1x2x4 in 7x7x7": (tiling((7, 7, 7), "2x4:42", gaps=True), False, 0.1),
    "T4 on 30x32": (tiling((30, 32), "T4:any"), False, 0.2),
    "T4 on 40x42": (tiling((40, 42), "T4:any"), False, 0.5),
    "a stair hexomino on 60x60": (tiling((60, 60), ".#./##./###:any"), True, 0.5),
    "384 V5 and 384 L5 on 60x64": (tiling((60, 64), "V5:384 L5:384"), True, 0.5),
    "Y5 on 30x30": (tiling((30, 30), "Y5:any"), True, 0.2),
    "L4 on 104x104": (tiling((104, 104), "L4:any"), True, 0.5),
    "Y5 on 25x25": (tiling((25, 25), "Y5:any"), True, 2.5),
    "Y5 on 18x25": (tiling((18, 25), "Y5:any"), True, 8),
    "the hexomino of order 92 on 23x24": (tiling((23, 24), "#####/.#...:any"), True, 1),
    "the heptomino of order 76 on 19x28": (tiling((19, 28), "#####/.##..:any"), True, 0.5),
    "partridge 8": (partridge(8), True, 5),
    "108 heptominoes on 11x69 with three holes": (
        tiling((11, 69), "heptominoes", [(5, 11), (5, 34), (5, 57)]),
        True,
        20,
    ),
    "Conway's box": (tiling((5, 5, 5), "2x4:13 2x2x2 O4 I3:3"), True, 0.02),
    "Y5 in 5x5x5": (tiling((5, 5, 5), "Y5:25"), True, 0.15),
    "N5 in 5x5x5": (tiling((5, 5, 5), "N5:25"), True, 0.5),
    "a Latin square of order 30": (latin_square(30, 0.42), True, 0.3),
    "partridge 9": (partridge(9), True, None),
    "Hoffman's box": (tiling((15, 15, 15), "4x5x6:27", gaps=True), True, None),
    "S4 in 6x10x11": (tiling((6, 10, 11), "S4:any"), False, None),
    "the hexomino of order 92 on 44x45": (tiling((44, 45), "#####/.#...:any"), False, None),
    "Y5 on 73x75": (tiling((73, 75), "Y5:any"), True, None),
    "Duijvestijn's square": (tiling((112, 112), " ".join(f"{n}x{n}" for n in SQUARES)), True, None),
}
# A peer would take longer than PEER_SECONDS just to read these.
TOO_LARGE = [
    "108 heptominoes",
    "a stair",
    "384 V5",
    "L4 on",
    "partridge",
    "Duijvestijn",
    "Hoffman",
    "Y5 on 73",
]


@pytest.mark.parametrize("case", CASES)
def test_solve(measure, case):
    make, is_solvable, max_y = CASES[case]
    solution = measure(
        f"solve: {case}", lambda: make().solve(), max_y=max_y, rounds=3 if (max_y or 9) < 2 else 1
    )
    assert (solution is not None) == is_solvable


@pytest.mark.parametrize(("peer", "package"), PEERS.items())
@pytest.mark.parametrize("case", [case for case in CASES if not case.startswith(tuple(TOO_LARGE))])
def test_peer(measure, case, peer, package):
    if importlib.util.find_spec(package) is None:
        pytest.skip(f"{package} is not installed")
    make, is_solvable, _ = CASES[case]
    cover = make() if isinstance(make(), fp.ExactCover) else make().to_cover()
    verdict, seconds = ask(peer, cover, "solve", PEER_SECONDS)
    measure(
        f"solve: {case}",
        lambda: seconds,
        by=f"{peer}, gave up" if verdict is None else peer,
        rounds=1,
        timed=True,
    )
    assert verdict in (None, is_solvable)


@pytest.mark.parametrize("size", [(15, 15), (13, 15)])
def test_solving_beside_counting(measure, size):
    make = tiling(size, "Y5:any")
    solution = measure(
        f"solve beside count: Y5 on {size[0]}x{size[1]}",
        lambda: make().solve(),
        beside=("count", lambda: make().count()),
    )
    assert (solution is not None) == (size == (15, 15))


@pytest.mark.parametrize("pieces", ["L4:any", "tetrominoes:any"])
def test_seeded(measure, pieces):
    make = tiling((40, 40), pieces)
    solution = measure(
        f"solve with a seed: {pieces} on 40x40",
        lambda: make().solve(seed=1),
        beside=("no seed", lambda: make().solve()),
    )
    assert len(solution.placements) == 400
