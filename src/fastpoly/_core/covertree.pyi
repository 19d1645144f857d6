from typing import Self

from typing_extensions import disjoint_base

from fastpoly._core.model import Model
from fastpoly._core.tree import Tree

@disjoint_base
class CoverTree(Tree):
    def __new__(cls, model: Model) -> Self: ...
