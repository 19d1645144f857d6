"""What a rule is. It states itself in one of three ways:

- as items of the cover, through `encode`, so that every method heeds it;
- as a connected region, also through `encode`, for which CDCL adds cuts during the search;
- as a filter on whole tilings, which the verbs then have to list.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import ClassVar, Self

from fastpoly._public import public
from fastpoly.cover.steps import Steps, run_through
from fastpoly.physical.groups import Roles
from fastpoly.search import SearchControl
from fastpoly.shapes import Board, Shape
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.rules.encoder import Encoder
from fastpoly.tiling.solution import Placement, Solution


@public("fastpoly.rules")
class Rule:
    """A condition on tilings, for `Tiling.where`. The functions of `fastpoly.rules` make them.

    Examples
    --------
    >>> from fastpoly import rules
    >>> rules.apart(corners=True)
    rules.apart(corners=True)
    """

    __slots__ = ()

    _is_lazy: ClassVar[bool] = False
    """Whether the items of the cover leave something of it unsaid."""
    _is_filter: ClassVar[bool] = False
    """Whether only `_accepts` can tell."""

    def _bind(self, board: Board, legal: Callable[[], Iterable[Placement]], roles: Roles) -> Self:
        """The rule as plain data for one problem, with these legal placements. One that does not fit is refused."""
        return self

    def _encode(self, encoder: Encoder) -> None:
        """Add its items, or its region."""

    def _signature(self, cell: Callable[[Cell], int], kind: Callable[[Shape], int | None]) -> Hashable:
        """Equal for bound rules that say the same, once cells and pieces have these numbers.

        A symmetry renumbers them, and keeps a tiling's rules if it keeps the set of their signatures. A
        checkpoint holds their `repr`, which therefore lists sets in order.
        """
        return repr(self)

    def _accepts(self, solution: Solution, memory: int) -> Steps[bool]:
        """For a filter: whether a tiling passes. Its images under the problem's symmetries must fare the same."""
        yield 0
        return True

    def _filter(
        self, solutions: Iterator[Solution], control: SearchControl, memory: int
    ) -> Iterator[Solution]:
        """For a filter: those that pass, in their order. A rule may do that on several threads."""
        return (each for each in solutions if run_through(self._accepts(each, memory), control))
