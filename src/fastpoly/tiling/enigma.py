"""Enigma 321 (New Scientist 1469, 1985), worked out from its words.

Eight different pieces are each cut from a 2x3 card by removing at least one square. One is the U pentomino,
and exactly two change when turned over. Together they make a rectangle of one size only: which?
"""

from itertools import combinations
from typing import NamedTuple

from fastpoly.shapes import Shape
from fastpoly.shapes.enumeration import polyominoes
from fastpoly.tiling.rectangles import Size, rectangles

CARD = (2, 3)
PUBLISHED_ANSWER = (3, 9)


class PieceSet(NamedTuple):
    pieces: tuple[Shape, ...]
    rectangles: list[Size]


class Enigma(NamedTuple):
    pieces: list[Shape]
    """All that can be cut from the card."""
    sets: list[PieceSet]
    """Each choice of eight that the puzzle allows."""
    answers: dict[Size, list[PieceSet]]
    """The sets that make one size only, by that size. A sound puzzle would have one key."""


def solve() -> Enigma:
    pieces = [piece for piece in polyominoes(within=CARD) if len(piece) < CARD[0] * CARD[1]]
    u = Shape("U5").canonical()
    chiral = [piece for piece in pieces if piece.is_chiral]
    others = [piece for piece in pieces if not piece.is_chiral and piece.canonical() != u]
    choices = [(*rest, u, *pair) for pair in combinations(chiral, 2) for rest in combinations(others, 8 - 3)]
    sets = [PieceSet(choice, rectangles(choice)) for choice in choices]
    answers: dict[Size, list[PieceSet]] = {}
    for piece_set in sets:
        if len(piece_set.rectangles) == 1:
            answers.setdefault(piece_set.rectangles[0], []).append(piece_set)
    return Enigma(pieces, sets, answers)
