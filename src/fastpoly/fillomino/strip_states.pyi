from typing import final

from fastpoly.infinite.strips.graph import StateGraph

@final
class FrontierGraph(StateGraph):
    def __new__(cls, rows: int, candidates: tuple[int, ...], memory: int) -> FrontierGraph: ...
