from typing import final

from fastpoly.infinite.strips.graph import StateGraph

@final
class ProfileGraph(StateGraph):
    def __new__(
        cls, height: int, moves: list[list[list[int]]], symmetries: list[list[int]], memory: int
    ) -> ProfileGraph: ...
