"""Whether a tree decomposition beats the scans and walks, and by which engine: buckets or component caching."""

import math
from contextlib import suppress
from typing import NamedTuple

from fastpoly import _log
from fastpoly.cover.count import engines as registry
from fastpoly.cover.count import tuning
from fastpoly.cover.count.buckets import WIDEST, BucketElimination, BucketJob, binding_items, buckets_of
from fastpoly.cover.count.jobs import ScanJob, Settled, digest_of, order_of
from fastpoly.cover.count.probes import Instance
from fastpoly.cover.kernels.components.caching import ComponentCounter
from fastpoly.cover.kernels.components.decomposition import Decomposition
from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.model import Model
from fastpoly.search import Counter, Job

_MOST_BOUNDED_OPTIONS = 32  # of an item that is used many times: deciding them all is one level of the tree
_ITEMS_PER_BAG = 4  # a bag that holds more than one in so many primary items separates too little
_DECOMPOSING_STEPS = 300  # the most, for each entry
_PROBE_MEMORY = 8 * tuning.LEAST_MEMORY


class ComponentJob(NamedTuple):
    """A count with component caching. Its units are the cache, so they hold for any decomposition."""

    model: Model
    depths: bytes
    total: int | None = None
    """The count, if a probe has found it."""
    method: str = "components-1"
    divisible: bool = False

    def digest(self) -> bytes:
        return digest_of(self.model)

    def counter(self, memory: int) -> Counter:
        if self.total is not None:
            return Settled(self.total)
        return ComponentCounter(self.model, self.depths, max(memory, tuning.LEAST_MEMORY), False)


def plan_tree(instance: Instance, cost: float, fallback: Job) -> BucketJob | ComponentJob | None:
    """`cost` is the estimate of the `fallback`, which is the best of the other engines."""
    model, stations = instance.model, instance.scan.stations if instance.scan else None
    widest = tuning.NARROWER * (stations.window_bits + stations.n_counters) if stations else math.inf
    widest = min(widest, model.n_primary / _ITEMS_PER_BAG)
    effort = cost / tuning.PROBE_SHARE
    of_items = of_options = None
    if binding_items(model):
        of_items = _narrowest(instance, True, min(widest, WIDEST), effort)
    if not _has_hub(model) and (of_items is None or model.n_primary < model.n_items):
        of_options = _narrowest(instance, False, min(widest, tuning.WIDEST_SEARCHED), effort)
    is_chosen = cost > tuning.TRUSTED_COST or (isinstance(fallback, ScanJob) and instance.states_repeat)
    job: BucketJob | ComponentJob
    if of_items and not (of_options and 2 * of_options.width < of_items.width):
        job, width = BucketJob(model, of_items.elimination_order(), fallback), of_items.width
    elif of_options:
        job, width = ComponentJob(model, of_options.depths()), of_options.width
    else:
        return None
    if not is_chosen:
        if (total := _probe(instance, job, min(cost / tuning.RIVAL_SHARE, tuning.LONGEST_RIVAL))) is None:
            return None
        job = job._replace(total=total)
    _log.debug("chose %s, for a tree decomposition of width %d", job.method.split()[0], width)
    return job


def resume_tree(model: Model, method: str) -> Job | None:
    name, _, detail = method.partition(" ")
    if method == "components-1":
        found = _narrowest(Instance(model), False, tuning.WIDEST_SEARCHED, math.inf)
        return ComponentJob(model, found.depths() if found else bytes(4 * (model.n_items + model.n_options)))
    with suppress(ValueError, OverflowError):
        order, inner = detail.split(": ")
        if name == "buckets-1" and (fallback := registry.resume(model, inner)):
            buckets_of(model, order_of(order))
            return BucketJob(model, order_of(order), fallback)
    return None


def _narrowest(instance: Instance, of_items: bool, widest: float, effort: float) -> Decomposition | None:
    """Least fill is the better rule and the slower. It is tried where least degree comes within reach."""
    steps, found = int(min(effort, tuning.LONGEST_PROBE + _DECOMPOSING_STEPS * instance.model.n_entries)), []
    for by_fill, limit in (False, 1.5 * widest), (True, widest):
        instance.poll()
        if not (tree := Decomposition(instance.model, of_items, by_fill, int(limit), steps)).is_complete:
            break
        found += [tree] * (tree.width <= widest)
    return min(reversed(found), key=lambda tree: tree.width, default=None)


def _has_hub(model: Model) -> bool:
    lows, highs = (memoryview(data).cast("i") for data in model.data[:2])
    return any(
        degree > _MOST_BOUNDED_OPTIONS and low >= 0 and high > 1 and (low or high < degree)
        for low, high, degree in zip(lows, highs, ordering.degrees(model), strict=True)
    )


def _probe(instance: Instance, job: BucketJob | ComponentJob, effort: float) -> int | None:
    counter = (
        BucketElimination(buckets_of(job.model, job.order), _PROBE_MEMORY)
        if isinstance(job, BucketJob)
        else ComponentCounter(job.model, job.depths, _PROBE_MEMORY, False)
    )
    while counter.work < effort and not counter.overflowed:
        if counter.run(tuning.SHORT_SEARCH) and not counter.overflowed:
            return counter.tally()
        instance.poll()
    return None
