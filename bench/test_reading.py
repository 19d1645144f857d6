"""Refusals of oversized input, and reading a BurrTools file."""

import gzip

import pytest

import fastpoly as fp
from fastpoly.fillomino import Puzzle

OVERSIZED = {
    "two million rows": (fp.Board, lambda: "#\n.\n" * 10**6),
    "30 million pieces": (lambda text: fp.Tiling(fp.rect(2, 2), text), lambda: "O1 " * 30_000_000),
    "2^24 + 1 items": (fp.ExactCover, lambda: [range(2**24 + 1)]),
    "a list of 400,000 clues": (Puzzle.parse, lambda: str([[1]] * 400_000)),
    "a file that unpacks to 1 GiB": (fp.Tiling.from_burrtools, lambda: gzip.compress(b" " * 2**20) * 2**10),
}


@pytest.mark.parametrize("case", OVERSIZED)
def test_refusal(measure, case):
    read, make = OVERSIZED[case]
    source = make()

    def refuse():
        with pytest.raises(fp.LimitError):
            read(source)

    measure(f"refuse {case}", refuse, max_y=0.9)


def test_burrtools(measure):
    data = fp.Tiling(fp.box(3, 3, 3), "soma").to_burrtools()
    assert (
        measure("Soma from a file", lambda: fp.Tiling.from_burrtools(data).count(up_to_symmetry=True)) == 240
    )
