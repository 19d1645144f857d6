"""Where the first pickles of a Tiling look for their fields. Nothing else imports this."""

from typing import NamedTuple

from fastpoly.shapes import Board
from fastpoly.tiling.pieces import Kind
from fastpoly.tiling.solution import Placement


class Spec(NamedTuple):
    board: Board
    kinds: tuple[Kind, ...]
    motions: tuple[int, ...]
    gaps: bool
    placed: tuple[Placement, ...]
