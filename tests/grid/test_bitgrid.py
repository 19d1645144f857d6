import base64
import operator
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastpoly as fp
from tests.grid import patterns
from tests.grid.strategies import CONNECTIVITIES, arrays, cells_of
from tests.reference import grids as reference


@given(grid=arrays(), connectivity=CONNECTIVITIES, data=st.data())
def test_flood_matches_the_reference(cpu_path, grid, connectivity, data):
    start, mask = data.draw(cells_of(grid)), (grid != 0).tolist()
    expected = reference.region(mask, start, connectivity) if grid[start] else set()
    region = fp.BitGrid(grid).flood(start, connectivity)
    assert list(region) == sorted(expected)
    assert (len(region), region.shape, start in region) == (len(expected), grid.shape, bool(expected))


@settings(max_examples=50)
@given(grid=arrays(), connectivity=CONNECTIVITIES)
def test_components_match_the_reference(cpu_path, grid, connectivity):
    expected = [
        sorted(cells) for value, cells in reference.regions((grid != 0).tolist(), connectivity) if value
    ]
    whole = fp.BitGrid(grid)
    parts = whole.components(connectivity)
    assert [list(part) for part in parts] == expected
    for part, cells in zip(parts[:3], expected, strict=False):
        flooded = whole.flood(cells[-1], connectivity)
        assert (part, hash(part), len(part)) == (flooded, hash(flooded), len(cells))
        assert part.flood(cells[0], connectivity) == part


@given(grid=arrays())
def test_operators_match_numpy(grid):
    a, b = grid != 0, grid[::-1, ::-1] != 0
    for combine in operator.and_, operator.or_, operator.xor:
        assert np.array_equal(np.asarray(combine(fp.BitGrid(a), fp.BitGrid(b))), combine(a, b))
    assert ~fp.BitGrid(a) == fp.BitGrid((~a).tolist())
    assert len(~fp.BitGrid(a)) == np.count_nonzero(~a)


def test_a_large_spiral_is_one_region():
    grid = fp.BitGrid(patterns.spiral(301))
    assert grid.components() == [grid.flood((0, 0))] == [grid]


def test_it_is_a_value():
    mask = np.eye(3, dtype=bool)
    grid = fp.BitGrid(mask)
    mask[:] = np.asarray(grid)[:] = False
    assert list(grid) == [(0, 0), (1, 1), (2, 2)]
    assert pickle.loads(pickle.dumps([grid, *grid.components()])) == [fp.BitGrid(grid), *grid.components()]
    assert fp.BitGrid([[1, 0]]) != fp.BitGrid([[1], [0]])
    assert (0, 4) not in grid
    assert repr(grid) == "<BitGrid 3x3, 3 set>"
    assert fp.label(grid)[1] == 3


def test_memory_is_a_bit_a_cell_even_for_many_components():
    assert len(pickle.dumps(fp.BitGrid(np.ones((8000, 3), bool)))) < 3000 + 400
    assert len(pickle.dumps(fp.BitGrid(patterns.checkerboard(100)).components())) < 5000 * 60


def test_an_empty_grid():
    grid = fp.BitGrid([[], []])
    assert (grid.components(), len(~grid), np.asarray(grid).shape) == ([], 0, (2, 0))


def test_mistakes():
    with pytest.raises(fp.InputError, match="1x2 and 2x1"):
        fp.BitGrid([[1, 0]]) & fp.BitGrid([[1], [0]])
    with pytest.raises(fp.InputError, match="outside the 1x2 grid"):
        fp.BitGrid([[1, 0]]).flood((1, 0))
    with pytest.raises(TypeError):
        fp.BitGrid([[1]]) | 1


PICKLED_BY_0_1 = """
gASVAQEAAAAAAABdlCiMFWZhc3Rwb2x5LmdyaWQuYml0Z3JpZJSMB0JpdEdyaWSUk5QpgZROfZQojAVfYml0c5SMFm51bXB5Ll9j
b3JlLm11bHRpYXJyYXmUjAxfcmVjb25zdHJ1Y3SUk5SMBW51bXB5lIwHbmRhcnJheZSTlEsAhZRDAWKUh5RSlChLAUsBhZRoCowF
ZHR5cGWUk5SMAnU4lImIh5RSlChLA4wBPJROTk5K/////0r/////SwB0lGKJQwgFAAAAAAAAAJR0lGKMBl9zaGFwZZRLAUsDhpR1
hpRiaAMpgZROfZQoaAZDEAAAAAAAAAAABAAAAAAAAACUaBtoHHWGlGJlLg==
"""


def test_an_old_pickle_loads():
    whole, part = pickle.loads(base64.b64decode(PICKLED_BY_0_1))
    assert (whole, part) == (fp.BitGrid([[1, 0, 1]]), fp.BitGrid([[0, 0, 1]]))


def test_a_pickle_holds_only_plain_data():
    grid = fp.BitGrid([[1, 0, 1]])
    assert grid.__getstate__() == (1, 3, False, b"\5" + bytes(7))
    assert grid.components()[1].__getstate__() == (1, 3, True, bytes(8) + b"\4" + bytes(7))
    assert b"numpy" not in pickle.dumps(grid)
    assert pickle.loads(pickle.dumps(fp.BitGrid([]))).shape == (0, 0)
