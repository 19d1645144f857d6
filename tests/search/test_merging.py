"""The merging count on threads, on disk, through executors, and in checkpoints."""

import contextlib
import errno
import logging
import os
import re
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import fastpoly as fp
from fastpoly import InputError, LimitError, SearchTimeout, fillomino
from fastpoly.cover.count.branches import BranchesJob
from fastpoly.search import SearchControl, remote, tasks
from fastpoly.search.merging import driver, spill
from tests.search.counts import MERGING, Count, Interrupt, at_fraction


@pytest.fixture
def spilled(monkeypatch):
    """The sizes of what is written to disk."""
    sizes, write = [], spill.Spill.write
    monkeypatch.setattr(spill.Spill, "write", lambda *given: sizes.append(size := write(*given)) or size)
    return sizes


def finished(merger):
    while not merger.run(1 << 16):
        pass
    return merger


@pytest.mark.parametrize("name", MERGING)
def test_threads_share_a_count_and_repeat_nothing(name, caplog):
    seen = set()
    with caplog.at_level(logging.DEBUG, "fastpoly"):
        assert MERGING[name].run() == MERGING[name].total
        total = MERGING[name].run(workers=3, progress=lambda _: seen.update(threading.enumerate()))
    assert total == MERGING[name].total
    assert any(thread.name == "fastpoly" for thread in seen)
    alone, together = (int(n.replace(",", "")) for n in re.findall(r"([\d,]+) states, at most", caplog.text))
    assert together == alone > 50_000


