from collections.abc import Callable, Sequence
from typing import final

from fastpoly.tiling.placing.placements import Placements

EMPTY: int

@final
class Stamper:
    def __new__(
        cls,
        board: bytes,
        kinds: list[Sequence[bytes]],
        check: Callable[[], object],
        phases: int = 1,
        periods: tuple[int, ...] = (0, 0, 0),
    ) -> Stamper: ...
    def paint(
        self, board: bytes, optional: bytes, forms: list[bytes], pairs: list[tuple[int, int]]
    ) -> None: ...
    def most_by_kind(self) -> list[int]: ...
    def entries(self, limit: int) -> int: ...
    def placements(self) -> Placements: ...
