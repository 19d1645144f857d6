"""Who runs in the race for a model's first solution, and for each further one."""

from collections.abc import Iterator, Sequence, Set
from functools import partial
from itertools import count, filterfalse, islice

from fastpoly._core.walker import Walker
from fastpoly.cover.engines.finding import registry, tuning
from fastpoly.cover.engines.finding.attempts import Attempt, Entrant, Found, efforts, interleave
from fastpoly.cover.engines.finding.quest import Quest
from fastpoly.cover.engines.finding.walking import walk
from fastpoly.cover.engines.jobs import general_engine, walker
from fastpoly.cover.engines.scan.counter import ScanCounter
from fastpoly.cover.engines.turns import Cover, dive_steps
from fastpoly.cover.model import Model
from fastpoly.cover.planning.counting import choose, plan_count
from fastpoly.cover.planning.probes import Case
from fastpoly.cover.planning.racing import race
from fastpoly.search import Plan, Watch

_LISTER = "the listing engine"


def next_cover(quest: Quest, listed: Set[Cover], watch: Watch) -> tuple[Cover | None, Walker | None]:
    """A solution that is not listed, if there is one; and the listing engine, if it was that which found it."""
    if quest.images and len(listed) == 1:
        for image in filterfalse(listed.__contains__, quest.images(*listed)):
            return image, None
    listers: list[Walker] = []
    cost = _planning_cost(quest.model)
    if listed:
        share = tuning.LISTER_GAIN ** min(len(listed), 100)
        entrants = [
            Entrant(_LISTER, _list(quest, listed, listers), share),
            Entrant("another seed", _reseed(quest, listed), 1, cost / 2),
            Entrant(
                "the count", _count(quest._replace(plans=None), len(listed)), tuning.COUNT_SHARE, 2 * cost
            ),
        ]
    else:
        delay = 0 if quest.seed is None and cost < tuning.SHORT_COUNT / 4 else cost
        entrants = [
            *registry.entrants(quest),
            Entrant("the count", _count(quest, 0), tuning.COUNT_SHARE, delay),
        ]
    found = race(entrants, watch)
    assert found, "some attempts never give up"
    return found.solution, listers[0] if found.method == _LISTER else None


def best_lister(quest: Quest, opener: Walker | None = None) -> Walker:
    """The opener to go on with, or a walker to start afresh."""
    model = quest.model
    case = Case(model, quest.orders and islice(quest.orders(), tuning.ORDERS_TRIED))
    if opener is None:
        opener = walker(model, general_engine(model))
        opener.run(dive_steps(model))
        case.walk, opener = opener, walker(model, general_engine(model))
    else:
        case.walk = opener
    make = choose(case, listing=True).lister
    assert make, "only an engine that lists may bid for that"
    return opener if (lister := make(case)) is case.walk else lister


def _planning_cost(model: Model) -> float:
    return dive_steps(model) + tuning.PLANNING_STEPS * model.n_entries


def _list(quest: Quest, listed: Set[Cover], listers: list[Walker]) -> Attempt[Cover]:
    listers.append(lister := best_lister(quest))
    yield _planning_cost(quest.model)
    while (cover := (yield from walk(lister))) in listed:
        pass
    return Found(cover)


def _reseed(quest: Quest, listed: Set[Cover]) -> Attempt[Cover]:
    for seed in count(quest.stream() + len(listed) * 1_000_003):
        found = yield from interleave(registry.entrants(quest._replace(seed=seed)))
        if found and found.solution not in listed:
            break
    return found or []


def _count(quest: Quest, known: int) -> Attempt[Cover]:
    """The count, as a proof that there are no more than the known solutions.

    It hurries once its end is in sight, so that refuting takes little longer than counting.
    """
    clock = cost = _planning_cost(quest.model)
    plans: Sequence[Plan] = (
        quest.plans()
        if quest.plans
        else [partial(plan_count, quest.model, quest.orders and quest.orders(), 1)]
    )
    for done, plan in enumerate(plans):
        job = plan("")
        assert job, "a plan that is given no method makes a job"
        counter, spent = job.counter(tuning.COUNT_MEMORY), 0.0
        counter.load(())
        yield cost / len(plans) / (tuning.COUNT_RUSH if cost < tuning.SHORT_COUNT / 4 else 1)
        visits = isinstance(counter, ScanCounter | Walker)  # these have a true tally at any time
        for effort in efforts():
            if counter.run(int(effort / tuning.COUNTING_RATE)) or (visits and counter.tally() > known):
                break
            spent += effort
            expected = spent / max(1 - counter.left(), 1e-9) * (len(plans) - done) - spent
            is_near = (
                expected < max(tuning.COUNT_REACH * clock, tuning.SHORT_COUNT - spent) or 4 * spent < cost
            )
            steps = effort / (tuning.COUNT_RUSH if is_near else 1)
            clock += steps / tuning.COUNT_SHARE
            yield steps
        if counter.tally() > known:
            share = tuning.SURE_SHARE if visits else tuning.COUNT_SHARE
            return [] if known else [Entrant("a walk", _walk_selections(quest), share)]
    return Found(None)


def _walk_selections(quest: Quest) -> Attempt[Cover]:
    selections: Iterator[Sequence[int] | None] = iter(quest.selections() if quest.selections else [None])
    for options in selections:
        lister = best_lister(quest if options is None else quest._replace(model=quest.model.select(options)))
        yield _planning_cost(quest.model)
        if (cover := (yield from walk(lister))) is not None:
            return Found(cover if options is None else tuple(map(options.__getitem__, cover)))
    return Found(None)
