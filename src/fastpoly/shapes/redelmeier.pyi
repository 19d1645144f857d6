from collections.abc import Sequence
from typing import final

from fastpoly._core.tree import Tree
from fastpoly.shapes.lattice import AffineMap

@final
class Animals(Tree):
    def __new__(
        cls,
        vertices: list[tuple[list[int], list[int]]],
        roots: Sequence[int],
        size: int,
        steps: Sequence[Sequence[Sequence[int]]],
        connected: int | None = None,
        holes: bool = True,
        moves: Sequence[AffineMap] = (),
        box: tuple[int, int] = (0, 0),
    ) -> Animals: ...
    def width(self) -> int: ...
