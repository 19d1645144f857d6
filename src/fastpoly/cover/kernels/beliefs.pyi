from typing import final

from fastpoly.cover.model import Model

@final
class Beliefs:
    def __new__(cls, model: Model, seed: int) -> Beliefs: ...
