from typing import final

from fastpoly._core.covertree import CoverTree
from fastpoly._core.model import Model

@final
class BitsetTree(CoverTree):
    def __new__(cls, model: Model, *, in_order: bool = False) -> BitsetTree: ...
