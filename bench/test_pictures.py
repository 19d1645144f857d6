"""Challenges, and the files that pictures are saved as."""

import pytest

import fastpoly as fp


def test_ten_challenges(measure):
    def make():
        return [fp.Tiling(fp.rect(5, 11), "kanoodle").challenge(seed) for seed in range(10)]

    assert all(card.is_unique() for card in measure("ten Kanoodle challenges", make, max_y=3))


def test_booklet(measure):
    cards = [fp.Tiling(fp.rect(5, 11), "kanoodle").challenge(seed) for seed in range(24)]
    book = fp.sheet(cards) + fp.sheet([card.solve() for card in cards], 3)
    assert measure("24 cards and their answers as PDF", book.to_pdf).startswith(b"%PDF")


@pytest.mark.parametrize("view", ["flat", "solid", "cut"])
def test_large_svg(measure, view):
    solution = fp.Tiling(fp.rect(100, 100), "L4:any").solve()
    assert measure(f"100x100 as SVG, {view}", lambda: solution.to_svg(view=view)).endswith("</svg>\n")


def test_stl(measure, tmp_path):
    tiling = fp.Tiling(fp.box(5, 5, 6), "pentacubes")
    measure("the 29 pentacubes as STL", lambda: tiling.save(tmp_path / "pieces.stl"))
    assert (tmp_path / "pieces.stl").stat().st_size > 29 * 12 * 50
