"""Pictures as people save them: a damaged row is never dropped, and a doubtful reading is never silent."""

import pytest

import fastpoly as fp

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "text",
    [
        "1.0 0.0\n1.0 1.0",
        "1E+00,0E+00\n1E+00,1E+00",
        "1.00e+00,0.00e+00\n1.00e+00,1.00e+00",
        "# Puzzle #3\n#.\n##",
        "Easy, by Ann\n#\t\n#\t#",
    ],
)
def test_one_board(text):
    assert fp.Board(text) == fp.Board("#./##")


@pytest.mark.parametrize("text", ["ab#\n###", "NaN,1\n1,1", "yes,#,\n#,#,#"])
def test_a_damaged_first_row_of_a_board_is_no_title(text):
    with pytest.raises(fp.InputError, match="line 1"):
        fp.Board(text)


def test_the_first_row_of_a_position_is_no_title():
    for text in "AAb\n..b", "aaB\n..B", "Monday\nAAB\n..B":
        assert fp.Tiling.from_position(text, "I2:any").board == fp.rect(2, 3)
    with pytest.raises(fp.InputError, match="line 1"):
        fp.Tiling.from_position("AA?\n...", "I2:any")


def test_a_stray_blank_line_is_refused():
    assert fp.Board("##\n##\n\n##\n##") == fp.box(2, 2, 2)
    for text in "##\n\n##\n##", "##\n\n##":
        with pytest.raises(fp.InputError, match=r"line . is ambiguous.*3-D"):
            fp.Board(text)


def test_the_empty_edge_of_a_position_is_refused():
    with pytest.raises(fp.InputError, match="last row may be blanks or a margin"):
        fp.Tiling.from_position("A,A\n,", "I2:2")
    assert fp.Tiling.from_position("2x2\nA,A\n,", "I2:2").count() == 1
    with pytest.raises(fp.InputError, match="first row may be"):
        fp.Tiling.from_position("Monday,\n,\nA,A", "I2:2")


@pytest.mark.parametrize(
    "text",
    [
        "#  .  .  .\n#  #  #  #",
        "#.../ ####",
        "#... /####",
        "#\u2026\n####",
        "#\xb7\xb7\xb7\n\uff03\uff03\uff03\uff03",
        "Board 1\n=======\n\n#...\n####",
        "Board\n-----\n#...\n####",
    ],
)
def test_a_board_as_people_type_it(text):
    assert fp.Board(text) == fp.Board("#.../####")


def test_spaces_that_may_be_gaps_stay():
    assert fp.Board("##/ ##") == fp.Board("##./.##")
    assert fp.Tiling.from_position("../ ..", "I2:2").board == fp.Board("##./.##")
    with pytest.raises(fp.InputError, match="draw a gap as"):
        fp.Board("#  #\n#  #")


@pytest.mark.parametrize(
    "text", ["layer 0\n##\n##\n\nlayer 1\n##\n##", "Cube\r\nLayer 1:\r\n##\r\n##\r\nLayer 2:\r\n##\r\n##"]
)
def test_layers_may_have_captions(text):
    assert fp.Board(text) == fp.box(2, 2, 2)


def test_a_size_is_no_picture():
    with pytest.raises(fp.InputError, match=r"fastpoly\.rect"):
        fp.Board("6x10")


def test_a_title_that_fits_as_a_row_of_a_position_is_refused():
    with pytest.raises(fp.InputError, match=r"line 1 .* a title or a row"):
        fp.Tiling.from_position("Abbb\nCC..", "I2:any")


@pytest.mark.parametrize(("row", "rows"), [("#\n", 1_100_000), ("./", 3_000_000), ("1,", 2_000_000)])
def test_a_huge_picture_is_refused_before_it_is_split(row, rows, monkeypatch):
    monkeypatch.delattr("fastpoly._text.lines")
    with pytest.raises(fp.LimitError):
        fp.Board(row * rows)
    with pytest.raises(fp.LimitError):
        fp.Tiling.from_position(row * rows, "O1")
