"""Volumes, wrapped axes, the table of regions, and threads."""

import pickle
import random

import numpy as np
import pytest

import fastpoly as fp
from tests.grid import patterns
from tests.reference import grids as reference

LAYOUTS = [
    np.asarray,
    np.asarray,
    np.asfortranarray,
    np.flip,
    lambda array: np.flip(array, 0),
    lambda array: array.swapaxes(0, 1).copy().swapaxes(0, 1),
    lambda array: array.repeat(2, -1)[..., ::2],
]


def random_case(seed):
    """A small grid with rows around a word long, a connectivity, and the wrapped axes."""
    draw, noise = random.Random(seed), np.random.default_rng(seed)
    axes = draw.choice([2, 3, 3])
    shape = [
        *(draw.randint(1, 4) for _ in range(axes - 1)),
        draw.choice([1, 2, 3, 6, 20, 63, 64, 65, 128, 130]),
    ]
    if draw.random() < 0.15:
        draw.shuffle(shape)
    grid = (noise.random(shape) < draw.choice([0.08, 0.15, 0.3, 0.5, 0.9])) * noise.integers(1, 3, shape)
    grid = grid[..., np.arange(shape[-1]) // draw.choice([1, 1, 1, 2, 5])]
    grid = draw.choice(LAYOUTS)(np.ascontiguousarray(grid, draw.choice(["?", "?", "u1", "i2", "f4", ">i8"])))
    wrap = [axis for axis in range(axes) if draw.random() < 0.35]
    return grid, draw.choice([4, 8] if axes == 2 else [6, 18, 26]), tuple(wrap)


def check_against_the_reference(seed):
    grid, connectivity, wrap = random_case(seed)
    parts = list(reference.regions_of_array(grid, connectivity, wrap))
    form = grid.tolist() if seed % 5 == 0 else grid
    for background in 0, 1, None:
        kept = [(value, np.array(cells)) for value, cells in parts if value != background]
        expected = np.zeros(grid.shape, int)
        for number, (_, cells) in enumerate(kept, 1):
            expected[tuple(cells.T)] = number
        labels, count = fp.label(form, background, connectivity, wrap=wrap)
        assert (labels.tolist(), count) == (expected.tolist(), len(kept)), seed
        if background == (0, None)[seed % 2]:
            table = fp.regions(form, background, connectivity, wrap=wrap)
            assert (table.labels.tolist(), table.count) == (expected.tolist(), len(kept))
            assert table.values.tolist() == [value for value, _ in kept]
            assert table.sizes.tolist() == [len(cells) for _, cells in kept]
            assert table.boxes.tolist() == [[*cells.min(0), *cells.max(0) + 1] for _, cells in kept]
            assert table.centroids.tolist() == [cells.mean(0).tolist() for _, cells in kept]
    for _, cells in sorted(parts, key=lambda part: len(part[1]))[-4:]:
        start = cells[seed % len(cells)]
        region = fp.flood(form, start, connectivity, wrap=wrap)
        assert np.argwhere(region).tolist() == sorted(map(list, cells)), seed
        assert fp.region_size(form, start, connectivity, wrap=wrap) == len(cells)


def test_small_grids_match_the_reference(cpu_path):
    for seed in range(150):
        check_against_the_reference(seed + 1000 * len(cpu_path))


@pytest.mark.slow
def test_many_small_grids_match_the_reference(cpu_path):
    for seed in range(3000):
        check_against_the_reference(seed)


@pytest.mark.parametrize(("connectivity", "rank", "density"), [(6, 1, 0.32), (18, 2, 0.14), (26, 3, 0.1)])
def test_volumes_match_scipy_on_any_number_of_threads(cpu_path, connectivity, rank, density):
    ndimage = pytest.importorskip("scipy.ndimage")
    for mask in (
        patterns.noise(85, density, axes=3),
        patterns.noise(85, 0.5, axes=3),
        patterns.smooth_volume(70) > 0.8,
    ):
        expected, count = ndimage.label(mask, ndimage.generate_binary_structure(3, rank))
        for grid, workers in (mask, 1), (mask, 3), (mask.astype(np.int16), 1), (mask.astype(np.int16), 2):
            labels, found = fp.label(grid, connectivity=connectivity, workers=workers)
            assert found == count
            assert np.array_equal(labels, expected)
        largest = expected == np.bincount(expected[mask]).argmax()
        assert np.array_equal(fp.flood(mask, np.argwhere(largest)[0], connectivity, workers=2), largest)


@pytest.mark.parametrize(
    ("shape", "connectivity"),
    [((900, 900), 4), ((900, 900), 8), ((2, 900_000), 8), ((3, 90, 3000), 18), ((400, 40, 9), 26)],
)
@pytest.mark.parametrize("wrap", [False, True])
def test_threads_change_nothing(shape, connectivity, wrap):
    grid = np.random.default_rng(4).integers(0, {4: 2, 8: 3, 18: 7, 26: 9}[connectivity], shape, np.uint8)
    alone, shared = (fp.regions(grid, 0, connectivity, wrap=wrap, workers=workers) for workers in (1, 5))
    assert np.array_equal(alone.labels, shared.labels)
    largest = alone.labels == alone.sizes.argmax() + 1
    assert np.array_equal(
        fp.flood(grid, np.argwhere(largest)[0], connectivity, wrap=wrap, workers=5), largest
    )


def test_a_large_flood_on_threads():
    mask = patterns.serpentine(2000)
    assert np.array_equal(fp.flood(mask, (1000, 5), workers=3), mask)
    assert fp.region_size(mask, (0, 0), workers=-1) == mask.sum()


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(
    "function", [fp.label, fp.regions, lambda grid, **options: fp.flood(grid, (0, 0), **options)]
)
def test_timeout_and_progress(function, workers):
    grid, seen = np.ones((2000, 2000), bool), []
    with pytest.raises(fp.SearchTimeout):
        function(grid, timeout=0, workers=workers)
    function(grid, progress=lambda progress: seen.append(progress.fraction), workers=workers)
    assert seen == sorted(seen)
    assert 0 < seen[len(seen) // 2] < seen[-1] == 1


@pytest.mark.parametrize(
    ("wrap", "size"),
    [((), 1), (None, 1), (False, 1), (0, 2), ([0], 2), (-1, 3), (np.array([1]), 3), (True, 6)],
)
def test_forms_of_wrap(wrap, size):
    assert fp.region_size([[1, 0, 1, 1], [0, 0, 0, 0], [1, 0, 1, 1]], (0, 0), wrap=wrap) == size


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wrap": (3,)}, "axes from 0 to 2"),
        ({"wrap": (True, False)}, "axes from 0 to 2"),
        ({"wrap": "rows"}, "an axis in wrap"),
        ({"connectivity": 8}, "18 or 26"),
        ({"workers": 0}, "workers"),
        ({"start": (0, 0)}, "layer, row, col"),
        ({"start": (2, 0, 0)}, "outside the 2x1x1 grid"),
        ({"grid": [[[1]], [[1], [1]]]}, "ragged: layer 1"),
        ({"grid": [[[1]], [[1, 1]]]}, "ragged: row 0 of layer 1"),
        ({"grid": [[[1]], [[0.5]]]}, r"cell \(1, 0, 0\)"),
        ({"grid": np.array([[[1]], [[0.5]]])}, r"cell \(1, 0, 0\)"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(fp.InputError, match=message):
        fp.flood(**{"grid": [[[1]], [[1]]], "start": (0, 0, 0)} | options)


@pytest.mark.parametrize("grid", [[], [""], np.zeros((2, 0, 3)), np.zeros((2, 2), int), [[[]]]])
def test_a_table_of_no_regions(grid):
    table = fp.regions(grid)
    axes = table.labels.ndim
    assert (table.count, len(table.values), table.boxes.shape, table.centroids.shape) == (
        0,
        0,
        (0, 2 * axes),
        (0, axes),
    )


def test_a_table_keeps_huge_values_and_can_be_pickled():
    table = pickle.loads(pickle.dumps(fp.regions([[10**30, 10**30, -1]])))
    assert (table.values.tolist(), table.sizes.tolist()) == ([10**30, -1], [2, 1])
    assert repr(table) == "<Regions: 2 in a 1x3 grid>"
