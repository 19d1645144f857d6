from collections.abc import Iterable

from fastpoly.cover.model import Model

def restricted(
    model: Model, chosen: Iterable[int], banned: Iterable[int]
) -> tuple[Model, list[int]] | None: ...
