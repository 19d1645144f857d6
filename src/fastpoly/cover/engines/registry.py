"""The engines that visit every solution: what each can do, and what it expects that to cost.

Those that look for just one take turns instead of bidding, and are listed in finding/registry.py.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from fastpoly._core.walker import Walker
from fastpoly.cover.engines.jobs import General, ScanJob, WalkJob, general_engine
from fastpoly.cover.engines.scan.merge import MergeCounter
from fastpoly.cover.engines.scan.scantree import ScanTree
from fastpoly.cover.engines.scan.stations import Stations, lay_out
from fastpoly.cover.model import Model, pack
from fastpoly.cover.planning import constants, probes
from fastpoly.cover.planning.probes import Case
from fastpoly.search import Job


class Engine(NamedTuple):
    method: str
    """Its name in checkpoints and in the log."""
    estimate: Callable[[Case, float], float]
    """The steps of a count; infinite if it cannot take the case. It may stop probing above the given ceiling."""
    job: Callable[[Case], Job]
    resume: Callable[[Model, str], Job | None]
    """The job that a checkpoint began, given what follows the method's name there."""
    lister: Callable[[Case], Walker] | None = None
    """None if it only counts."""
    listing_overhead: float = 1


def _walk_estimate(engine: General, case: Case, ceiling: float) -> float:
    if general_engine(case.model) != engine:
        return math.inf
    return probes.walk_cost(case.model, case.walk, ceiling) if ceiling < math.inf else 0


def _walk_job(engine: General, case: Case) -> Job:
    # Threads would each have to find out again what the memo knows, so a memo that hits keeps the job whole.
    return WalkJob(case.model, engine, divisible=case.walk.recalled() < constants.MOST_RECALLED)


def _backtracking(engine: General) -> Engine:
    return Engine(
        f"{engine}-1",
        partial(_walk_estimate, engine),
        partial(_walk_job, engine),
        lambda model, detail: None if detail else WalkJob(model, engine),
        lambda case: case.walk,
    )


def _stations(case: Case) -> Stations:
    assert case.scan, "an engine is asked for a job only after a finite estimate"
    return case.scan.stations


def _resume_scan(merging: bool, model: Model, order: str) -> Job | None:
    with suppress(ValueError, OverflowError):
        if stations := lay_out(model, pack(int(item, 16) for item in order.split())):
            return ScanJob(stations, merging)
    return None


def _merge_estimate(case: Case, ceiling: float) -> float:
    if (scan := case.scan) is None:
        return math.inf
    repeats = probes.states_repeat(scan.stations)
    if not repeats and (fitted := case.cores * scan.cost / probes.merging_gain(scan)) < ceiling:
        return fitted
    merger = MergeCounter(scan.stations, 8 * constants.LEAST_MEMORY)
    merger.load(())
    if merger.run(probes.probe_effort(10 * ceiling if repeats else ceiling)):
        case.total = merger.tally()
        return 0
    # Sharing grows all along the scan, and much faster where a few kinds of option are used again and again.
    return constants.MERGE_OVERHEAD * scan.cost / max(merger.sharing(), 1) ** (4 if repeats else 2)


ENGINES = (
    Engine(
        "scan-1",
        lambda case, ceiling: case.scan.cost if case.scan else math.inf,
        lambda case: ScanJob(_stations(case), merging=False),
        partial(_resume_scan, False),
        lambda case: Walker(ScanTree(_stations(case))),
        constants.LISTING_OVERHEAD,
    ),
    _backtracking("bitset"),
    _backtracking("sparse"),
    Engine(
        "merge-1",
        _merge_estimate,
        lambda case: ScanJob(_stations(case), merging=True),
        partial(_resume_scan, True),
    ),
)
"""The cheapest to estimate come first, since each estimate is a ceiling for the probes of the next."""
