from collections.abc import Sequence
from typing import final

from fastpoly._core.tree import Tree

@final
class Animals(Tree):
    def __new__(
        cls,
        vertices: list[tuple[list[int], list[int]]],
        n_roots: int,
        size: int,
        check_cells: bool = False,
        motions: Sequence[int] = (),
        box: tuple[int, int] = (0, 0),
    ) -> Animals: ...
