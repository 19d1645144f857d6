from typing import final

from fastpoly.infinite.plane.copies import Copy, Orientations
from fastpoly.shapes.forms import Cell

@final
class PairTable:
    def __new__(cls, orientations: Orientations, halos: list[list[Cell]]) -> PairTable: ...
    def rank(self, one: Copy, other: Copy) -> int: ...
    def bound(self, one: Copy, other: Copy, rank: int) -> None: ...
