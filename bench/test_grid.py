"""Flood fill and labelling, from a boolean array to an array, beside OpenCV and cc3d."""

import subprocess
import sys
from functools import cache

import numpy as np
import pytest

import fastpoly as fp
from tests.grid import patterns

PATTERNS = ["noise", "blobs", "serpentine", "upright_serpentine"]
every_case = pytest.mark.parametrize(
    ("pattern", "size"), [(pattern, size) for size in (1024, 4096) for pattern in PATTERNS]
)


@cache
def case(pattern, size):
    """A mask, its number of regions, and the first cell and the size of its largest region."""
    mask = getattr(patterns, pattern)(size)
    labels, count = fp.label(mask)
    largest = labels == np.bincount(labels[mask]).argmax()
    return mask, count, divmod(int(largest.argmax()), size), np.count_nonzero(largest)


def opencv():
    cv2 = pytest.importorskip("cv2")
    cv2.setNumThreads(1)
    return cv2


@every_case
def test_flood(measure, pattern, size):
    mask, _, start, area = case(pattern, size)
    name = f"flood {pattern} {size}"
    region = measure(name, lambda: fp.flood(mask, start), rounds=7, faster=0.9, mean=("flood", 3))
    assert np.count_nonzero(region) == area


@every_case
def test_flood_opencv(measure, pattern, size):
    cv2 = opencv()
    mask, _, (row, col), area = case(pattern, size)

    def flood():
        return cv2.floodFill(mask.view(np.uint8).copy(), None, (col, row), 2)[0]

    assert measure(f"flood {pattern} {size}", flood, by="OpenCV", rounds=7) == area


@every_case
def test_label(measure, pattern, size):
    mask, *_ = case(pattern, size)
    measure(f"label {pattern} {size}", lambda: fp.label(mask), rounds=7, faster=0.7, mean=("label", 1.5))


@every_case
def test_label_opencv(measure, pattern, size):
    cv2 = opencv()
    mask, count, *_ = case(pattern, size)

    def label():
        return cv2.connectedComponents(mask.view(np.uint8), connectivity=4)[0] - 1

    assert measure(f"label {pattern} {size}", label, by="OpenCV", rounds=7) == count


@every_case
def test_label_cc3d(measure, pattern, size):
    cc3d = pytest.importorskip("cc3d")
    mask, count, *_ = case(pattern, size)

    def label():
        return cc3d.connected_components(mask, connectivity=4, return_N=True)[1]

    assert measure(f"label {pattern} {size}", label, by="cc3d", rounds=7) == count


CALLS = 10_000


def measure_small(measure, function, **options):
    def repeat():
        for _ in range(CALLS):
            area = function()
        return area

    return measure("region_size 8x8", repeat, rounds=7, scale=1 / CALLS, **options)


def test_small_region_size(measure):
    mask, _, start, area = case("noise", 8)
    assert measure_small(measure, lambda: fp.region_size(mask, start), faster=1) == area


def test_small_region_size_opencv(measure):
    cv2 = opencv()
    mask, _, (row, col), area = case("noise", 8)
    image, start = mask.astype(np.uint8), (col, row)
    assert measure_small(measure, lambda: cv2.floodFill(image.copy(), None, start, 2)[0], by="OpenCV") == area


PEAK_MEMORY = """
import sys, numpy, fastpoly
def kilobytes(field):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(field))
mask = numpy.load(sys.argv[1])
before = kilobytes("VmRSS")
fastpoly.{call}
print(1024 * (kilobytes("VmHWM") - before))
"""


@pytest.mark.parametrize("size", [1024, 3238])
@pytest.mark.parametrize("pattern", ["noise", "upright_serpentine", "spiral"])
@pytest.mark.parametrize("function", ["flood", "label"])
def test_ten_times_the_cells(measure, benchmark, tmp_path, function, pattern, size):
    """The name of each case carries the peak memory of one call, output included, in a new process."""
    mask, _, start, _ = case(pattern, size)
    arguments = (start,) if function == "flood" else ()
    name = f"growth: {function} {pattern} {mask.size / 1024**2:.0f}M cells"
    if sys.platform == "linux":
        np.save(tmp_path / "mask.npy", mask)
        program = PEAK_MEMORY.format(call=f"{function}(mask, *{arguments})")
        peak = int(subprocess.check_output([sys.executable, "-c", program, tmp_path / "mask.npy"]))
        benchmark.extra_info["peak_bytes"] = peak
        name += f", {peak / mask.size:.1f} bytes each"
    measure(name, lambda: getattr(fp, function)(mask, *arguments), rounds=5)
