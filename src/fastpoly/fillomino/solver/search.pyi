from collections.abc import Iterable
from typing import Self

from typing_extensions import disjoint_base

from fastpoly._core.learning.learner import Learner

@disjoint_base
class Search(Learner):
    # The model is a PuzzleModel, whose file imports this one.
    def __new__(cls, model: tuple[object, ...], unit: Iterable[int]) -> Self: ...
    def find(self, effort: int, most: int) -> list[tuple[tuple[int, ...], ...]]: ...
