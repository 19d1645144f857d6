from typing import final

from fastpoly.cover.engines.backtrack.covertree import CoverTree

@final
class SparseTree(CoverTree): ...
