import math
import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import fastpoly as fp
from tests.grid.test_volumes import LAYOUTS, random_case
from tests.reference import grids as reference

DTYPES = ["?", "i1", "u1", "i2", ">u2", "i4", "u4", "i8", ">i8", "u8", "f2", "f4", ">f4", "f8", "g"]


def awkward_values(dtype):
    """Those at which a subtraction overflows or rounds."""
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind != "f":
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        return np.array([low, low + 1, 0, 1, 2, high // 2, high // 2 + 1, high - 1, high], dtype)
    info = np.finfo(dtype)
    plain = np.array([0, 0.1, 0.2, 0.3, 1, 2048, info.smallest_subnormal, info.max], dtype)
    values = np.concatenate([plain, np.nextafter(plain, dtype.type(0)), [np.inf, np.nan]]).astype(dtype)
    return np.concatenate([values, -values])


def exact(value):
    return Fraction(*value.item().as_integer_ratio()) if np.isfinite(value) else None


@pytest.mark.parametrize("dtype", list(map(np.dtype, DTYPES)), ids=str)
def test_tolerance_matches_exact_arithmetic(cpu_path, dtype):
    pool = awkward_values(dtype)
    numbers = [exact(value) for value in pool]
    finite = [index for index, number in enumerate(numbers) if number is not None]
    for seed in range(12):
        draw = random.Random(f"{dtype} {cpu_path} {seed}")
        shaped, connectivity, wrap = random_case(draw.randrange(1 << 30))
        used = [draw.choice(finite), draw.choice(finite), *draw.choices(range(len(pool)), k=3)]
        indices = np.random.default_rng(seed).choice(used, shaped.shape)
        start = tuple(draw.randrange(side) for side in shaped.shape)
        indices[start] = used[0]
        gap = abs(numbers[used[0]] - numbers[used[1]])
        tolerance = draw.choice([gap, gap, gap * Fraction(10**30 - 1, 10**30), 0, 0.1, 1, 1e300, math.inf])
        close = np.array([n is not None and abs(n - numbers[used[0]]) <= tolerance for n in numbers])
        parts = reference.regions_of_array(close[indices], connectivity, wrap)
        expected = sorted(map(list, next(cells for _, cells in parts if start in cells)))
        grid = draw.choice(LAYOUTS[:3] + LAYOUTS[5:])(pool[indices].astype(dtype))
        for form in grid, grid.tolist():
            region = fp.flood(form, start, connectivity, tolerance=tolerance, wrap=wrap)
            assert np.argwhere(region).tolist() == expected, seed
        assert fp.region_size(grid, start, connectivity, tolerance=tolerance, wrap=wrap) == len(expected)


@pytest.mark.parametrize(
    ("row", "tolerance", "size"),
    [
        ([0, 1, 2, 3], 1, 2),  # from the start's value, not from the neighbour's
        (np.array([3, 0, 255], "u1"), 5, 2),
        (np.array([127, -128], "i1"), 254.9, 1),
        (np.array([2**63, 2**63 + 1, 2**63 + 2], "u8"), np.float32(1.5), 2),
        (np.array([0.0, -0.0, 5e-324]), 0, 2),
        (np.array([0.5, 0.5, 0.25]), np.int8(0), 2),
        (np.array([1, 2, 255, 0], "u1").view(bool), 0.5, 3),
        ([10**400, 10**400 + 1, sys.float_info.max], 1, 2),
        ([-(10**400), -sys.float_info.max], 1, 1),
        ([2**53 + 1, 2.0**53], 0.5, 1),
        ([Decimal("0.3"), Fraction(2, 5), True], Decimal("0.1"), 2),
    ],
)
def test_edge_cases(row, tolerance, size):
    grid = row[None] if isinstance(row, np.ndarray) else [row]
    assert fp.region_size(grid, (0, 0), tolerance=tolerance) == size


def test_a_large_image_on_threads():
    image = np.random.default_rng(1).random((1200, 1200), np.float32)
    image[600, 600] = 0.5
    expected = fp.flood(abs(image.astype(float) - 0.5) <= 0.33, (600, 600))
    assert expected.sum() > 500_000
    assert np.array_equal(fp.flood(image, (600, 600), tolerance=0.33, workers=3), expected)


@pytest.mark.parametrize(
    ("grid", "tolerance", "message"),
    [
        *(([[1]], bad, "tolerance must be a number") for bad in (-1, math.nan, "1", 1j, (1, 2))),
        (np.array([[np.nan]]), 1, "finite number"),
        ([[math.inf]], 1, "finite number"),
        ([[1, None]], 1, r"cell \(0, 1\)"),
        ([[1, "1"]], 1, r"cell \(0, 1\)"),
        (["12"], 1, "text"),
        (np.array([[1j]]), 1, "complex"),
        (np.zeros(3), 1, "2-D or 3-D"),
        ([], 1, "outside"),
    ],
)
def test_mistakes(grid, tolerance, message):
    with pytest.raises(fp.InputError, match=message):
        fp.flood(grid, (0, 0), tolerance=tolerance)


def test_lists_do_not_load_numpy():
    program = "import sys, fastpoly as fp; print(fp.region_size([[.1, .2]], (0, 0), tolerance=1),"
    program += "'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "2 False\n"
