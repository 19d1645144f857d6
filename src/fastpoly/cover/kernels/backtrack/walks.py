"""Backtracking searches of a model: which engine, and short runs of it."""

import math
from typing import Literal, TypeAlias

from fastpoly._core.walker import Walker
from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.backtrack.bitset import BitsetTree
from fastpoly.cover.kernels.backtrack.sparse import SparseTree
from fastpoly.cover.model import Model
from fastpoly.cover.steps import Found, Steps, efforts

_MOST_BITSET_WORDS = 1 << 24  # larger columns go to the sparse engine

General: TypeAlias = Literal["bitset", "sparse"]


def general_engine(model: Model) -> General:
    """Bitset, unless its columns are too large, or reading them costs far more than striking out options."""
    words = model.n_options // 64 + 1
    if (2 * (model.n_items + model.n_colors) + model.max_depth) * words > _MOST_BITSET_WORDS:
        return "sparse"
    length, degree = model.n_entries / max(model.n_options, 1), model.n_entries / max(model.n_items, 1)
    if length <= 1 and words > 16:
        return "sparse"
    return "bitset" if model.n_primary * words <= 64 * length * length * degree + 256 else "sparse"


def walker(model: Model, engine: General, memory: int = 0, in_order: bool = False) -> Walker:
    """`in_order` asks that earlier options be tried first, which may cost speed."""
    return Walker(BitsetTree(model, in_order=in_order) if engine == "bitset" else SparseTree(model), memory)


def dive_steps(model: Model) -> int:
    """Enough steps to reach a solution if few choices on the way are wrong."""
    return 100_000 + 6 * model.n_entries + 60 * model.n_primary


def cost_by_progress(begun: Walker) -> float:
    return begun.tree.work / max(1 - begun.left(), 1e-15)


def is_nearly_done(model: Model, begun: Walker) -> bool:
    """Whether finishing this walk looks cheaper than laying out scans, to find out if another engine is better."""
    return cost_by_progress(begun) < min(500_000 + 40 * model.n_items**2, 4_000_000)


class LimitedWalk:
    """A finder that ends after `steps`. It stops at the same node however the turn is cut into slices."""

    __slots__ = ("_stop", "_walker")

    def __init__(self, walker: Walker, steps: int) -> None:
        self._walker, self._stop = walker, walker.tree.work + steps

    @property
    def finished(self) -> bool:
        return self._walker.finished or self._walker.tree.work >= self._stop

    def find(self, effort: int, most: int) -> list[Cover]:
        return self._walker.find(min(effort, self._stop - self._walker.tree.work), most)

    def left(self) -> float:
        return 1.0  # the search may start again with another engine


def dive(model: Model) -> Steps[Found[Cover] | None]:
    """A short plain search, which settles most easy problems. None if it does not."""
    search = walker(model, general_engine(model))
    cover = yield from walk(search, dive_steps(model))
    return Found(cover) if cover is not None or search.finished else None


def walk(search: Walker, most: float = math.inf) -> Steps[Cover | None]:
    """Its next solution; None if it finishes, or takes `most` steps, without one."""
    for effort in efforts():
        before = search.tree.work
        found = search.find(int(min(effort, most)), 1)
        most -= (spent := search.tree.work - before)
        if found or search.finished or most <= 0:
            break
        yield spent
    if not found:
        yield spent
    return found[0] if found else None
