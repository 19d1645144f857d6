"""Fits the planner's estimate of what merging gains over a scan: `python -m bench.fit_merging`.

It prints the constants for cover/portfolio/options.py, and how far each problem lies from the fit.
"""

import math
import statistics

from bench import problems
from bench.planned import PLANNED, cover, model_and_orders, tiling, timed
from fastpoly import box, rect
from fastpoly.cover.count import probes
from fastpoly.cover.count.jobs import ScanJob

LIMIT = 4  # seconds; a problem that either engine needs longer for is left out
FITTED = PLANNED | {
    "Y5 on 10x20": tiling(rect(10, 20), "Y5:any"),
    "L5 on 10x10": tiling(rect(10, 10), "L5:any"),
    "P5 on 10x10": tiling(rect(10, 10), "P5:any"),
    "pentominoes 4x15": tiling(rect(4, 15), "pentominoes"),
    "pentominoes 5x12": tiling(rect(5, 12), "pentominoes"),
    "pentominoes on 5x9, three to spare": tiling(rect(5, 9), "pentominoes:0-1"),
    "hexominoes on 6x6": tiling(rect(6, 6), "hexominoes:0-1"),
    "pentominoes in 3x3x5": tiling(box(3, 3, 5), "pentominoes:0-1"),
    "Soma": tiling(box(3, 3, 3), "soma"),
    "12 queens": cover(problems.queens(12)),
    "Langford 12": cover(problems.langford(12)),
    "Langford 13": cover(problems.langford(13)),
}


def measurements():
    """The name, the sharing and the logarithm of the gain, for each problem."""
    for name, make in FITTED.items():
        case = probes.Instance(*model_and_orders(make()))
        if case.scan is None or case.scan.cost > 3e8:
            continue
        sharing = probes.probe_sharing(case, case.scan)
        scan, merge = (timed(ScanJob(case.scan.stations, merging), LIMIT) for merging in (False, True))
        if scan and merge and case.total is None:
            yield name, sharing, math.log2(scan[1] / merge[1])


def main():
    names, sharings, gains = zip(*measurements(), strict=True)
    slope, base = statistics.linear_regression(list(map(math.sqrt, sharings)), gains)
    for name, sharing, gain in zip(names, sharings, gains, strict=True):
        fitted = base + slope * math.sqrt(sharing)
        print(f"{name:40} sharing {sharing:.2f}: gains {2**gain:.2f}, fitted {2**fitted:.2f}")
    print(f"MERGING_BASE = {base:.1f}\nMERGING_SLOPE = {slope:.1f}")


if __name__ == "__main__":
    main()
