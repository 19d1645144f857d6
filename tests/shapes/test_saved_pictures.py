"""Pictures as people save them: a damaged row is never dropped, and a doubtful reading is never silent."""

import pytest

import fastpoly as fp

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "text",
    [
        "1.0 0.0\n1.0 1.0",
        "1.00e+00,0.00e+00\n1.00e+00,1.00e+00",
        "# Puzzle #3\n#.\n##",
        "Easy, by Ann\n#\t\n#\t#",
    ],
)
def test_one_board(text):
    assert fp.Board(text) == fp.Board("#./##")


@pytest.mark.parametrize("text", ["ab#\n###", "NaN,1\n1,1", "yes,#,\n#,#,#", "True,True\n1,1"])
def test_a_damaged_first_row_of_a_board_is_no_title(text):
    with pytest.raises(fp.InputError, match="line 1"):
        fp.Board(text)


def test_the_first_row_of_a_position_is_no_title():
    for text in "AAb\n..b", "Aab\n..B", "Monday\nAAB\n..B":
        assert fp.Tiling.from_position(text, "I2:any").board == fp.rect(2, 3)
    with pytest.raises(fp.InputError, match="line 1"):
        fp.Tiling.from_position("AA1\n...", "I2:any")


def test_a_stray_blank_line_is_remarked():
    assert fp.Board("##\n##\n\n##\n##") == fp.box(2, 2, 2)
    for text in "##\n\n##\n##", "##\n\n##":
        with pytest.warns(UserWarning, match="3-D.*line 3"):
            fp.Board(text)


def test_the_empty_edge_of_a_position_is_remarked():
    with pytest.warns(UserWarning, match="2x2.*last row"):
        assert fp.Tiling.from_position("A,A\n,", "I2:2").count() == 1
    with pytest.raises(fp.InputError, match="gap below the title"):
        fp.Tiling.from_position("Monday,\n,\nA,A", "I2:2")
