from typing import final

from fastpoly.cover.kernels.backtrack.covertree import CoverTree

@final
class SparseTree(CoverTree): ...
