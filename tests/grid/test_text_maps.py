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


def test_the_digit_0_is_text():
    with pytest.warns(UserWarning, match="background='0'"):
        assert fp.label(["101"])[1] == 3
    assert fp.label(["101"], "0")[1] == 2


@pytest.mark.parametrize(
    ("grid", "background", "message"),
    [
        (["ab", "a"], 0, "ragged: row 1 has 1 cells"),
        ([["a", "b"], ["a", 1]], 0, r"cell \(1, 1\) must be one character"),
        ([["a", "b"], ["ab", ""]], 0, r"cell \(1, 0\) must be one character"),
        ([["12", "1"], ["1", "1"]], 0, "single characters, or rows of one length"),
        (["ab"], "ab", "one character"),
        (["ab"], 8, "one character"),
        ([[1]], "a", "background"),
    ],
)
def test_mistakes(grid, background, message):
    with pytest.raises(fp.InputError, match=message):
        fp.label(grid, background)
