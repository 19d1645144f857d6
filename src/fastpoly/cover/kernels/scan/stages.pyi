from typing import final

from fastpoly._core.merging.expander import Expander
from fastpoly._core.tree import Tree
from fastpoly.cover.model import Model

@final
class Stages:
    def __new__(cls, model: Model, order: bytes) -> Stages: ...
    @property
    def model(self) -> Model: ...
    @property
    def order(self) -> bytes: ...
    @property
    def words(self) -> int: ...
    @property
    def most_moves(self) -> float: ...

@final
class Frontier(Expander):
    def __new__(cls, plan: Stages) -> Frontier: ...

@final
class StageTree(Tree):
    def __new__(cls, plan: Stages) -> StageTree: ...
