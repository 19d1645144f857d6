"""The transfer matrix and the count of halves, against enumeration and published numbers."""

from collections import Counter
from math import comb
from random import Random

import pytest

import fastpoly as fp
from fastpoly.shapes import enumeration
from fastpoly.shapes.transfer.jobs import StripJob
from tests.cover.kernels.test_engines import counted, counted_in_scraps


@pytest.mark.parametrize("size", range(1, 10))
def test_each_width(size, cpu_path):
    spans = (
        [max(axis) - min(axis) + 1 for axis in zip(*shape.cells, strict=True)]
        for shape in fp.polyominoes(size, "fixed")
    )
    for width, expected in Counter(map(min, spans)).items():
        assert counted(StripJob(size, width).counter(1 << 20)) == expected


@pytest.mark.parametrize("kind", ["free", "one-sided", "fixed"])
def test_against_enumeration(kind, monkeypatch):
    def counts(least):
        monkeypatch.setattr(enumeration, "_LEAST_TRANSFER_SIZE", least)
        return [fp.count_polyominoes(size, kind) for size in range(1, 15)]

    assert counts(1) == counts(99)


@pytest.mark.parametrize(
    ("size", "kind", "expected"),
    [
        (20, "fixed", 22964779660),
        (20, "free", 2870671950),
        pytest.param(24, "free", 654999700403, marks=pytest.mark.slow),
        pytest.param(28, "free", 153511100594603, marks=pytest.mark.slow),
        pytest.param(30, "fixed", 18946775782611174, marks=pytest.mark.slow),
    ],
)
def test_published_counts(size, kind, expected):
    assert fp.count_polyominoes(size, kind, workers=2) == expected


@pytest.mark.parametrize("width", [17, 18, 19, 20])
def test_keys_of_one_word_and_of_two(width):
    """Polyominoes with no cell to spare for a square box have a closed form."""
    expected = 8 * comb(2 * width - 2, width - 1) - 3 * width**2 + 4 * width - 8
    assert counted(StripJob(2 * width - 1, width).counter(1 << 24)) == expected


def test_counts_in_scraps():
    for job in (
        StripJob(13, 5),
        enumeration._HalvesJob(16, "half turn about a corner"),
        enumeration._HalvesJob(15, "diagonal mirror"),
    ):
        assert (
            counted_in_scraps(lambda job=job: job.counter(1 << 20), Random(1))
            == counted(job.counter(1 << 20))
            > 0
        )


def test_a_foreign_state_is_refused_or_harmless():
    rng, counter, refused = Random(2), StripJob(9, 4).counter(1 << 20), 0
    for _ in range(3000):
        key = rng.randrange(1 << 8) | sum(rng.randrange(20) << shift for shift in (8, 26, 44))
        try:
            counted(counter, (1, rng.randrange(24), 1, key | 1 << 64))
        except ValueError:
            refused += 1
    assert 2000 < refused < 3000
