from typing import final

from fastpoly._core.covertree import CoverTree

@final
class BitsetTree(CoverTree): ...
