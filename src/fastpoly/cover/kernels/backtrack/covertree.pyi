from typing import Self

from typing_extensions import disjoint_base

from fastpoly._core.tree import Tree
from fastpoly.cover.model import Model

@disjoint_base
class CoverTree(Tree):
    def __new__(cls, model: Model) -> Self: ...
