from collections.abc import Iterable
from typing import Self

from typing_extensions import disjoint_base

from fastpoly._core.learning.learner import Learner
from fastpoly.fillomino.solver.model import PuzzleModel

@disjoint_base
class Search(Learner):
    def __new__(cls, model: PuzzleModel, unit: Iterable[int]) -> Self: ...
    def find(self, effort: int, most: int) -> list[tuple[tuple[int, ...], ...]]: ...
