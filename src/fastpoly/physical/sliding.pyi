from collections.abc import Callable, Sequence
from typing import Self, final

from fastpoly.physical.axes import Axis
from fastpoly.shapes import Shape
from fastpoly.shapes.forms import Cell, Form

@final
class Slider:
    def __new__(
        cls,
        axes: Sequence[Axis],
        locate: Callable[[frozenset[Cell]], tuple[Form, int]],
        groups: dict[Shape, tuple[int, int]],
    ) -> Self: ...
    def load(
        self, assemblies: Sequence[Sequence[tuple[Shape, frozenset[Cell]]]], plans: bool, memory: int
    ) -> None: ...
    def run(self, effort: int) -> bool: ...
    def verdicts(self) -> list[int]: ...
    def events(self) -> list[tuple[int, int, int]]: ...
