from typing import final

from fastpoly._core.stations import Stations
from fastpoly._core.tree import Tree

@final
class ScanTree(Tree):
    def __new__(cls, stations: Stations) -> ScanTree: ...
