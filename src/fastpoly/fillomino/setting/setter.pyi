from collections.abc import Container, Sequence
from typing import Self, final

from fastpoly.fillomino.deduction.pencil import Pencil
from fastpoly.fillomino.setting.tuning import Tuning

@final
class Setter:
    def __new__(
        cls,
        pencil: Pencil,
        numbers: Sequence[int],
        groups: Sequence[Sequence[int]],
        given: Container[int],
        sizes: Sequence[int],
        odds: Sequence[int],
        seed: int,
    ) -> Self: ...
    @property
    def hidden(self) -> int: ...
    @property
    def work(self) -> int: ...
    def drop(self, grade: int, tuning: Tuning) -> None: ...
    def improve(self, grade: int, tuning: Tuning) -> None: ...
    def fit(self, grade: int, tuning: Tuning) -> None: ...
    def numbers(self) -> list[int]: ...
    def clues(self) -> list[int]: ...
