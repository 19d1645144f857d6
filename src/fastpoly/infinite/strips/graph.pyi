from typing_extensions import disjoint_base

from fastpoly.cover.kernels.layered.store import Store

@disjoint_base
class StateGraph(Store):
    @property
    def overflowed(self) -> bool: ...
    @property
    def known(self) -> int: ...
    def run(self, effort: int) -> bool: ...
