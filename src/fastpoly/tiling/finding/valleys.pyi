from typing import final

from fastpoly._core.tree import Tree

@final
class Valleys(Tree):
    def __new__(
        cls, rows: int, cols: int, kinds: list[tuple[int, int, list[tuple[int, int]]]], seed: int = 0
    ) -> Valleys: ...
