"""Counts by each search method, for the tests of the driver. Each takes a good part of a second or less."""

from collections.abc import Callable
from typing import NamedTuple

import fastpoly as fp
from fastpoly import fillomino


class Count(NamedTuple):
    run: Callable
    total: object


def colored_queens(n, lone_items=0):
    """No scan takes colours, and with many lone items the sparse engine is chosen."""
    options = [
        [f"r{r}", f"c{c}", fp.Colored(r + c, r), fp.Colored(3 * n + r - c, r)]
        for r in range(n)
        for c in range(n)
    ]
    return fp.ExactCover(options + [[f"lone{i}"] for i in range(lone_items)], secondary=range(4 * n))


DOMINOES = fp.Tiling(fp.rect(12, 12), "I2:any")
COUNTS = {
    "bitset": Count(lambda **how: colored_queens(13).count(**how), 73712),
    "sparse": Count(lambda **how: colored_queens(12, 6000).count(**how), 14200),
    "scan": Count(lambda **how: fp.Tiling(fp.box(2, 5, 6), "pentominoes").count(**how), 2112),
    "merge": Count(DOMINOES.count, 53060477521960000),
    "classes": Count(lambda **how: DOMINOES.count(up_to_symmetry=True, **how), 6632560613086062),
    "redelmeier": Count(lambda **how: fp.count_polyominoes(16, **how), 13079255),
    "sweep": Count(lambda **how: fillomino.sweep(3, 3, **how), (445, 9**9)),
    "fillomino-frontier": Count(lambda **how: fillomino.count(2, 16, **how), 28999718642),
    "fillomino-path": Count(lambda **how: fillomino.Puzzle([[0] * 5] * 3).count(**how), 91880),
}

# Merging counts with enough states for many shards.
MERGING = {
    "scan": Count(lambda **how: fp.Tiling(fp.rect(8, 12), "tetrominoes:any").count(**how), 11632857444709188),
    "fillomino": Count(lambda **how: fillomino.count(4, 5, **how), 10833138),
}


class Interrupt(Exception):
    pass


def at_fraction(fraction):
    """A progress function that raises Interrupt once the count has got so far."""

    def control(progress):
        if fraction <= progress.fraction < 1:
            raise Interrupt

    return control
