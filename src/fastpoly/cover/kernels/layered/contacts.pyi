from typing import final

from fastpoly.cover.kernels.scan.stations import Stations

@final
class Contacts:
    def __new__(cls, stations: Stations) -> Contacts: ...
    @property
    def stations(self) -> Stations: ...
