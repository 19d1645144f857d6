"""Fits the weights by which the planner ranks the orders of a merging count: `python -m bench.fit_orders`.

For each pair of weights it prints the work of the order that they choose, over that of the best order.
"""

import statistics
from itertools import islice, product
from random import Random

import fastpoly as fp
from fastpoly.cover.count import probes, tuning
from fastpoly.cover.count.jobs import ScanJob, scans
from fastpoly.cover.kernels.scan.orders import spreads
from fastpoly.tiling.numbering import Numbering

PROBLEMS = 200  # which take a few minutes
LEAST_WORK, MOST_WORK = 400_000, 15_000_000  # of a problem's first order
WORST = 5  # an order is given up at so many times the work of the first
PIECES = "I2 I3 V3 I4 O4 T4 L4 S4 F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5"


def random_tiling(rng):
    """A few repeated pieces, on a rectangle or a slab with some holes."""
    sides = rng.choice([(rng.randint(6, 12), rng.randint(8, 14)), (2, rng.randint(3, 5), rng.randint(5, 8))])
    cells = list(product(*map(range, sides)))
    board = fp.Board(set(rng.sample(cells, len(cells) - rng.choice([0, 0, 2, 5, 9]))))
    names = rng.sample(PIECES.split(), rng.randint(1, 5))
    return fp.Tiling(board, " ".join(name + rng.choice([":any", ":any", ":0-2"]) for name in names))


def work(scan, most):
    counter = ScanJob(scan.stations, merging=True).counter(1 << 30)
    counter.load(())
    while not counter.run(100_000) and counter.work < most:
        pass
    return counter.work


def measurements(rng):
    """For each problem, {scan: its work}."""
    while True:
        numbering = Numbering(random_tiling(rng)._statement)
        model = numbering.model
        found = list(scans(model, [*numbering.orders(), *spreads(model, range(numbering.area))]))
        if found and probes.states_repeat(found[0].stations):
            first = work(found[0], MOST_WORK)
            if LEAST_WORK < first < MOST_WORK:
                yield {scan: work(scan, WORST * first) for scan in found}


def main():
    measured = list(islice(measurements(Random(1)), PROBLEMS))
    for paths, window in product((0, 0.05, 0.1, 0.2), (0, 0.07, 0.15, 0.3)):
        tuning.PATHS_WEIGHT, tuning.WINDOW_WEIGHT = paths, window
        ratios = [works[min(works, key=probes.merged_size)] / min(works.values()) for works in measured]
        print(
            f"PATHS_WEIGHT = {paths:<4} WINDOW_WEIGHT = {window:<4}",
            f"geometric mean {statistics.geometric_mean(ratios):.3f}, {sum(r > 2 for r in ratios)} over 2",
        )


if __name__ == "__main__":
    main()
