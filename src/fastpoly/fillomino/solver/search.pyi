from collections.abc import Iterable, Sequence
from typing import Self, final

from fastpoly._core.learner import Learner

@final
class Search(Learner):
    def __new__(
        cls,
        rows: int,
        cols: int,
        clues: Iterable[int],
        walls: Iterable[tuple[int, int]],
        sizes: Sequence[int],
        largest: int,
        hidden_regions: bool,
        unit: Iterable[int],
    ) -> Self: ...
    def find(self, effort: int, most: int) -> list[tuple[tuple[int, ...], ...]]: ...
