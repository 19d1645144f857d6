from typing import final

from fastpoly._core.learner import Learner
from fastpoly.cover.model import Model

@final
class CoverLearner(Learner):
    def __new__(cls, model: Model, seed: int = 0) -> CoverLearner: ...
    def find(self, effort: int) -> tuple[int, ...] | None: ...
