from collections.abc import Sequence
from typing import final

from fastpoly.fillomino.solver.search import Search

@final
class Prober(Search):
    def prefer(self, numbers: Sequence[int]) -> None: ...
    def avoid(self, numbers: Sequence[int]) -> None: ...
    def ask(self, index: int, size: int, has_it: bool) -> None: ...
