from typing import final

from fastpoly.cover.kernels.layered.contacts import Contacts
from fastpoly.cover.kernels.layered.store import Store

@final
class Beam(Store):
    def __new__(
        cls,
        contacts: Contacts,
        ranks: bytes,
        edge_rank: int,
        width: int,
        memory: int,
        *,
        tail: int = 0,
        tail_width: int = 0,
        seed: int = 0,
        costs: bytes = b"",
        limit: int = ...,
        pace: int = 0,
    ) -> Beam: ...
    @property
    def reached(self) -> int: ...
    @property
    def finished(self) -> bool: ...
    @property
    def solved(self) -> bool: ...
    @property
    def has_cut(self) -> bool: ...
    @property
    def out_of_memory(self) -> bool: ...
    @property
    def work(self) -> int: ...
    @property
    def cost(self) -> int: ...
    def run(self, effort: int) -> bool: ...
    def options(self) -> tuple[int, ...]: ...
    def shortfalls(self) -> dict[int, float]: ...
