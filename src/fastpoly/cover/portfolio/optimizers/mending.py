"""Better covers near the best one: take out a patch of its options, and fill the hole again by branching."""

from random import Random

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.lp.branch_and_bound import BranchAndBound
from fastpoly.cover.kernels.lp.relaxation import Relaxation
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio.optimizers import tuning
from fastpoly.cover.portfolio.optimizers.incumbent import Incumbent
from fastpoly.cover.steps import Steps


def mending(incumbent: Incumbent, relaxation: Relaxation, memory: int) -> Steps[None]:
    """The patch's first option must go, and an equally good cover is kept, so the search does not stand still."""
    model, random = incumbent.model, Random(0)
    yield tuning.MENDING_DELAY
    links = yield from _Links.of(model)
    size, best, cover = tuning.FIRST_PATCH, None, incumbent.best
    while True:
        if best is not incumbent.best:
            best = cover = incumbent.best
        if not cover:
            return
        patch = links.patch(cover, int(size), random)
        limit = sum(map(incumbent.scaled.__getitem__, cover))
        brancher = BranchAndBound(Relaxation(model, incumbent.scaled, relaxation), limit, [], memory)
        brancher.assume(sorted(set(cover).difference(patch)), patch[0])
        yield model.n_entries + tuning.PYTHON_STEPS * (len(cover) + 8 * len(patch))
        while not brancher.finished and brancher.nodes < len(patch) + tuning.MENDING_NODES:
            before = brancher.work
            brancher.run(tuning.TURN)
            if (found := brancher.cover()) is not None:
                cover, brancher.limit = found, sum(map(incumbent.scaled.__getitem__, found)) - 1
                incumbent.offer(found, f"a patch of {len(patch)}")
            yield brancher.work - before
        size *= tuning.PATCH_GROWTH if brancher.finished else 1 / tuning.PATCH_GROWTH
        size = min(max(size, 2), len(cover))


class _Links:
    def __init__(self, model: Model) -> None:
        self._start, self._item = (memoryview(data).cast("i") for data in model.data[2:4])
        self._users: list[list[int]] = [[] for _ in range(model.n_items)]

    @classmethod
    def of(cls, model: Model) -> Steps["_Links"]:
        links = cls(model)
        for option in range(model.n_options):
            for item in links._items(option):
                links._users[item].append(option)
            if option % 256 == 0:
                yield 256 * tuning.PYTHON_STEPS
        return links

    def patch(self, cover: Cover, size: int, random: Random) -> list[int]:
        """Options of the cover, each of which shares a rival with an earlier one."""
        holders: dict[int, list[int]] = {}
        for option in cover:
            for item in self._items(option):
                holders.setdefault(item, []).append(option)
        patch = [random.choice(cover)]
        members = set(patch)
        for _ in range(8 * size):
            rival = random.choice(self._users[random.choice(self._items(random.choice(patch)))])
            for item in self._items(rival):
                if (
                    item in holders
                    and len(patch) < size
                    and (other := random.choice(holders[item])) not in members
                ):
                    patch.append(other)
                    members.add(other)
            if len(patch) >= size:
                break
        return patch

    def _items(self, option: int) -> list[int]:
        return self._item[self._start[option] : self._start[option + 1]].tolist()
