from collections.abc import Callable
from typing import final

from fastpoly._core.tree import Tree

@final
class Halves(Tree):
    def __new__(
        cls,
        size: int,
        move: Callable[[int, int], tuple[int, ...]],
        roots: list[tuple[int, ...]],
        barred: list[tuple[int, ...]],
        is_turn: bool,
    ) -> Halves: ...
