"""Counts by each search method, for the tests of the driver. Each takes a good part of a second or less."""

from collections.abc import Callable
from typing import NamedTuple

import fastpoly as fp
from fastpoly import fillomino
from tests.problems import queens


class Count(NamedTuple):
    run: Callable
    total: object


def queens_among_many_items():
    """So many items that the sparse engine gets it."""
    board = queens(11)
    options = [*board.options.values(), *([("lone", n)] for n in range(6000))]
    return fp.ExactCover(options, secondary=board.secondary)


COUNTS = {
    "bitset": Count(lambda **how: queens(13).count(**how), 73712),
    "sparse": Count(lambda **how: queens_among_many_items().count(**how), 2680),
    "scan": Count(lambda **how: fp.Tiling(fp.box(2, 5, 6), "pentominoes").count(**how), 2112),
    "frontier": Count(lambda **how: fp.Tiling(fp.rect(6, 10), "pentominoes:any").count(**how), 7845888732),
    "classes": Count(
        lambda **how: fp.Tiling(fp.rect(8, 8), "tetrominoes:any").count(up_to_symmetry=True, **how),
        2384735766,
    ),
    "redelmeier": Count(lambda **how: fp.count_polyominoes(16, **how), 13079255),
    "sweep": Count(lambda **how: fillomino.sweep(3, 3, **how), (445, 9**9)),
    "fillomino-frontier": Count(lambda **how: fillomino.count(4, 4, **how), 259728),
    "fillomino-path": Count(lambda **how: fillomino.Puzzle([[0] * 5] * 3).count(**how), 91880),
}
