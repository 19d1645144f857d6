import signal
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastpoly as fp
from tests.grid import patterns
from tests.grid.strategies import CONNECTIVITIES, arrays, cells_of
from tests.reference import grids as reference

PATTERNS = [
    patterns.noise,
    patterns.blobs,
    patterns.serpentine,
    patterns.upright_serpentine,
    patterns.spiral,
    patterns.checkerboard,
]


def marked(mask):
    return set(map(tuple, np.argwhere(mask).tolist()))


@settings(max_examples=200)
@given(grid=arrays(), connectivity=CONNECTIVITIES, data=st.data())
def test_flood_matches_the_reference(cpu_path, grid, connectivity, data):
    start, before = data.draw(cells_of(grid)), grid.copy()
    expected = reference.region(grid.tolist(), start, connectivity)
    region = fp.flood(grid, start, connectivity)
    assert (region.dtype, region.shape) == (bool, grid.shape)
    assert marked(region) == expected
    assert fp.region_size(grid, start, connectivity) == len(expected)
    assert marked(fp.flood(grid.tolist(), start, connectivity)) == expected
    assert np.array_equal(grid, before)


@settings(max_examples=200)
@given(grid=arrays(), background=st.sampled_from([0, 0, 1, 2, -1, 300, None]), connectivity=CONNECTIVITIES)
def test_label_matches_the_reference(cpu_path, grid, background, connectivity):
    expected = reference.label(grid.tolist(), background, connectivity)
    for form in grid, grid.tolist():
        labels, count = fp.label(form, background, connectivity)
        assert labels.dtype == np.int32
        assert (labels.tolist(), count) == expected


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_large_patterns_match_scipy(cpu_path, pattern, connectivity):
    ndimage = pytest.importorskip("scipy.ndimage")
    mask = pattern(331)
    expected, count = ndimage.label(mask, np.ones((3, 3)) if connectivity == 8 else None)
    for grid in mask, mask.astype(np.int16):
        labels, found = fp.label(grid, connectivity=connectivity)
        assert found == count
        assert np.array_equal(labels, expected)
    largest = expected == np.bincount(expected[mask]).argmax()
    cells = np.argwhere(largest)
    for start in cells[:: len(cells) // 5 + 1]:
        assert np.array_equal(fp.flood(mask, start, connectivity), largest)


@pytest.mark.parametrize("shape", [(1500, 1500), (1, 2_200_000), (70_000, 2), (2, 70_000)])
def test_grids_of_several_slices(shape):
    ndimage = pytest.importorskip("scipy.ndimage")
    mask = np.random.default_rng(2).random(shape) < 0.62
    expected, _ = ndimage.label(mask)
    assert np.array_equal(fp.label(mask)[0], expected)
    largest = expected == np.bincount(expected[mask]).argmax()
    assert np.array_equal(fp.flood(mask, divmod(largest.argmax(), shape[1])), largest)


def test_a_corridor_longer_than_one_slide():
    mask = np.zeros((150_000, 3), bool)
    mask[:, 1] = True
    assert np.array_equal(fp.flood(mask, (70_000, 1)), mask)


def test_any_byte_but_zero_is_true(cpu_path):
    mask = np.array([[1, 2, 0, 255] * 20], np.uint8).view(bool)
    assert fp.region_size(mask, (0, 3)) == 3
    assert fp.label(mask)[1] == 21
    assert fp.label(mask, background=None)[1] == 41


@pytest.mark.parametrize(
    "grid",
    [
        ((7, 7, 0), (0, 7, 5)),
        [[7.0, 7, -0.0], [False, np.int8(7), 5]],
        [np.array([7, 7, 0]), b"\0\7\5"],
        [[10**30, 10**30, 0], [0, 10**30, 10**30 + 1]],
        [[2**64, 2**64, 0], [0, 2**64, 2**62]],
        np.array([[1e300, 1e300, -0.0], [0.0, 1e300, 2e300]]),
        np.array([[7, 7, 0], [0, 7, 5]], object),
        np.array([[7, 7, 0], [0, 7, 5]], np.longdouble),
        np.array([[7, 7, 0], [0, 7, 5]], np.float16),
        np.ma.array([[7, 7, 0], [0, 7, 5]]),
        memoryview(b"\7\7\0\0\7\5").cast("B", (2, 3)),
    ],
)
def test_forms_of_a_grid(grid):
    assert fp.label(grid)[0].tolist() == [[1, 1, 0], [0, 1, 2]]
    assert fp.region_size(grid, [0, np.int64(1)]) == 3


@pytest.mark.parametrize(
    ("grid", "background", "labels"),
    [
        ([[10**30, 5]], 10**30, [0, 1]),
        ([[10**30, 5]], 2**62, [1, 2]),
        ([[2**62, 5]], 2**62, [0, 1]),
        ([[0, 5]], 2**64, [1, 2]),
        (np.array([[255, 5]], np.uint8), -1, [1, 2]),
        (np.array([[2**24, 5]], np.float32), 2**24 + 1, [1, 2]),
        (np.array([[2**24, 5]], np.float32), 10**400, [1, 2]),
        (np.array([[True, False]]), 10**30, [1, 2]),
    ],
)
def test_the_background_is_compared_exactly(grid, background, labels):
    assert fp.label(grid, background=background)[0].tolist() == [labels]


@pytest.mark.parametrize(("grid", "shape"), [([], (0, 0)), ([[], []], (2, 0)), (np.zeros((0, 5)), (0, 5))])
def test_an_empty_grid_has_no_regions(grid, shape):
    labels, count = fp.label(grid)
    assert (labels.shape, count) == (shape, 0)
    with pytest.raises(fp.InputError, match="outside"):
        fp.flood(grid, (0, 0))


@pytest.mark.parametrize("function", [fp.label, fp.BitGrid, lambda grid: fp.flood(grid, (0, 0))])
@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([[1, 2], [3]], "ragged: row 1 has 1 cells"),
        ([1, 2], "2-D"),
        ([[1, 2], "12"], "row 1"),
        ("#.\n.#", "splitlines"),
        (None, "2-D"),
        (np.zeros(3), "2-D"),
        (np.zeros((2, 2, 2, 2)), "2-D"),
        ([[[[1]]]], r"cell \(0, 0"),
        ([[1, 1.5]], r"cell \(0, 1\) must be a whole number"),
        ([[1, None]], r"cell \(0, 1\)"),
        ([[1, "1"]], r"cell \(0, 1\)"),
        (np.array([[1, 1], [np.nan, 1]]), r"cell \(1, 0\).*nan"),
        (np.array([[1, np.inf]]), r"cell \(0, 1\)"),
        (np.array([[0.5]], np.float32), r"0\.5"),
        (np.array([[1j]]), "complex"),
        (np.ma.array([[1, 1]], mask=[[0, 1]]), "masked"),
    ],
)
def test_bad_grids(function, grid, message):
    with pytest.raises(fp.InputError, match=message):
        function(grid)


