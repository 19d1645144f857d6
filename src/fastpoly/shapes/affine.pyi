from collections.abc import Iterable, Sequence
from typing import TypeAlias

_Move: TypeAlias = tuple[Sequence[Sequence[int]], Sequence[Sequence[int]]]

def turned(form: bytes, moves: Iterable[_Move]) -> list[bytes]: ...
def sources(form: bytes, move: _Move) -> bytes: ...
