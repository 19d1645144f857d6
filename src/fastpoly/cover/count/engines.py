"""The engines that visit every solution: what each can do, and what it expects that to cost.

Those that look for just one take turns instead, and are listed in portfolio/table.py.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from fastpoly._core.walker import Walker
from fastpoly.cover.count import probes, tuning
from fastpoly.cover.count.jobs import ScanJob, WalkJob, order_of
from fastpoly.cover.count.probes import Instance
from fastpoly.cover.kernels.backtrack.walks import General, cost_by_progress, general_engine
from fastpoly.cover.kernels.scan.scantree import ScanTree
from fastpoly.cover.kernels.scan.stations import Stations, lay_out
from fastpoly.cover.model import Model
from fastpoly.search import Job


class Engine(NamedTuple):
    method: str
    """Its name in checkpoints and in the log."""
    estimate: Callable[[Instance, float], float]
    """The steps of a count; infinite if it cannot take the instance. It may stop probing above the given ceiling."""
    job: Callable[[Instance], Job]
    resume: Callable[[Model, str], Job | None]
    """The job that a checkpoint began, given what follows the method's name there."""
    lister: Callable[[Instance], Walker] | None = None
    """None if it only counts."""
    listing_overhead: float = 1


def _walk_estimate(engine: General, instance: Instance, ceiling: float) -> float:
    if general_engine(instance.model) != engine:
        return math.inf
    if instance.may_settle and probes.walk_on(instance, ceiling / instance.walk_margin):
        instance.total = instance.walk.tally()
        return 0
    if ceiling == math.inf:
        return cost_by_progress(instance.walk) if instance.walk.nodes else 0
    if instance.may_settle and ceiling < tuning.LEAST_WALK_RIVAL:
        return math.inf
    return instance.walk_margin * probes.walk_cost(
        instance.model, instance.walk, ceiling / instance.walk_margin, instance.longest
    )


def _walk_job(engine: General, instance: Instance) -> Job:
    # Threads would each have to find out again what the memo knows, so a memo that hits keeps the job whole.
    return WalkJob(instance.model, engine, divisible=instance.walk.recalled() < tuning.MOST_RECALLED)


def _backtracking(engine: General) -> Engine:
    return Engine(
        f"{engine}-1",
        partial(_walk_estimate, engine),
        partial(_walk_job, engine),
        lambda model, detail: None if detail else WalkJob(model, engine),
        lambda instance: instance.walk,
    )


def _stations(instance: Instance) -> Stations:
    assert instance.scan, "an engine is asked for a job only after a finite estimate"
    return instance.scan.stations


def _resume_scan(merging: bool, model: Model, order: str) -> Job | None:
    with suppress(ValueError, OverflowError):
        if stations := lay_out(model, order_of(order)):
            return ScanJob(stations, merging)
    return None


def _merge_estimate(instance: Instance, ceiling: float) -> float:
    if instance.scan is None:
        return math.inf
    if instance.sharing is None:
        instance.sharing = probes.probe_sharing(instance, instance.scan)
    gain = probes.merging_gain(instance.scan, instance.sharing)
    if probes.states_repeat(instance.scan.stations):
        # Where a probe sees any gain, the true one is often far larger.
        instance.walk_margin = max(instance.walk_margin, gain**2)
    cost = instance.scan.cost / gain
    return cost * tuning.CLUSTER_GAIN if instance.cores == math.inf else cost


def _frontier_estimate(instance: Instance, ceiling: float) -> float:
    """It is slower than a merging scan, unless that has far more bits in its state than this has open at once."""
    model, stations = instance.model, instance.scan.stations if instance.scan else None
    if (
        not model.n_options
        or (stations and instance.is_tiling)
        or ceiling < 2 * tuning.ORDER_STEPS_PER_ENTRY * model.n_entries
    ):
        return math.inf
    from fastpoly.cover.count.frontier import frontier_job

    job = frontier_job(model, instance.poll)
    if job is None:
        return math.inf
    open_bits = math.log2(job.stages.most_moves / (model.n_options + 1))
    if stations and open_bits >= max(stations.n_counters, tuning.NARROWER * probes.state_bits(stations)):
        return math.inf
    instance.jobs["stages-1"], bound = job, tuning.FRONTIER_STEPS * job.stages.most_moves
    is_deep = model.max_depth >= tuning.LEAST_DEPTH
    if (
        not (is_deep and instance.may_settle)
        or min(bound, ceiling) < tuning.PROBE_SHARE * tuning.LONGEST_PROBE
    ):
        return bound
    return min(bound, probes.extrapolated_cost(job, instance.poll))


def _resume_frontier(model: Model, order: str) -> Job | None:
    from fastpoly.cover.count.frontier import resume_frontier

    return resume_frontier(model, order)


def _determinant_estimate(instance: Instance, ceiling: float) -> float:
    """Only a wide front is worth it, but then no other engine comes near."""
    model = instance.model
    if model.n_entries > 2 * model.n_options or model.n_items < tuning.LEAST_FRONT**2:
        return math.inf
    from fastpoly.cover.count.determinant import determinant_job

    if (matching := determinant_job(model, instance.poll)) is None or (
        matching.cost and matching.front < tuning.LEAST_FRONT
    ):
        return math.inf
    instance.jobs["determinant-1"] = matching.job
    return matching.cost


def _resume_determinant(model: Model, detail: str) -> Job | None:
    from fastpoly.cover.count.determinant import determinant_job

    matching = None if detail else determinant_job(model)
    return matching.job if matching else None


DETERMINANT = Engine(
    "determinant-1",
    _determinant_estimate,
    lambda instance: instance.jobs["determinant-1"],
    _resume_determinant,
)
"""It is asked before the others, which then need not be."""
SCAN = Engine(
    "scan-1",
    lambda instance, ceiling: instance.scan.cost if instance.scan else math.inf,
    lambda instance: ScanJob(_stations(instance), merging=False),
    partial(_resume_scan, False),
    lambda instance: Walker(ScanTree(_stations(instance))),
    tuning.LISTING_OVERHEAD,
)
FRONTIER = Engine(
    "stages-1", _frontier_estimate, lambda instance: instance.jobs["stages-1"], _resume_frontier
)
MERGE = Engine(
    "merge-1",
    _merge_estimate,
    lambda instance: ScanJob(_stations(instance), merging=True),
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


def estimates(
    instance: Instance, engines: tuple[Engine, ...] = ENGINES, listing: bool = False
) -> dict[Engine, float]:
    """The estimates of those engines that can take the instance, until a probe settles it."""
    costs: dict[Engine, float] = {}
    for engine in engines:
        if instance.total is None and (engine.lister or not listing):
            instance.poll()
            if (cost := engine.estimate(instance, min(costs.values(), default=math.inf))) < math.inf:
                costs[engine] = cost * (engine.listing_overhead if listing else 1)
    return costs
