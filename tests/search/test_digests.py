"""A checkpoint notices when a release gives its units another meaning."""

import hashlib

import pytest

import fastpoly as fp
from fastpoly import fillomino
from fastpoly.fillomino.counting.sweeper import Sweeper
from fastpoly.fillomino.sweep import SweepJob
from fastpoly.shapes import enumeration
from fastpoly.shapes.transfer.jobs import StripJob
from tests.stored.samples import begun


def swap_axes(patch):
    def swapped(symmetry):
        move, spine, _ = symmetry
        return symmetry._replace(move=lambda y, x: move(x, y)[::-1], spine=lambda t: spine(t)[::-1])

    patch.setattr(enumeration, "_SYMMETRIES", {k: swapped(v) for k, v in enumeration._SYMMETRIES.items()})


def swap_half_plane(patch):
    plane = enumeration._half_plane
    patch.setattr(enumeration, "_half_plane", lambda size: [(x, y) for y, x in plane(size)])


def widen_strips(patch):
    counter = StripJob.counter
    patch.setattr(StripJob, "counter", lambda job, memory: counter(job._replace(width=job.width + 1), memory))


def turn_the_sweep(patch):
    patch.setattr(SweepJob, "counter", lambda job, memory: Sweeper(job.cols, job.rows, job.candidates))


@pytest.mark.parametrize(
    ("method", "run", "change"),
    [
        ("halves-1", lambda **how: fp.count_polyominoes(16, **how), swap_axes),
        (
            "redelmeier-1",
            lambda **how: fp.count_polyominoes(11, "fixed", holes=False, **how),
            swap_half_plane,
        ),
        ("strip-1", lambda **how: fp.count_polyominoes(20, "fixed", **how), widen_strips),
        ("sweep-1", lambda **how: fillomino.sweep(2, 4, **how), turn_the_sweep),
    ],
)
def test_a_change_of_meaning_is_refused(method, run, change, tmp_path, monkeypatch):
    path = tmp_path / "count"
    while not path.exists() or method not in begun(path.read_bytes()):
        with pytest.raises(fp.SearchTimeout):
            run(timeout=0, checkpoint=path)
    change(monkeypatch)
    with pytest.raises(fp.InputError, match="numbers in another way"):
        run(checkpoint=path)


def test_digests_are_those_that_checkpoints_hold():
    symmetries = list(enumeration._SYMMETRIES)
    jobs = {
        "halves": [enumeration._HalvesJob(30, name) for name in symmetries if "quarter" not in name],
        "redelmeier": [enumeration._RedelmeierJob(9, name) for name in ("identity", *symmetries)],
        "strip": [StripJob(30, 9)],
        "sweep": [SweepJob(4, 2, (1, 2, 3))],
    }
    digests = {name: b"".join(job.digest() for job in each) for name, each in jobs.items()}
    assert {name: hashlib.sha256(digest).hexdigest()[:12] for name, digest in digests.items()} == {
        "halves": "67108bda5041",
        "redelmeier": "7c5ae46ec5ad",
        "strip": "bb97c7ee4e52",
        "sweep": "6f894ed0c3b3",
    }
