"""The perimeters, contacts and selections of `Regions`."""

import pickle

import numpy as np
import pytest

import fastpoly as fp
from tests.grid.test_volumes import random_case
from tests.reference import grids as reference

FIELDS = "labels", "values", "sizes", "boxes", "centroids", "perimeters"


@pytest.mark.parametrize("seed", range(80))
def test_tables_match_the_reference(seed):
    grid, connectivity, wrap = random_case(seed)
    if seed % 4 == 0:
        grid = grid[..., np.arange(grid.shape[-1]) // 40]
    background = None if seed % 3 == 0 else 0
    table = pickle.loads(pickle.dumps(fp.regions(grid, background, connectivity, wrap=wrap)))
    assert table.perimeters.tolist() == reference.perimeters(table.labels, wrap)
    assert table.touching().tolist() == reference.touching(table.labels, connectivity, wrap)

    keep = np.random.default_rng(seed).random(table.count) < 0.6
    chosen = table.select(keep)
    others_erased = np.where(np.isin(table.labels, np.flatnonzero(keep) + 1), grid.astype(int), -1)
    expected = fp.regions(others_erased, -1, connectivity, wrap=wrap)
    assert chosen.count == keep.sum()
    for field in FIELDS:
        assert np.array_equal(getattr(chosen, field), getattr(expected, field)), field
    assert np.array_equal(chosen.touching(), expected.touching())


@pytest.mark.parametrize("shape", [(700, 800), (1, 600_000), (300_000, 2), (70, 80, 90)])
def test_grids_of_several_batches(shape):
    table = fp.regions(np.random.default_rng(1).integers(0, 3, shape))
    padded, pairs = np.pad(table.labels, 1), []
    sides = np.zeros(table.count + 1, int)
    for axis in range(padded.ndim):
        beside = np.roll(padded, 1, axis)
        a, b = padded[padded != beside].astype(np.int64), beside[padded != beside]
        sides += np.bincount(np.concatenate([a, b]), minlength=len(sides))
        pairs.append((np.minimum(a, b) << 32 | np.maximum(a, b))[a * b > 0])
    assert np.array_equal(table.perimeters, sides[1:])
    assert np.array_equal(table.touching() @ [1 << 32, 1], np.unique(np.concatenate(pairs)))


@pytest.mark.parametrize("grid", [[], np.zeros((2, 0, 3)), [[0, 0]]])
def test_no_regions(grid):
    table = fp.regions(grid).select([])
    assert (table.count, table.perimeters.shape, table.touching().shape) == (0, (0,), (0, 2))


@pytest.mark.parametrize(
    ("keep", "message"),
    [
        ([1, 2], "labels, from 1, or indices"),
        *((bad, "each of the 2 regions") for bad in ([True], True, None, [0.5, 1], [[True], []], [])),
    ],
)
def test_bad_selections(keep, message):
    with pytest.raises(fp.InputError, match=message):
        fp.regions([[1, 2]]).select(keep)


def test_a_pickle_without_connectivity_and_wrap():
    table = fp.regions([[1, 1, 2]])
    del vars(table)["connectivity"], vars(table)["wrap"]  # as version 0.1 stored it
    table = pickle.loads(pickle.dumps(table))
    assert (table.perimeters.tolist(), table.touching().tolist()) == ([6, 4], [[1, 2]])
    assert table.select([False, True]).labels.tolist() == [[0, 0, 1]]
