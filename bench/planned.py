"""The problems on which the planner is measured and fitted, and the jobs that force each engine on them."""

import time
from collections import Counter
from functools import partial
from itertools import product
from random import Random

import fastpoly as fp
from bench import problems
from bench.problems import PENTOMINOES, block, shuffled, tiling_cover
from bench.solvers import Fastpoly
from fastpoly import box, rect
from fastpoly.cover.count import engines as registry
from fastpoly.cover.count.jobs import ScanJob, WalkJob, scans
from fastpoly.cover.count.probes import Instance
from fastpoly.cover.kernels.backtrack.walks import general_engine
from fastpoly.cover.kernels.scan.orders import discover_orders, spreads
from fastpoly.tiling.numbering import Numbering


def tiling(board, pieces):
    return partial(fp.Tiling, board, pieces)


def cover(plain):
    return partial(Fastpoly().build, plain)


def repeated(board, picture):
    """One piece, any number of times."""
    once = tiling_cover(board, [picture])
    return problems.Cover([option[:-1] for option in once.options], once.primary[:-1], [])


def narrow_cover(n=100, seed=1):
    """Items 0 to n - 1, each used once or twice, by [i], [i, i + 1] and [i, i + 3]. All are in a random order."""
    rng = Random(seed)
    options = [sorted({i, i + step}) for i in range(n) for step in (0, 1, 3) if i + step < n]
    return fp.ExactCover(rng.sample(options, len(options)), dict.fromkeys(rng.sample(range(n), n), (1, 2)))


def count_narrow_cover(n=100):
    """In plain Python, by the uses of the next three items."""
    states = Counter({(0, 0, 0): 1})
    for i in range(n):
        before, states = states, Counter()
        for (a, b, c), ways in before.items():
            for single, near, far in product((0, 1), range(1 + (i + 1 < n)), range(1 + (i + 3 < n))):
                if 1 <= a + single + near + far <= 2:
                    states[b + near, c, far] += ways
    return sum(states.values())


# Each makes its problem afresh, and takes from 20 ms to a second or so by its best engine.
PLANNED = {
    "Y5 on 15x15": tiling(rect(15, 15), "Y5:any"),
    "Y5 on 15x15, as a cover": cover(repeated(block(1, 15, 15), PENTOMINOES[10])),
    "Y5 on 14x15": tiling(rect(14, 15), "Y5:any"),
    "Y5 in 4x4x5": tiling(box(4, 4, 5), "Y5:any"),
    "N5 in 4x5x5": tiling(box(4, 5, 5), "N5:any"),
    "U5 in 4x5x6": tiling(box(4, 5, 6), "U5:any"),
    "L4 in 3x4x4": tiling(box(3, 4, 4), "L4:any"),
    "any tetrominoes 8x8": tiling(rect(8, 8), "tetrominoes:any"),
    "any pentominoes 7x10": tiling(rect(7, 10), "pentominoes:any"),
    "dominoes 20x20": tiling(rect(20, 20), "I2:any"),
    "pentominoes 6x10": tiling(rect(6, 10), "pentominoes"),
    "pentominoes 6x10, as a shuffled cover": cover(shuffled(tiling_cover(block(1, 6, 10), PENTOMINOES))),
    "pentominoes 2x3x10": tiling(box(2, 3, 10), "pentominoes"),
    "pentominoes 8x8 with hole, as a cover": cover(tiling_cover(problems.CHESSBOARD_WITH_HOLE, PENTOMINOES)),
    "pentominoes up to twice on 5x8": tiling(rect(5, 8), "pentominoes:0-2"),
    "tetris twice on 7x8": tiling(rect(7, 8), "tetris:2"),
    "13 queens": cover(problems.queens(13)),
    "Langford 11": cover(problems.langford(11)),
    "Langford 12, shuffled": cover(shuffled(problems.langford(12))),
    "5x5 word square": cover(problems.word_square(400)),
    "narrow cover of 1,000 items": partial(narrow_cover, 1000),
}
# Where no forced engine may finish in time. Those that are not published come from an engine that was let run.
KNOWN = {
    "Y5 on 15x15": 1696,
    "Y5 on 15x15, as a cover": 1696,
    "Y5 on 14x15": 9380,
    "Y5 in 4x4x5": 2128,
    "N5 in 4x5x5": 288,
    "U5 in 4x5x6": 204,
    "L4 in 3x4x4": 545256,
    "pentominoes 6x10": 9356,
    "pentominoes 6x10, as a shuffled cover": 9356,
    "pentominoes 2x3x10": 96,
    "pentominoes 8x8 with hole, as a cover": 520,
    "pentominoes up to twice on 5x8": 695086,
    "tetris twice on 7x8": 233956,
    "13 queens": 73712,
    "Langford 11": 35584,
    "Langford 12, shuffled": 216288,
}


def model_and_orders(problem):
    if isinstance(problem, fp.Tiling):
        numbering = Numbering(problem._statement)
        orders = list(numbering.orders())
        return numbering.model, [*orders[:2], next(spreads(numbering.model, range(numbering.area)))]
    return problem._model, list(discover_orders(problem._model))


def forced_jobs(problem):
    """{engine: job} for each engine that can count the whole model. Scans take the best of several orders."""
    model, orders = model_and_orders(problem)
    case, jobs = Instance(model, orders), {}
    for engine in registry.DETERMINANT, registry.FRONTIER:
        if engine.estimate(case, float("inf")) < float("inf"):
            jobs[engine.method] = engine.job(case)
    if case.scan:
        jobs["merge-1"] = ScanJob(case.scan.stations, merging=True)
        jobs["scan-1"] = ScanJob(
            min(scans(model, orders), key=lambda scan: scan.cost).stations, merging=False
        )
    walk = WalkJob(model, general_engine(model))
    return jobs | {walk.method: walk}


def seconds(function):
    started = time.process_time()
    function()
    return time.process_time() - started


def timed(job, limit):
    """(count, CPU seconds), or None if the job takes longer than `limit`."""
    started = time.process_time()
    counter = job.counter(1 << 30)
    counter.load(())
    while not counter.run(100_000):
        if time.process_time() - started > limit:
            return None
    return counter.tally(), time.process_time() - started
