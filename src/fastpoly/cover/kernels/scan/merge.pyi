from fastpoly.cover.kernels.scan.stations import Stations
from fastpoly.search import Merger

class MergeCounter(Merger):
    def __init__(self, stations: Stations, memory: int) -> None: ...
