"""The exact-cover problem as users see it."""

from __future__ import annotations

import os
from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, final

from fastpoly import search
from fastpoly._checks import show, whole
from fastpoly._public import documented, public
from fastpoly.cover.bounds import UNLIMITED, Count
from fastpoly.cover.count.product import plan_product
from fastpoly.cover.encoding import ONCE, SECONDARY, Encoding, encode, listed, make_model
from fastpoly.cover.enumerate import list_covers
from fastpoly.cover.model import Model, pack
from fastpoly.cover.optimum import Optimum
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.presolve.restriction import restricted
from fastpoly.cover.problem import CoverProblem, Reduction
from fastpoly.errors import InputError
from fastpoly.search import ProgressCallback, SearchControl

if TYPE_CHECKING:
    from concurrent.futures import Executor

Label: TypeAlias = Any
"""Whatever hashable value the caller names an option by."""
Item: TypeAlias = Any
"""Whatever hashable value the caller names an item by."""
Objective: TypeAlias = Mapping[Label, int] | Callable[[Label], int]


class _Array(Protocol):
    """A NumPy array, a SciPy sparse matrix, a data frame."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Matrix: TypeAlias = Iterable[Iterable[float]] | _Array


@final
@public()
class ExactCover(CoverProblem[tuple[Label, ...], Label, Objective]):
    """Choose options so that each primary item is used once, and each secondary item at most once.

    A solution is a tuple of the chosen options' indices or labels, in input order. As in Knuth's programs, an option
    with no primary item is left out, unless it is required or an objective makes it worth choosing.

    Parameters
    ----------
    options : iterable of collections, or dict
        The items of each option, which are any hashable values. As a dict it gives the options labels. Options may
        share a secondary item by giving it the same colour, with `Colored`.
    primary : iterable or dict, optional
        By default, every item that is not secondary. As a dict it gives bounds, each a number, (low, high) or `ANY`.
    secondary : iterable, default ()
        The items that may stay unused.

    Raises
    ------
    InputError
        If an item is undeclared, or twice in one option, or has a colour and is not secondary.
    LimitError
        If the problem is too large.

    Examples
    --------
    >>> ExactCover({"p": ["a", "x"], "q": ["b", "x"], "r": ["b"]}, secondary=["x"]).solve()
    ('p', 'r')
    """

    __slots__ = ("_encoding", "_forbidden", "_idle", "_index", "_model", "_options", "_required")

    def __init__(
        self,
        options: Iterable[Iterable[Hashable]] | Mapping[Label, Iterable[Hashable]],
        primary: Iterable[Hashable] | Mapping[Item, Count] | None = None,
        secondary: Iterable[Hashable] = (),
    ) -> None:
        self._adopt(encode(options, primary, secondary))

    @classmethod
    def from_matrix(cls, matrix: Matrix, secondary: Iterable[int] = ()) -> ExactCover:
        """Rows of 0 and 1 as options.

        Parameters
        ----------
        matrix : nested lists, array, sparse matrix or str
            A row for each option, and a column for each item.
        secondary : iterable of int, default ()
            The numbers of the columns that may stay uncovered.

        Returns
        -------
        ExactCover
            Its labels are the numbers of the rows.

        Raises
        ------
        InputError
            If an entry is neither 0 nor 1, or the rows differ in length.

        Examples
        --------
        >>> ExactCover.from_matrix([[1, 0, 1], [0, 1, 1], [0, 1, 0]]).solve()
        (0, 2)
        """
        from fastpoly.cover.formats.matrix import encode_matrix

        return cls.__new__(cls)._adopt(encode_matrix(matrix, secondary))

    @classmethod
    def from_dlx(cls, text: str | bytes) -> ExactCover:
        """Read Knuth's DLX text.

        Parameters
        ----------
        text : str or bytes
            A line of items, with | before the secondary ones, and then a line for each option.

        Returns
        -------
        ExactCover
            Its options are labelled 0, 1, ... in the order of their lines.

        Raises
        ------
        InputError
            If the text is malformed. The message names the line.

        Examples
        --------
        >>> ExactCover.from_dlx("a b | x\\n a x\\n b x\\n b").solve()
        (0, 2)
        """
        from fastpoly.cover.formats import dlx

        return cls.__new__(cls)._adopt(encode(*dlx.read(text)))

    def to_dlx(self) -> str:
        """Write the problem as text that Knuth's DLX programs read.

        Returns
        -------
        str
            Items whose names those programs cannot read get others.

        Examples
        --------
        >>> print(ExactCover(["ab", "b"]).to_dlx())
        a b
        a b
        b
        """
        from fastpoly.cover.formats import dlx

        return dlx.write(self._stated())

    @property
    def options(self) -> dict[Label, tuple[Item, ...]]:
        """A new dict of each option's items, by label."""
        stated = self._stated()
        return {label: stated.option(index) for index, label in enumerate(stated.labels)}

    @property
    def primary(self) -> dict[Item, tuple[int, int | None]]:
        """A new dict of each primary item's (low, high); `high` is None where there is no limit."""
        stated = self._stated()
        pairs = zip(stated.items, stated.bounds, strict=True)
        return {item: (low, None if high == UNLIMITED else high) for item, (low, high) in pairs if low >= 0}

    @property
    def secondary(self) -> tuple[Item, ...]:
        """The items that may stay unused."""
        pairs = zip(self._encoding.items, self._encoding.bounds, strict=True)
        return tuple(item for item, bounds in pairs if bounds == SECONDARY)

    def restrict(
        self, require: Iterable[Label] = (), forbid: Iterable[Label] | Callable[[Label], object] = ()
    ) -> ExactCover:
        """The problem whose solutions hold every option in `require`, and none in `forbid`.

        Parameters
        ----------
        require : iterable of labels, default ()
            Options that must be chosen.
        forbid : iterable of labels or callable, default ()
            Options that must not be, or a function that is true of their labels.

        Returns
        -------
        ExactCover
            With the same labels. If the restrictions clash, it has no solution.

        Raises
        ------
        InputError
            If a label is unknown.

        Examples
        --------
        >>> ExactCover({"p": "ab", "q": "a", "r": "b"}).restrict(forbid=["p"]).solve()
        ('q', 'r')
        """
        labels = self._encoding.labels
        required = self._indices(listed(require, "require"), "require")
        if callable(forbid):
            forbidden = [index for index, label in enumerate(labels) if forbid(label)]
        else:
            forbidden = self._indices(listed(forbid, "forbid"), "forbid")
        problem = ExactCover.__new__(ExactCover)
        problem._encoding, problem._index, problem._idle = self._encoding, self._index, self._idle
        return problem._narrow([*self._required, *required], [*self._forbidden, *forbidden])

    @documented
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
        """The exact number of solutions.

        Returns
        -------
        int
            0 only if it is proved that there is none.

        Raises
        ------
        SearchTimeout
            At the timeout. A checkpoint is saved first.
        InputError
            If the checkpoint is of another problem, or damaged.

        Examples
        --------
        >>> ExactCover(["ab", "c", "a", "bc"]).count()
        2
        """
        control = SearchControl(timeout, workers, progress)
        [total] = search.count(
            [partial(plan_product, self._searched(), None, control.cores(executor), control=control)],
            control,
            problem=lambda: (
                b"cover %d %d " % (self._model.n_items, self._model.n_options) + b"".join(self._model.data)
            ),
            executor=executor,
            checkpoint=checkpoint,
            memory=memory,
        )
        return total

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, whose keys keep their meaning for ever. The arrays are those of cover/model.pxd."""
        model, labels, items, bounds, colors = self._encoding
        start, item, mark = (array("i", data) for data in model.data[2:])
        return {
            "labels": labels,
            "items": items,
            "bounds": bounds,
            "colors": colors,
            "start": start,
            "item": item,
            "mark": mark,
            "required": self._required,
            "forbidden": self._forbidden,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        model = make_model(state["bounds"], *(pack(state[key]) for key in ("start", "item", "mark")))
        encoding = Encoding(model, state["labels"], state["items"], state["bounds"], state["colors"])
        self._adopt(encoding, state["required"], state["forbidden"])

    def __reduce__(self) -> tuple[object, ...]:
        return ExactCover, ((),), self.__getstate__()

    def __repr__(self) -> str:
        limits = f", {len(self._required):,} required, {len(self._forbidden):,} forbidden"
        sizes = f"{len(self._encoding.labels):,} options, {self._encoding.model.n_items:,} items"
        return f"<ExactCover: {sizes}{limits if self._required or self._forbidden else ''}>"

    def _adopt(
        self, encoding: Encoding, required: Iterable[int] = (), forbidden: Iterable[int] = ()
    ) -> ExactCover:
        self._encoding, self._idle = encoding, encoding.model.idle_options()
        self._index: dict[Label, int] = {}  # of each label, once one has been looked up
        return self._narrow(required, forbidden)

    def _narrow(self, required: Iterable[int], forbidden: Iterable[int]) -> ExactCover:
        """Search with the options that are still open. One that holds no primary item is left out unless required."""
        self._required, self._forbidden = tuple(sorted(set(required))), tuple(sorted(set(forbidden)))
        self._model = self._encoding.model
        self._options: Sequence[int] = range(
            self._model.n_options
        )  # the index of each of the model's options
        if self._idle or self._required or self._forbidden:
            banned = (
                [*set(self._idle).difference(self._required), *self._forbidden]
                if self._idle
                else self._forbidden
            )
            rest = restricted(self._model, self._required, banned)
            self._model, self._options = rest or (make_model([ONCE], pack([0]), b""), ())
        return self

    def _searched(self) -> Model:
        """With no primary item the rule that leaves options out would leave nothing, which nobody means."""
        if (
            self._encoding.labels
            and self._encoding.items
            and not (self._encoding.model.n_primary or self._required)
        ):
            raise InputError(
                "every item is secondary, so the only solution would be the empty one: for all sets of options "
                "that do not clash, make the items primary with the bounds (0, 1)"
            )
        return self._model

    def _optimum(
        self, objective: Objective | None, sign: int, control: SearchControl, memory: int
    ) -> Optimum[tuple[Label, ...]] | None:
        """An option with no primary item that improves the objective gets an optional one of its own."""
        encoding = self._encoding
        labels = {index: encoding.labels[index] for index in self._idle}
        worth = self._worth(objective, encoding.labels) if labels else bool
        gainful = [
            i for i, label in labels.items() if sign * whole(worth(label), f"the worth of {show(label)}") < 0
        ]
        if not gainful:
            return super()._optimum(objective, sign, control, memory)
        rows = [list(encoding.option(index)) for index in range(len(encoding.labels))]
        primary = {
            item: pair
            for item, pair in zip(encoding.items, encoding.bounds, strict=True)
            if pair != SECONDARY
        }
        for index in gainful:
            rows[index].append(own := object())
            primary[own] = 0, 1
        wider = encode(rows, primary, self.secondary)._replace(labels=encoding.labels)
        problem = ExactCover.__new__(ExactCover)._adopt(wider, self._required, self._forbidden)
        return super(ExactCover, problem)._optimum(objective, sign, control, memory)

    def _stated(self) -> Encoding:
        """The encoding, with an item that every required option holds, and another for the forbidden ones."""
        encoding = self._encoding
        if not self._required and not self._forbidden:
            return encoding
        idle = set(self._idle).difference(self._required)
        rows = [list(encoding.option(index)) for index in range(len(encoding.labels))]
        primary = {
            item: pair
            for item, pair in zip(encoding.items, encoding.bounds, strict=True)
            if pair != SECONDARY
        }
        for name, indices, uses in (
            ("required", self._required, len(self._required)),
            ("forbidden", self._forbidden, 0),
        ):
            if indices:
                while name in encoding.items:
                    name += "_"
                primary[name] = uses, uses
                for index in set(indices) - idle:
                    rows[index].append(name)
        return encode(rows, primary, self.secondary)._replace(labels=encoding.labels)

    def _indices(self, labels: Iterable[Label], what: str) -> list[int]:
        self._index = index = self._index or {
            label: number for number, label in enumerate(self._encoding.labels)
        }
        found = []
        for label in labels:
            try:
                found.append(index[label])
            except (KeyError, TypeError):
                raise InputError(f"{what} names {show(label)}, which is not the label of an option") from None
        return found

    def _solutions(self, control: SearchControl, seed: int | None = None) -> Iterator[tuple[Label, ...]]:
        covers = list_covers(self._searched(), control, None, seed)
        numbered = isinstance(self._options, range) and isinstance(self._encoding.labels, range)
        return covers if numbered else map(self._solution, covers)

    def _solution(self, cover: Sequence[int]) -> tuple[Label, ...]:
        if not isinstance(self._options, range):
            cover = sorted([*self._required, *map(self._options.__getitem__, cover)])
        return tuple(map(self._encoding.labels.__getitem__, cover))

    def _reduction(self, control: SearchControl) -> Reduction[tuple[Label, ...], Label]:
        labels, options = self._encoding.labels, self._options
        given = [labels[index] for index in self._required]

        def cover(solution: tuple[Label, ...]) -> tuple[int, ...]:
            chosen = set(solution)
            return tuple([option for option, index in enumerate(options) if labels[index] in chosen])

        context = partial(Context, self._searched())
        return Reduction(
            self._model, context, lambda option: labels[options[option]], self._solution, cover, given=given
        )

    def _parts(self, control: SearchControl) -> Iterable[Label]:
        return self._encoding.labels

    def _images(self, solution: tuple[Label, ...], control: SearchControl) -> Iterable[Iterable[Label]]:
        return [solution]

    def _worth(self, objective: Objective | None, known: Sequence[Label]) -> Callable[[Label], object]:
        if objective is None:
            return lambda label: 1
        if isinstance(objective, Mapping):
            if others := list(filterfalse(set(known).__contains__, objective)):
                self._indices(others, "the objective")
            for label in others:
                whole(objective[label], f"the worth of {show(label)}")
            return lambda label: objective.get(label, 0)
        if not callable(objective):
            raise InputError(
                f"the objective must be a dict by label or a function of a label, not {show(objective)}"
            )
        return objective


def _restore(encoding: Encoding) -> ExactCover:
    """Only pickles of the first release call this."""
    from fastpoly._stored.pickles import cover_state

    cover = ExactCover(())
    cover.__setstate__(cover_state(encoding))
    return cover
