"""Flood fill and labelling, from an array to an array, beside OpenCV and cc3d. SciPy gives the right answers."""

import dataclasses
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from scipy import ndimage

import fastpoly as fp
from tests.grid import patterns

PATTERNS = ["noise", "blobs", "serpentine", "upright_serpentine"]
every_case = pytest.mark.parametrize(
    ("pattern", "size"), [(pattern, size) for size in (1024, 4096) for pattern in PATTERNS]
)


def facts(mask):
    """A mask, its number of regions, and the first cell and the size of its largest region."""
    labels, count = ndimage.label(mask)
    largest = labels == np.bincount(labels[mask]).argmax()
    start = tuple(map(int, np.unravel_index(largest.argmax(), mask.shape)))
    return mask, count, start, np.count_nonzero(largest)


@cache
def case(pattern, size):
    return facts(getattr(patterns, pattern)(size))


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
    mask, count, *_ = case(pattern, size)
    name = f"label {pattern} {size}"
    assert measure(name, lambda: fp.label(mask)[1], rounds=7, faster=0.7, mean=("label", 1.5)) == count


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


@pytest.mark.parametrize("by", ["fastpoly", "OpenCV"])
@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("pattern", ["noise", "blobs"])
def test_regions(measure, pattern, connectivity, by):
    mask, *_ = case(pattern, 2000)
    labels, _ = ndimage.label(mask, np.ones((3, 3)) if connectivity == 8 else None)
    cv2 = opencv() if by == "OpenCV" else None

    def sizes():
        if cv2:
            return cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=connectivity)[2][1:, 4]
        return fp.regions(mask, connectivity=connectivity).sizes

    found = measure(f"regions {pattern} 2000, {connectivity} neighbours", sizes, by=by, rounds=7, faster=2)
    assert np.array_equal(np.sort(found), np.sort(np.bincount(labels[mask])[1:]))


@pytest.mark.parametrize("by", ["fastpoly", "OpenCV"])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_flood_with_a_tolerance(measure, dtype, by):
    image = (np.random.default_rng(1).random((2000, 2000)) * 256).astype(dtype)
    image[1000] = 128
    labels, _ = ndimage.label(abs(image.astype(float) - 128) <= 90)
    cv2 = opencv() if by == "OpenCV" else None

    def flood():
        if cv2:
            flags = 4 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY
            return cv2.floodFill(image, np.zeros((2002, 2002), np.uint8), (0, 1000), 0, 90, 90, flags)[2][
                1:-1, 1:-1
            ]
        return fp.flood(image, (1000, 0), tolerance=90)

    region = measure(f"flood {dtype} noise 2000, with a tolerance", flood, by=by, rounds=7, faster=2)
    assert np.array_equal(region, labels == labels[1000, 0])


@cache
def table_of(pattern):
    noise = np.random.default_rng(1).random((2000, 2000))
    heights = noise if pattern == "noise" else ndimage.gaussian_filter(noise, 6)
    return fp.regions(np.digitize(heights, np.quantile(heights, [1 / 3, 2 / 3])), None)


@pytest.mark.parametrize("by", ["fastpoly", "cc3d"])
@pytest.mark.parametrize("pattern", ["noise", "smooth"])
def test_touching(measure, pattern, by):
    table = table_of(pattern)
    cc3d = pytest.importorskip("cc3d") if by == "cc3d" else None

    def touching():
        return cc3d.region_graph(table.labels, connectivity=4) if cc3d else table.touching()

    pairs = measure(f"touching, 3 values, {pattern} 2000", touching, by=by, rounds=3, faster=1)
    assert len(pairs) == len(table.touching())


@pytest.mark.parametrize("by", ["fastpoly", "NumPy"])
@pytest.mark.parametrize("pattern", ["noise", "smooth"])
def test_perimeters(measure, pattern, by):
    table = table_of(pattern)
    labels = table.labels

    def by_numpy():
        inner = [a[a == b] for a, b in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1]))]
        return 4 * table.sizes - 2 * np.bincount(np.concatenate(inner), minlength=table.count + 1)[1:]

    call = (
        by_numpy if by == "NumPy" else lambda: dataclasses.replace(table).perimeters
    )  # a table keeps its own
    assert np.array_equal(measure(f"perimeters, 3 values, {pattern} 2000", call, by=by, faster=1), by_numpy())


@cache
def volume(pattern, size):
    if pattern == "noise":
        return patterns.noise(size, 0.5, axes=3)
    if pattern == "sparse noise":
        return patterns.noise(size, 0.2, axes=3)
    if pattern == "3 values at random":
        return np.random.default_rng(1).integers(0, 3, (size,) * 3, np.uint8)
    heights = patterns.smooth_volume(size)
    return heights > 0 if pattern == "smooth" else np.digitize(heights, [-0.5, 0.5]).astype(np.uint32)