@pytest.mark.parametrize("start", [(2, 0), (0, 3), (-1, 0), (0, 10**30), (0.5, 0), (0,), 0, "00", {0, 1}])
def test_bad_starts(start):
    with pytest.raises(fp.InputError, match="start"):
        fp.region_size(np.ones((2, 3), bool), start)


@pytest.mark.parametrize("connectivity", [1, 2, 6, "4", None])
def test_bad_connectivity(connectivity):
    with pytest.raises(fp.InputError, match="connectivity"):
        fp.flood([[1]], (0, 0), connectivity)
    with pytest.raises(fp.InputError, match="connectivity"):
        fp.label([], connectivity=connectivity)


@pytest.mark.parametrize(
    "grid", [np.broadcast_to(True, (10**6, 10**6)), [[0] * 10**5] * 10**5, [range(10**30)]], ids=type
)
def test_huge_grids_are_refused(grid):
    with pytest.raises(fp.LimitError, match="cells in a grid"):
        fp.label(grid)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs timers")
def test_a_signal_is_handled_in_the_middle_of_a_fill():
    calls = []
    before = signal.signal(signal.SIGVTALRM, lambda _, frame: calls.append(frame.f_code.co_name))
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
    try:
        fp.region_size(np.broadcast_to(True, (12_000, 12_000)), (0, 0))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert calls.count("region_size") + calls.count("_fill") + calls.count("check") > 2


def test_lists_do_not_load_numpy():
    program = (
        "import sys, fastpoly; from fastpoly import fillomino;"
        "print(fastpoly.region_size([[2, 2]], (0, 0)), fillomino.is_valid([[2, 2]]), 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "2 True False\n"


@pytest.mark.parametrize("function", [fp.label, fp.regions])
@pytest.mark.parametrize(
    ("grid", "number"),
    [
        (np.eye(3, dtype=bool), 8),
        (np.eye(3, dtype=bool), 2),
        (np.eye(3, dtype="u1") * 255, 4),
        (np.eye(3), 8),
        (np.eye(3), np.int64(8)),
        ([[True, False]], 8),
        ([[8, 0], [3, 8]], 8),
        (np.ones((2, 2, 2), int), 26),
        (["#.", ".#"], 8),
    ],
)
def test_a_connectivity_in_the_place_of_the_background_is_refused(function, grid, number):
    with pytest.raises(fp.InputError, match=f"as connectivity=.* or background='?{number}"):
        function(grid, number)


@pytest.mark.filterwarnings("error")
def test_a_background_that_can_be_nothing_else():
    grid = np.array([[8, 1, 0, 6]])
    for labels, _ in fp.label(grid, background=8), fp.label(grid, 8, 4), fp.label(grid, 8, connectivity=8):
        assert labels.tolist() == [[0, 1, 2, 3]]
    assert fp.label(grid, 6)[0].tolist() == [[1, 2, 3, 0]]
    assert fp.label(np.eye(3, dtype=bool), 1)[1] == 2
    assert fp.label(grid=np.eye(3, dtype=bool), background=8)[1] == 5


@pytest.mark.parametrize(
    ("args", "named"),
    [((0,), {"background": 0}), ((0, 4), {"connectivity": 4}), ((0, 4, ()), {}), ((), {"x": 1})],
)
def test_the_shortcut_takes_no_call_that_python_would_refuse(args, named):
    with pytest.raises(TypeError):
        fp.label(np.eye(2, dtype=bool), *args, **named)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_small_regions_in_large_lists(connectivity):
    grid = np.random.default_rng(3).integers(0, 3, (70, 80))
    grid[:20] = 1  # too large a region to be walked
    for form in grid.tolist(), tuple(map(tuple, grid.tolist())), ["".join(map(str, row)) for row in grid]:
        for start in [(0, 0), (69, 0), (69, 79), *((row, row) for row in range(20, 70))]:
            assert fp.region_size(form, start, connectivity) == len(
                reference.region(form, start, connectivity)
            )


def test_a_walk_in_lists_names_the_mistakes_that_it_can_see():
    grid = [[row + col for col in range(100)] for row in range(100)]
    grid[5][6] = 1.5
    with pytest.raises(fp.InputError, match=r"cell \(5, 6\)"):
        fp.region_size(grid, (5, 5))
    with pytest.raises(fp.InputError, match="ragged: row 100"):
        fp.region_size([*grid, [1]], (0, 0))
    with pytest.raises(fp.InputError, match=r"cell \(0, 3\)"):
        fp.region_size([[1, 2, 3, None]], (0, 0))
