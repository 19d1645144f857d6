import numpy as np
import pytest

import fastpoly as fp

ROWS = ["aa.", ".a🧱"]


@pytest.mark.parametrize(
    "grid",
    [
        ROWS,
        tuple(ROWS),
        ["aa.\n", ".a🧱"],
        ["aa.\r\n", ".a🧱\r\n"],
        [list(row) for row in ROWS],
        [list(f"{row}\r\n") for row in ROWS],
        np.array(ROWS),
        np.array([list(row) for row in ROWS]),
        np.array([list(row) for row in ROWS], object),
    ],
)
def test_forms_of_text(grid):
    assert fp.label(grid)[0].tolist() == [[1, 1, 2], [3, 1, 4]]
    table = fp.regions(grid, background=".")
    assert (table.labels.tolist(), table.values.tolist()) == ([[1, 1, 0], [0, 1, 2]], ["a", "🧱"])
    assert fp.flood(grid, (0, 2), wrap=1).sum() == fp.region_size(grid, (1, 2)) == 1
    with pytest.raises(fp.InputError, match="outside the 2x3 grid"):
        fp.region_size(grid, (0, 3))


def test_layers_of_text():
    layers = [["ab", "bb"], ["ab", "aa"]]
    for grid in layers, [[list(row) for row in layer] for layer in layers], np.array(layers, "S"):
        assert fp.regions(grid).sizes.tolist() == [4, 4]


CALLS = [
    lambda grid: fp.flood(grid, (0, 0)),
    lambda grid: fp.region_size(grid, (0, 0)),
    lambda grid: fp.label(grid, "0"),
    lambda grid: fp.regions(grid, None),
]


@pytest.mark.parametrize("function", [fp.label, fp.regions])
@pytest.mark.parametrize(
    "grid", [["101"], [["1", "0", "1"]], np.array([["1", "0", "1"]], "S"), [["01", "11"]]]
)
def test_the_digit_0_needs_a_choice(function, grid):
    with pytest.raises(fp.InputError, match=r"background='0'.*background=None"):
        function(grid)


def test_the_choices_for_the_digit_0():
    assert (fp.label(["101"], "0")[1], fp.label(["101"], None)[1], fp.label(["121"])[1]) == (2, 3, 3)


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    "rows",
    [
        *(
            [gap.join("110"), gap.join("010")]
            for gap in (" ", "  ", ",", ", ", "\t", ";", "|", " | ", "\xa0")
        ),
        ["1 1\n", "1 1\n"],
        [" 1 0 ", " 0 1 "],
        ["10 2", "2 10"],
        ["10 10", "2 2"],
        ["1,,1", "1,1,"],
        ["1.0 0.0", "0.0 1.0"],
        ["[1, 0]", "[0, 1]"],
        ["|1|0|", "|0|1|"],
        ['"a","b"', '"b","b"'],
        ["TRUE,FALSE", "FALSE,TRUE"],
        ["# . #", "# # ."],
        ["a a b"],
        ["sea,sun", "sun,land"],
        ["1-1-0", "0-1-0"],
        [["1 0", "0 1"], ["1 1", "0 0"]],
        np.array(["1 0", "0 1"]),
    ],
    ids=repr,
)
def test_separators_are_never_taken_for_cells(call, rows):
    with pytest.raises(fp.InputError, match=r"row\.split\(.*list\(row\)"):
        call(rows)


def test_the_choices_for_separators():
    rows = ["1 1 0", "0 1 0", "0 0 1"]
    assert fp.label([row.split() for row in rows], "0")[1] == 2
    assert fp.label([list(row) for row in rows], "0")[1] == 5
    assert fp.label(rows, " ")[1] == 6


@pytest.mark.parametrize(
    ("rows", "size"),
    [
        (["# #", "# #"], 2),
        (["a b ", " a b"], 1),
        (["aa bb", "aa bb"], 4),
        (["# #", "###"], 5),
        (["..,..", "..,.."], 4),
        (["|a |", "| b|"], 2),
    ],
)
def test_drawings_with_spaces(rows, size):
    assert fp.region_size(rows, (0, 0)) == fp.flood(rows, (0, 0)).sum() == size


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    "grid", [[["10", "11"], ["12", "10"]], [["1.0", "0.0"]], [["-1", "-1"]], [["True", "True"]]]
)
def test_numbers_in_strings_are_never_taken_for_a_volume(call, grid):
    with pytest.raises(fp.InputError, match="one number in a flat grid, or a row"):
        call(grid)


@pytest.mark.parametrize("call", [*CALLS, fp.BitGrid])
@pytest.mark.parametrize("grid", [[b"101", b"010"], [b"1 0\n", b"0 1\n"]])
def test_digits_in_bytes_are_never_taken_for_their_codes(call, grid):
    with pytest.raises(fp.InputError, match=r"row\.decode"):
        call(grid)


@pytest.mark.parametrize(
    "grid", [["10"], [["1", "0"]], np.array([["1", "0"]]), np.array([["1", "0"]], object)]
)
def test_a_bitgrid_takes_no_text(grid):
    with pytest.raises(fp.InputError, match="number"):
        fp.BitGrid(grid)


@pytest.mark.parametrize(
    ("grid", "background", "message"),
    [
        (["ab", "a"], 0, "ragged: row 1 has 1 cells"),
        ([["a", "b"], ["a", 1]], 0, r"cell \(1, 1\) must be one character"),
        ([["a", "b"], ["ab", ""]], 0, r"cell \(1, 0\) must be one character"),
        ([["12", "1"], ["1", "1"]], 0, "single characters, or rows of one length"),
        (["ab"], "ab", "one character"),
        (["ab"], 7, "one character"),
        ([[1]], "a", "background"),
    ],
)
def test_mistakes(grid, background, message):
    with pytest.raises(fp.InputError, match=message):
        fp.label(grid, background)