@pytest.mark.parametrize("workers", [1, 3])
def test_states_past_the_memory_go_to_disk(workers, spilled, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert fillomino.count(4, 6, memory=0, workers=workers) == 451411635
    assert sum(spilled) > 4 << 20
    assert not list(tmp_path.iterdir())


def test_spilling_keeps_to_the_budget_and_still_merges():
    from fastpoly.cover.kernels.scan.merge import MergeCounter
    from fastpoly.cover.kernels.scan.stations import lay_out
    from fastpoly.cover.model import pack

    # The items are first named in order, so they are numbered so. Counts pass 64 bits on the way.
    model = fp.ExactCover(
        [[n] for n in range(85)] + [[n, n + k] for k in (1, 7, 15) for n in range(85 - k)]
    )._model
    roomy, tight = (MergeCounter(lay_out(model, pack(range(85))), memory) for memory in (1 << 30, 1 << 20))
    for merger in roomy, tight:
        merger.load(())
    most = 0
    while not tight.run(1 << 14):
        most = max(most, tight.layers.held)
    assert tight.tally() == finished(roomy).tally() > 1 << 64
    assert tight.statistics().states < 1.1 * roomy.statistics().states
    assert most < 1.25 * (1 << 20) < tight.statistics().peak


def test_a_full_disk_is_an_error_and_the_checkpoint_survives(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "count"
    with pytest.raises(SearchTimeout):
        fillomino.count(4, 6, checkpoint=path, timeout=0)
    before = path.read_bytes()
    monkeypatch.setattr(driver, "_SAVE_SECONDS", 1e9)
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    with pytest.raises(LimitError, match=r"No space left.*TMPDIR"):
        fillomino.count(4, 6, checkpoint=path, memory=0, workers=2)
    assert path.read_bytes() == before
    assert fillomino.count(4, 6, checkpoint=path) == 451411635


def test_a_count_stops_before_it_fills_the_disk(monkeypatch):
    usage = spill.shutil.disk_usage(".")._replace(total=1 << 40, free=1 << 29)
    monkeypatch.setattr(spill.shutil, "disk_usage", lambda _: usage)
    with pytest.raises(LimitError, match="almost full"):
        fillomino.count(6, 6, memory=0, timeout=60)


@pytest.mark.parametrize("name", MERGING)
def test_any_mix_of_ways_resumes_a_checkpoint(name, tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "LEAST_REMOTE_BYTES", 1 << 17)
    rng, path, stops = Random(name), tmp_path / "count", 0
    with ThreadPoolExecutor(2) as pool:
        ways = [
            {},
            {"workers": 3},
            {"executor": pool},
            {"memory": 0},
            {"memory": 0, "workers": 2},
            {"memory": 0, "executor": pool},
        ]
        for n, how in enumerate(rng.sample(ways, len(ways)), 1):
            with contextlib.suppress(Interrupt):
                MERGING[name].run(checkpoint=path, progress=at_fraction(n / 8), **how)
            stops += b"\0" in path.read_bytes()
    assert stops >= 3
    assert MERGING[name].run(checkpoint=path) == MERGING[name].total
    assert list(tmp_path.iterdir()) == [path] and path.stat().st_size < 5000


def test_saving_between_any_two_slices_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(driver, "_WORK_PER_SAVE", 0)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    path, saved = tmp_path / "count", set()
    assert (
        fillomino.count(4, 5, checkpoint=path, workers=2, progress=lambda _: saved.add(path.read_bytes()))
        == 10833138
    )
    assert len(saved) > 2
    for content in sorted(saved, key=len)[-4:]:
        path.write_bytes(content)
        assert fillomino.count(4, 5, checkpoint=path) == 10833138


def test_a_save_that_is_too_slow_for_ctrl_c_keeps_the_one_before(tmp_path, monkeypatch):
    path = tmp_path / "count"
    with pytest.raises(SearchTimeout):
        fillomino.count(4, 5, checkpoint=path, timeout=0)
    before = path.read_bytes()
    for name, value in {
        "_SAVE_SECONDS": 1e9,
        "_SURE_BYTES": 0,
        "_FIRST_SAVE_RATE": 1e300,
        "_LAST_SAVE_SECONDS": 1e-4,
    }.items():
        monkeypatch.setattr(driver, name, value)
    with pytest.raises(Interrupt):
        fillomino.count(4, 5, checkpoint=path, progress=at_fraction(0.4))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_damaged_states_are_refused_and_left_alone(tmp_path):
    rng, path = Random(1), tmp_path / "count"
    with pytest.raises(SearchTimeout):
        fillomino.count(4, 5, checkpoint=path, timeout=0)
    good = path.read_bytes()
    start = good.index(0)
    places = [
        *range(start, start + 20),
        *rng.sample(range(start, len(good)), 20),
        *range(len(good) - 24, len(good)),
    ]
    for place in places:
        for content in (
            good[:place],
            good[:place] + bytes([good[place] ^ 1 << rng.randrange(8)]) + good[place + 1 :],
        ):
            path.write_bytes(content)
            with pytest.raises(InputError, match="damaged"):
                fillomino.count(4, 5, checkpoint=path)
            assert path.read_bytes() == content


TORUS = Count(fp.Tiling(fp.rect(6, 6, wrap=(0, 1)), "tetrominoes:any").count, 109424360)


@pytest.fixture
def large_branches(monkeypatch):
    """The prefixes of the branches that are taken over as merging counts, once they have 128 KiB of states."""
    monkeypatch.setattr(tasks, "MOST_UNIT_BYTES", 1 << 17)
    monkeypatch.setattr(driver, "LEAST_REMOTE_BYTES", 1 << 17)
    monkeypatch.setattr(SearchControl, "cores", lambda *_: 1)  # or an executor would get scans
    taken, first = [], BranchesJob.first_summand
    monkeypatch.setattr(
        BranchesJob, "first_summand", lambda *given: (taken.append(given[1][:2]), first(*given))[1]
    )
    return taken


@pytest.mark.parametrize("longest", [0, 600])
def test_large_branches_finish_through_an_executor(longest, large_branches, monkeypatch):
    """One that ends within its turn is not taken over."""
    monkeypatch.setattr(remote, "_LONGEST_TURN", longest)
    with ThreadPoolExecutor(1) as pool:
        assert TORUS.run(executor=pool) == TORUS.total
    assert bool(large_branches) != bool(longest)


@pytest.mark.parametrize("workers", [1, 3])
def test_large_branches_keep_their_states_in_a_checkpoint(workers, large_branches, tmp_path):
    path, saved = tmp_path / "count", []
    assert TORUS.run(checkpoint=tmp_path / "whole", workers=workers) == TORUS.total
    assert large_branches
    while len(saved) == len(set(saved)):
        with contextlib.suppress(SearchTimeout):
            assert TORUS.run(checkpoint=path, timeout=0, workers=workers) == TORUS.total
            break
        saved.append(path.read_bytes())
    assert len(saved) == len(set(saved)), "a call added nothing"
    with_states = [content for content in saved if re.search(rb'"\w+ \w+ states"', content)]
    path.write_bytes(with_states[len(with_states) // 2])
    with ThreadPoolExecutor(2) as pool:
        assert TORUS.run(checkpoint=path, executor=pool) == TORUS.total
