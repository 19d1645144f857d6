"""The pieces can be taken apart: a filter on whole tilings."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from fastpoly._checks import flag
from fastpoly._public import public_function
from fastpoly.cover.steps import Steps
from fastpoly.physical.groups import Roles
from fastpoly.search import SearchControl
from fastpoly.shapes import Board, Shape
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.rules.rule import Rule
from fastpoly.tiling.solution import Origin, Placement, Solution


@public_function("fastpoly.rules")
def separable(lift: bool = True) -> Rule:
    """The tiling can be taken apart, as `Solution.disassemble` would find.

    Every verb lists the tilings and tries each, unless they are flat and lift out.

    Parameters
    ----------
    lift : bool, default True
        Whether the pieces of a flat puzzle may be lifted out of its plane. A solid puzzle ignores it.

    Returns
    -------
    Rule
        For `Tiling.where`, which refuses it for balls and on a board that wraps.

    Raises
    ------
    InputError
        If `lift` is not True or False.

    Examples
    --------
    >>> import fastpoly as fp
    >>> framed = fp.Tiling("###/###/###", ["###/#.#/###", "O1"])
    >>> framed.where(fp.rules.separable()).count(), framed.where(fp.rules.separable(lift=False)).count()
    (1, 0)
    """
    return _Separable(flag(lift, "lift"))


class _Separable(Rule):
    """As it is given. Where the pieces lift out it stays so, and asks nothing."""

    __slots__ = ("_lift",)

    def __init__(self, lift: bool) -> None:
        self._lift = lift

    def __repr__(self) -> str:
        return f"rules.separable({'' if self._lift else 'lift=False'})"

    def __reduce__(self) -> tuple[object, ...]:
        return separable, (self._lift,)

    def _bind(self, board: Board, legal: Callable[[], Iterable[Placement]], roles: Roles) -> "_Separable":
        from fastpoly.physical.disassembler import Disassembler

        lifts = Disassembler(board, roles, self._lift).lifts
        return _Separable(self._lift) if lifts else _Sliding(self._lift, board, roles)


class _Sliding(_Separable):
    __slots__ = ("_board", "_roles")
    _is_lazy = _is_filter = True

    def __init__(self, lift: bool, board: Board, roles: Roles) -> None:
        self._lift, self._board, self._roles = lift, board, roles

    def _signature(self, cell: Callable[[Cell], int], kind: Callable[[Shape], int | None]) -> Hashable:
        numbered = ((kind(piece), groups) for piece, groups, _ in self._roles if groups)
        return repr(self), tuple(
            sorted((number, groups) for number, groups in numbered if number is not None)
        )

    def _accepts(self, solution: Solution, memory: int) -> Steps[bool]:
        origin = solution._origin or Origin({}, (), self._roles)
        return origin.disassembler(self._board, self._lift).in_steps(solution.placements, memory)

    def _filter(
        self, solutions: Iterator[Solution], control: SearchControl, memory: int
    ) -> Iterator[Solution]:
        from fastpoly.physical.disassembler import Disassembler
        from fastpoly.physical.sifting import separable_ones

        return separable_ones(Disassembler(self._board, self._roles, self._lift), solutions, control, memory)
