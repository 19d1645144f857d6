from collections.abc import Sequence
from typing import Self, final

from fastpoly._core.merging.expander import Expander

MAX_CELLS: int
MAX_WIDTH: int

@final
class FrontierExpander(Expander):
    def __new__(
        cls, width: int, moves: list[tuple[int, int, int, int]], candidates: Sequence[int], eager: bool
    ) -> Self: ...
