"""Whether a tree decomposition beats the scans and walks, and by which engine: buckets or component caching."""

import math
from contextlib import suppress
from typing import NamedTuple

from fastpoly import _log
from fastpoly.cover.count import engines as registry
from fastpoly.cover.count import probes, tuning
from fastpoly.cover.count.buckets import BucketElimination, BucketJob, binding_items, buckets_of
from fastpoly.cover.count.jobs import ScanJob, Settled, digest_of, order_of
from fastpoly.cover.count.probes import Instance
from fastpoly.cover.kernels.components.caching import ComponentCounter
from fastpoly.cover.kernels.components.decomposition import Decomposition
from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.kernels.scan.stations import Stations
from fastpoly.cover.model import Model
from fastpoly.search import Counter, Job

_MOST_BOUNDED_OPTIONS = 32  # of an item that is used many times: deciding them all is one level of the tree
_ITEMS_PER_BAG = 4  # a bag that holds more than one in so many primary items separates too little
_DECOMPOSING_STEPS = 300  # the most, for each entry
_LEAST_WIDTH = 4  # if only a narrower one would do, the model or its scan is small anyway
_NARROW = 18  # up to this width, buckets take about as long as laying out a few scans
_REACH = 1.5  # least degree may be so many times as wide as least fill
_GROWTH = 0.8  # a count's steps are about this power of its decomposition's size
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
    bits = stations.window_bits + stations.n_counters if stations else math.inf
    primary_bits = bits * model.n_primary / model.n_items
    is_merged = isinstance(fallback, ScanJob) and fallback.merging and instance.states_repeat
    widest, effort = model.n_primary / _ITEMS_PER_BAG, math.inf if is_merged else cost / tuning.PROBE_SHARE
    of_items = of_options = None
    if is_single_use := binding_items(model):
        of_items = _for_buckets(instance, min(tuning.NARROWER * bits, widest), effort)
    if (not is_single_use or model.n_primary < model.n_items) and not _has_hub(model):
        of_options = _narrowest(instance, False, min(tuning.NARROWER * primary_bits, widest), effort)
    job: BucketJob | ComponentJob
    if of_items and not (of_options and 2 * of_options.width < of_items.width):
        job, width = BucketJob(model, of_items.elimination_order(), fallback), of_items.width
        own_cost = tuning.LIKELY_ERROR * of_items.size
    elif of_options:
        job, width, bits = ComponentJob(model, of_options.depths()), of_options.width, primary_bits
        own_cost = math.inf  # its width says little
    else:
        return None
    if not (is_merged and 2 * width <= bits):
        cost = probes.extrapolated_cost(fallback, instance.poll) if is_merged else cost
        if cost < min(tuning.TRUSTED_COST, own_cost):
            if (total := _probe(instance, job, min(cost / tuning.RIVAL_SHARE, tuning.LONGEST_RIVAL))) is None:
                return None
            job = job._replace(total=total)
    _log.debug("chose %s, for a tree decomposition of width %d", job.method.split()[0], width)
    return job


def plan_narrow_tree(instance: Instance, stations: Stations) -> BucketJob | None:
    """Buckets so small that they take no longer than a look at other scans than this one."""
    widest = min(stations.window_bits / 2, _NARROW)
    if tree := _for_buckets(instance, widest, math.inf):
        _log.debug("chose buckets-1, for a tree decomposition of width only %d", tree.width)
        return BucketJob(instance.model, tree.elimination_order(), ScanJob(stations, merging=True))
    return None


def resume_tree(model: Model, method: str) -> Job | None:
    name, _, detail = method.partition(" ")
    if method == "components-1":
        found = _narrowest(Instance(model), False, math.inf, math.inf)
        return ComponentJob(model, found.depths() if found else bytes(4 * (model.n_items + model.n_options)))
    with suppress(ValueError, OverflowError):
        order, inner = detail.split(": ")
        if name == "buckets-1" and (fallback := registry.resume(model, inner)):
            buckets_of(model, order_of(order))
            return BucketJob(model, order_of(order), fallback)
    return None


def _for_buckets(instance: Instance, widest: float, effort: float) -> Decomposition | None:
    """Its vertices must be just the binding items, so no option may be free."""
    tree = _narrowest(instance, True, widest, effort)
    fits = tree and sorted(memoryview(tree.elimination_order()).cast("i")) == binding_items(instance.model)
    return tree if fits else None


def _narrowest(instance: Instance, of_items: bool, widest: float, effort: float) -> Decomposition | None:
    """Least fill is the better rule and the slower, and is tried where least degree comes within reach.

    It is repeated with noise for as long as that costs little beside the count.
    """
    model, reach = instance.model, int(_REACH * min(widest, tuning.WIDEST_TREE))
    if widest < _LEAST_WIDTH:
        return None
    steps = tuning.LONGEST_PROBE + _DECOMPOSING_STEPS * model.n_entries
    best = Decomposition(model, of_items, False, reach, int(min(effort, steps)), 0, instance.poll)
    spent, seed, patience = 0, 0, 0.0
    while best.is_complete and (not seed or spent < patience):
        instance.poll()
        tree = Decomposition(model, of_items, True, best.width, steps, seed, instance.poll)
        best = tree if tree.is_complete and tree.size < best.size else best
        spent, seed = spent + tree.work + tuning.LEAST_TRUSTED_PROBE // 10, seed + 1
        patience = min(best.size**_GROWTH, 10 * tuning.LONGEST_PROBE) if best.width <= widest else 0
    return best if best.is_complete and best.width <= min(widest, tuning.WIDEST_TREE) else None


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
