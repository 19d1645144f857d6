"""The exact-cover problem as users see it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, final

from fastpoly import search
from fastpoly._checks import show
from fastpoly._public import public
from fastpoly.cover.bounds import UNLIMITED, Count
from fastpoly.cover.encoding import SECONDARY, Encoding, encode
from fastpoly.cover.model import Model
from fastpoly.cover.planning.counting import plan_count
from fastpoly.cover.planning.listing import list_covers
from fastpoly.cover.questions.problem import CoverProblem, Reduction
from fastpoly.errors import InputError
from fastpoly.search import ProgressCallback, Watch

if TYPE_CHECKING:
    from concurrent.futures import Executor

Label: TypeAlias = Any
"""Whatever hashable value the caller names an option by."""
Objective: TypeAlias = Mapping[Label, int] | Callable[[Label], int]


@final
@public()
class ExactCover(CoverProblem[tuple[Label, ...], Label, Objective]):
    """Choose options so that each primary item is used once, and each secondary item at most once.

    `options` is a list of collections of items, or a mapping from labels to them. A solution is a tuple of
    the chosen options' indices or labels, in input order. `primary` defaults to every item that is not
    secondary; as a mapping it gives bounds, each a number or (low, high). Options may share a secondary
    item by giving it the same colour, with `Colored`.

    >>> ExactCover({"p": ["a", "x"], "q": ["b", "x"], "r": ["b"]}, secondary=["x"]).solve()
    ('p', 'r')
    """

    __slots__ = ("_encoding", "_labels", "_model")

    def __init__(
        self,
        options: Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]],
        primary: Iterable[Hashable] | Mapping[Any, Count] | None = None,
        secondary: Iterable[Hashable] = (),
    ) -> None:
        self._adopt(encode(options, primary, secondary), warn=True)

    @classmethod
    def from_matrix(cls, matrix: Any, secondary: Iterable[int] = ()) -> ExactCover:
        """Rows of 0 and 1 as options: nested lists, a NumPy array or a SciPy sparse matrix."""
        from fastpoly.cover.formats.matrix import encode_matrix

        return cls.__new__(cls)._adopt(encode_matrix(matrix, secondary), warn=True)

    @classmethod
    def from_dlx(cls, text: str | bytes) -> ExactCover:
        """Read Knuth's DLX text. The options are labelled 0, 1, ... in the order of their lines."""
        from fastpoly.cover.formats import dlx

        return cls.__new__(cls)._adopt(encode(*dlx.read(text)), warn=False)

    def to_dlx(self) -> str:
        """The problem as text that Knuth's DLX programs read."""
        from fastpoly.cover.formats import dlx

        return dlx.write(self._encoding)

    @property
    def options(self) -> dict[Any, tuple[Any, ...]]:
        """A new dict of each option's items, by label."""
        return {label: self._encoding.option(index) for index, label in enumerate(self._encoding.labels)}

    @property
    def primary(self) -> dict[Any, tuple[int, int | None]]:
        """A new dict of each primary item's (low, high); `high` is None where there is no limit."""
        pairs = zip(self._encoding.items, self._encoding.bounds, strict=True)
        return {item: (low, None if high == UNLIMITED else high) for item, (low, high) in pairs if low >= 0}

    @property
    def secondary(self) -> tuple[Any, ...]:
        pairs = zip(self._encoding.items, self._encoding.bounds, strict=True)
        return tuple(item for item, bounds in pairs if bounds == SECONDARY)

    def count(
        self,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        executor: Executor | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        memory: int | None = None,
    ) -> int:
        """The exact number of solutions. `memory` is the most bytes that the memo may take."""
        watch = Watch(timeout, workers, progress)
        [total] = search.count(
            [partial(plan_count, self._model, None, watch.cores(executor))],
            watch,
            problem=lambda: (
                b"cover %d %d " % (self._model.n_items, self._model.n_options) + b"".join(self._model.data)
            ),
            executor=executor,
            checkpoint=checkpoint,
            memory=memory,
        )
        return total

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (self._encoding,)

    def __repr__(self) -> str:
        return f"<ExactCover: {len(self._encoding.labels):,} options, {self._model.n_items:,} items>"

    def _adopt(self, encoding: Encoding, warn: bool) -> ExactCover:
        """Search with the options that can be chosen: those that hold a primary item."""
        self._encoding, self._model, self._labels = encoding, encoding.model, encoding.labels
        if idle := encoding.model.idle_options():
            kept = sorted(set(range(len(encoding.labels))).difference(idle))
            self._model, self._labels = (
                encoding.model.select(kept),
                [encoding.labels[index] for index in kept],
            )
            if warn:
                more = f" (and {len(idle) - 1} more)" if len(idle) > 1 else ""
                message = (
                    f"option {show(encoding.labels[idle[0]])}{more} has no primary item, and is never chosen"
                )
                warnings.warn(message, stacklevel=3)
        return self

    def _solutions(self, watch: Watch, seed: int | None = None) -> Iterator[tuple[Label, ...]]:
        covers = list_covers(self._model, watch, None, seed)
        return covers if isinstance(self._labels, range) else map(self._solution, covers)

    def _solution(self, cover: Sequence[int]) -> tuple[Label, ...]:
        return tuple(map(self._labels.__getitem__, cover))

    def _reduction(self, watch: Watch) -> Reduction[tuple[Label, ...], Label]:
        return Reduction(self._model, self._labels.__getitem__, self._solution)

    def _parts(self, watch: Watch) -> Iterable[Label]:
        return self._encoding.labels

    def _worth(self, objective: Objective | None) -> Callable[[Label], object]:
        if objective is None:
            return lambda label: 1
        if isinstance(objective, Mapping):
            return lambda label: objective.get(label, 0)
        if not callable(objective):
            raise InputError(
                f"the objective must be a dict by label or a function of a label, not {show(objective)}"
            )
        return objective


def _restore(encoding: Encoding) -> ExactCover:
    if isinstance(encoding.model, tuple):
        encoding = encoding._replace(model=Model(*encoding.model))
    return ExactCover.__new__(ExactCover)._adopt(encoding, warn=False)
