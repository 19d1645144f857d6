from collections.abc import Sequence
from typing import Self, final

from fastpoly.physical.axes import Axis

@final
class Clearances:
    def __new__(cls, axes: Sequence[Axis]) -> Self: ...
