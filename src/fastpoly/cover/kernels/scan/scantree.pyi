from typing import final

from fastpoly._core.tree import Tree
from fastpoly.cover.kernels.scan.stations import Stations

@final
class ScanTree(Tree):
    def __new__(cls, stations: Stations) -> ScanTree: ...
