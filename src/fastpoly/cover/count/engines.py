"""The engines that visit every solution: what each can do, and what it expects that to cost.

Those that look for just one take turns instead of bidding, and are listed in finding/registry.py.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from fastpoly._core.walker import Walker
from fastpoly.cover.count import probes, tuning
from fastpoly.cover.count.jobs import ScanJob, WalkJob, order_of
from fastpoly.cover.count.probes import Case
from fastpoly.cover.kernels.backtrack.walks import General, cost_by_progress, general_engine
from fastpoly.cover.kernels.scan.scantree import ScanTree
from fastpoly.cover.kernels.scan.stations import Stations, lay_out
from fastpoly.cover.model import Model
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
    if case.may_settle and probes.walk_on(case.walk, ceiling / case.walk_margin, case.longest):
        case.total = case.walk.tally()
        return 0
    if ceiling == math.inf:
        return cost_by_progress(case.walk) if case.walk.nodes else 0
    if case.may_settle and ceiling < tuning.LEAST_WALK_RIVAL:
        return math.inf
    return case.walk_margin * probes.walk_cost(
        case.model, case.walk, ceiling / case.walk_margin, case.longest
    )


def _walk_job(engine: General, case: Case) -> Job:
    # Threads would each have to find out again what the memo knows, so a memo that hits keeps the job whole.
    return WalkJob(case.model, engine, divisible=case.walk.recalled() < tuning.MOST_RECALLED)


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
        if stations := lay_out(model, order_of(order)):
            return ScanJob(stations, merging)
    return None


def _merge_estimate(case: Case, ceiling: float) -> float:
    if case.scan is None:
        return math.inf
    if case.sharing is None:
        case.sharing = probes.probe_sharing(case, case.scan)
    gain = probes.merging_gain(case.scan, case.sharing)
    if probes.states_repeat(case.scan.stations):
        # Where a probe sees any gain, the true one is often far larger.
        case.walk_margin = max(case.walk_margin, gain**2)
    cost = case.scan.cost / gain
    return cost * tuning.CLUSTER_GAIN if case.cores == math.inf else cost


def _frontier_estimate(case: Case, ceiling: float) -> float:
    """It is slower than a merging scan, unless that has more counters than this has bits open at once."""
    model, counters = case.model, case.scan.stations.n_counters if case.scan else math.inf
    if (
        not (counters and model.n_options)
        or (case.is_tiling and case.scan)
        or ceiling < tuning.FRONTIER_PLAN_STEPS * model.n_entries
    ):
        return math.inf
    from fastpoly.cover.count.frontier import frontier_job

    job = frontier_job(model, case.poll)
    if job is None or math.log2(job.stages.most_moves / (model.n_options + 1)) >= counters:
        return math.inf
    case.jobs["stages-1"] = job
    return tuning.FRONTIER_STEPS * job.stages.most_moves


def _resume_frontier(model: Model, order: str) -> Job | None:
    from fastpoly.cover.count.frontier import resume_frontier

    return resume_frontier(model, order)


def _determinant_estimate(case: Case, ceiling: float) -> float:
    """Only a wide front is worth it, but then no other engine comes near."""
    model = case.model
    if model.n_entries > 2 * model.n_options or model.n_items < tuning.LEAST_FRONT**2:
        return math.inf
    from fastpoly.cover.count.determinant import determinant_job

    if (matching := determinant_job(model, case.poll)) is None or (
        matching.cost and matching.front < tuning.LEAST_FRONT
    ):
        return math.inf
    case.jobs["determinant-1"] = matching.job
    return matching.cost


def _resume_determinant(model: Model, detail: str) -> Job | None:
    from fastpoly.cover.count.determinant import determinant_job

    matching = None if detail else determinant_job(model)
    return matching.job if matching else None


DETERMINANT = Engine(
    "determinant-1", _determinant_estimate, lambda case: case.jobs["determinant-1"], _resume_determinant
)
"""It is asked before the others, which then need not be."""
SCAN = Engine(
    "scan-1",
    lambda case, ceiling: case.scan.cost if case.scan else math.inf,
    lambda case: ScanJob(_stations(case), merging=False),
    partial(_resume_scan, False),
    lambda case: Walker(ScanTree(_stations(case))),
    tuning.LISTING_OVERHEAD,
)
FRONTIER = Engine("stages-1", _frontier_estimate, lambda case: case.jobs["stages-1"], _resume_frontier)
MERGE = Engine(
    "merge-1",
    _merge_estimate,
    lambda case: ScanJob(_stations(case), merging=True),
    partial(_resume_scan, True),
)
WALKS = {"bitset": _backtracking("bitset"), "sparse": _backtracking("sparse")}

ENGINES = (SCAN, FRONTIER, MERGE, *WALKS.values())
"""The cheapest to estimate come first, since each estimate is a ceiling for the probes of the next."""


def resume(model: Model, method: str) -> Job | None:
    """The job that has this `method`, if there is one."""
    name, _, detail = method.partition(" ")
    engines = (DETERMINANT, *ENGINES)
    return next((engine.resume(model, detail) for engine in engines if engine.method == name), None)


def bids(case: Case, engines: tuple[Engine, ...] = ENGINES, listing: bool = False) -> dict[Engine, float]:
    """The estimates of those engines that can take the case, until a probe settles it."""
    costs: dict[Engine, float] = {}
    for engine in engines:
        if case.total is None and (engine.lister or not listing):
            case.poll()
            if (cost := engine.estimate(case, min(costs.values(), default=math.inf))) < math.inf:
                costs[engine] = cost * (engine.listing_overhead if listing else 1)
    return costs
