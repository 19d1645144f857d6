from collections.abc import Callable
from typing import final

from fastpoly.cover.model import Model

@final
class Decomposition:
    def __new__(
        cls,
        model: Model,
        of_items: bool,
        by_fill: bool,
        widest: int,
        effort: int,
        seed: int = 0,
        check: Callable[[], object] | None = None,
    ) -> Decomposition: ...
    @property
    def is_complete(self) -> bool: ...
    @property
    def width(self) -> int: ...
    @property
    def size(self) -> float: ...
    @property
    def work(self) -> int: ...
    def elimination_order(self) -> bytes: ...
    def depths(self) -> bytes: ...
