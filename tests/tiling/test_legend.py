"""A piece looks the same in every picture of its problem."""

import io
import pickle
import re

import pytest

import fastpoly as fp
from fastpoly.render.figure import Figure

KANOODLE = fp.Tiling(fp.rect(5, 11), "kanoodle")
SOMA = fp.Tiling(fp.box(3, 3, 3), "soma")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def looks(drawing):
    """The label and the colour of each covered cell."""
    figure = Figure(drawing)
    return {at: (figure.labels.get(at), figure.fill(at)) for at in figure.regions if figure.fill(at)}


@pytest.mark.parametrize(
    "tiling",
    [
        KANOODLE,
        SOMA,
        fp.Tiling(fp.rect(4, 7, lattice="hex"), "tetrahexes"),
        fp.Tiling(fp.rect(6, 6), "T4:any L4:2-6 I4:any"),
        fp.Tiling(fp.rect(5, 10), "Y5:any"),
        fp.Tiling(fp.box(2, 3, 4), "L4:any I2:2"),
        fp.Tiling(fp.box(2, 3, 4), "L4:any"),
        fp.Tiling(fp.rect(4, 4, wrap=1), "L4:any"),
    ],
    ids=repr,
)
def test_a_card_matches_its_answer(tiling):
    for seed in range(3):
        card = tiling.challenge(seed)
        shown = looks(card._drawing())
        answers = [
            card.solve(),
            card.solution(card.solve()),
            *card.sample(1, seed=0),
            card.maximize().solution,
        ]
        for answer in [*answers, pickle.loads(pickle.dumps(answers[0]))]:
            assert shown and shown.items() <= looks(answer._drawing()).items()


@pytest.mark.parametrize("tiling", [KANOODLE, SOMA], ids=repr)
def test_each_piece_has_one_look_of_its_own_everywhere(tiling):
    seen = set()
    for seed in range(4):
        card = tiling.challenge(seed)
        on_board, left = set(looks(card._drawing()).values()), card._drawing().spare
        beside = {look for drawing in left for look in looks(drawing).values()}
        assert (len(on_board), len(beside), on_board & beside) == (len(card.placed), len(left), set())
        assert on_board | beside == set(looks(tiling.solve(seed=seed)._drawing()).values())
        seen |= on_board | beside
    assert (
        len(seen)
        == len(tiling.pieces)
        == len({label for label, _ in seen})
        == len({fill for _, fill in seen})
    )


def test_labels():
    def labels(tiling):
        return {label for label, _ in looks(tiling.solve()._drawing()).values()}

    assert labels(SOMA) == set("VLTZABC")
    assert labels(fp.Tiling(fp.rect(2, 4), "L4:2 L5:0-1")) == {"L4"}
    assert labels(fp.Tiling(fp.box(2, 2, 3), "V3:2 I3:2")) == {"Va", "Vb", "Ia", "Ib"}
    assert labels(fp.Tiling(fp.rect(2, 3), ["I3", fp.Shape("I2", name="I"), fp.Shape("#", name="Dot")])) == {
        "I3",
        "I",
        "Dot",
    }


def test_copies_that_touch_differ_in_colour():
    solution = fp.Tiling(fp.rect(12, 12), "I2:any V3:any O1:20").solve(seed=1)
    figure = Figure(solution._drawing())
    for at, region in figure.regions.items():
        others = (
            other for other in figure.later_neighbours(at) if figure.regions.get(other, region) != region
        )
        assert all(figure.fill(other) != figure.fill(at) for other in others)


def test_a_position_shows_what_is_left_but_its_text_reads_back(monkeypatch):
    pieces = "O4 I2:3 V3:0-2 T4:any"
    position = fp.Tiling.from_position("AABB../AA..../....../......", pieces)
    assert [each.caption for each in position._drawing().spare] == ["× 2", "0 to 2", "any"]
    assert set(re.findall(">(.)</text>", position.to_svg())) == set("OIVT")
    assert fp.Tiling.from_position(str(position), pieces).placed == position.placed
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    for drawable in position, position.solve():
        drawable.show(screen := Terminal())
        painted = set(re.findall(r"48;5;(\d+)m +([A-Z])", screen.getvalue()))
        assert {("217", "O"), ("117", "I")} <= painted


@pytest.mark.parametrize("pieces", ["V3:2 I3:2", "V3:4"])
def test_labelled_copies_read_back(pieces):
    solution = fp.Tiling(fp.box(2, 2, 3), pieces).solve()
    assert fp.Tiling.from_position(str(solution), pieces).solve() == solution