@cache
def regions_in(pattern, size, connectivity):
    cells = volume(pattern, size)
    steps = ndimage.generate_binary_structure(3, {6: 1, 18: 2, 26: 3}[connectivity])
    return sum(ndimage.label(cells == value, steps)[1] for value in range(1, cells.max() + 1))


@pytest.mark.parametrize("by", ["fastpoly", "cc3d"])
@pytest.mark.parametrize("connectivity", [6, 18, 26])
@pytest.mark.parametrize(
    "pattern", ["noise", "sparse noise", "smooth", "3 values at random", "3 smooth values"]
)
def test_volume(measure, pattern, connectivity, by):
    cells = volume(pattern, 200)
    cc3d = pytest.importorskip("cc3d") if by == "cc3d" else None

    def label():
        if cc3d:
            return cc3d.connected_components(cells, connectivity=connectivity, return_N=True)[1]
        return fp.label(cells, connectivity=connectivity)[1]

    name = f"label 200^3, {pattern}, {connectivity} neighbours"
    assert measure(name, label, by=by, mean=("label 200^3", 2)) == regions_in(pattern, 200, connectivity)


def test_label_on_two_threads(measure):
    mask, count, *_ = case("noise", 4096)
    found = measure(
        "label noise 4096, two threads",
        lambda: fp.label(mask, workers=2)[1],
        rounds=7,
        wall=True,
        beside=("one thread", lambda: fp.label(mask)),
    )
    assert found == count


def measure_calls(measure, name, function, calls=10_000, **options):
    def repeat():
        for _ in range(calls):
            result = function()
        return result

    return measure(name, repeat, rounds=7, **{"scale": 1 / calls} | options)


@pytest.mark.parametrize("by", ["fastpoly", "OpenCV"])
@pytest.mark.parametrize("function", ["region_size", "flood", "label"])
def test_small_calls(measure, function, by):
    mask = patterns.noise(9)[:8].copy()
    labels, count = ndimage.label(mask)
    largest = labels == np.bincount(labels[mask]).argmax()
    start = divmod(int(largest.argmax()), 9)
    if by == "OpenCV":
        cv2, image, point = opencv(), mask.astype(np.uint8), start[::-1]
        call, expected = {
            "region_size": (lambda: cv2.floodFill(image.copy(), None, point, 2)[0], largest.sum()),
            "flood": (lambda: cv2.floodFill(image.copy(), None, point, 2)[1], image + largest),
            "label": (lambda: cv2.connectedComponents(image, connectivity=4)[0], count + 1),
        }[function]
    else:
        call, expected = {
            "region_size": (lambda: fp.region_size(mask, start), largest.sum()),
            "flood": (lambda: fp.flood(mask, start), largest),
            "label": (lambda: fp.label(mask)[0], labels),
        }[function]
    assert np.array_equal(measure_calls(measure, f"{function} 8x9", call, by=by, faster=1.2), expected)


def test_one_cell_in_lists(measure):
    rows = patterns.checkerboard(200).astype(int).tolist()
    name = "region_size of one cell in 200x200 lists, 1,000 calls"
    assert (
        measure_calls(measure, name, lambda: fp.region_size(rows, (99, 99)), 1000, scale=1, max_y=0.03) == 1
    )


PEAK_MEMORY = """
import sys, numpy, fastpoly
def kilobytes(field):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(field))
mask = numpy.load(sys.argv[1])
fastpoly.label(mask[:1, :1])  # loads the modules
before = kilobytes("VmRSS")
fastpoly.{call}
print(1024 * (kilobytes("VmHWM") - before))
"""


@pytest.mark.parametrize("larger", [False, True])
@pytest.mark.parametrize(
    "pattern", ["noise", "upright_serpentine", "spiral", "noise in 3-D", "smooth in 3-D"]
)
@pytest.mark.parametrize("function", ["flood", "label"])
def test_ten_times_the_cells(measure, benchmark, tmp_path, function, pattern, larger):
    """The name of each case carries the peak memory of one call, output included, in a new process."""
    if pattern.endswith("3-D"):
        mask, count, start, area = facts(volume(pattern.split()[0], 219 if larger else 102))
    else:
        mask, count, start, area = case(pattern, 3238 if larger else 1024)
    arguments = (start,) if function == "flood" else ()
    name = f"growth: {function} {pattern} {mask.size / 1024**2:.0f}M cells"
    if sys.platform == "linux":
        np.save(tmp_path / "mask.npy", mask)
        program = PEAK_MEMORY.format(call=f"{function}(mask, *{arguments})")
        peak = int(subprocess.check_output([sys.executable, "-c", program, tmp_path / "mask.npy"]))
        benchmark.extra_info["peak_bytes"] = peak
        name += f", {peak / mask.size:.1f} bytes each"
    result = measure(name, lambda: getattr(fp, function)(mask, *arguments), rounds=5)
    assert np.count_nonzero(result) == area if function == "flood" else result[1] == count
