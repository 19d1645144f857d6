from typing import final

from fastpoly.cover.kernels.backtrack.covertree import CoverTree
from fastpoly.cover.model import Model

@final
class BitsetTree(CoverTree):
    def __new__(cls, model: Model, *, in_order: bool = False) -> BitsetTree: ...
