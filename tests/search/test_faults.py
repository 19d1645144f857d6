"""Executors, clusters, threads and folders that fail."""

import logging
import multiprocessing
import os
import pickle
import signal
import stat
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import Mock

import pytest

from fastpoly import FastpolyError, InputError, SearchTimeout, fillomino
from fastpoly.search import executors, files
from fastpoly.search.merging import driver
from tests.problems import queens
from tests.search.counts import COUNTS, MERGING, Count, Interrupt

SHARED = {"search": Count(lambda **how: queens(13).count(**how), 73712), "merging": MERGING["fillomino"]}
KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


@pytest.fixture(autouse=True)
def small_counts_go_out(monkeypatch):
    monkeypatch.setattr(driver, "LEAST_REMOTE_BYTES", 1 << 17)


class Busy(ThreadPoolExecutor):
    """Its work waits in the queue for ever."""

    def __init__(self):
        super().__init__(1)
        self.release, self.asked = threading.Event(), False
        super().submit(self.release.wait)

    def submit(self, *call):
        future, self.asked = super().submit(*call), True
        return future


@pytest.mark.parametrize("name", SHARED)
def test_cancelled_work_ends_the_count(name):
    pool = Busy()
    try:
        with pytest.raises(FastpolyError, match=r"shut ?down"):
            SHARED[name].run(
                executor=pool,
                timeout=60,
                progress=lambda _: pool.asked and pool.shutdown(False, cancel_futures=True),
            )
    finally:
        pool.release.set()


@pytest.mark.parametrize("name", SHARED)
def test_the_work_of_a_killed_pool_is_done_here(name):
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        victims, submit = [pool.submit(os.getpid).result()], pool.submit

        def submit_and_kill(*call):
            future = submit(*call)
            if victims:
                os.kill(victims.pop(), KILL)
            return future

        pool.submit = submit_and_kill
        with pytest.warns(RuntimeWarning, match="executor is broken"):
            assert SHARED[name].run(executor=pool) == SHARED[name].total


@pytest.mark.parametrize("name", SHARED)
def test_the_pipes_of_a_process_pool_carry_only_atomic_messages(name, tmp_path, monkeypatch):
    """A process that is killed in the middle of a longer one hangs its pool."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        calls, submit = {}, pool.submit
        pool.submit = lambda *call: (calls.update({(future := submit(*call)): call}), future)[1]
        assert SHARED[name].run(executor=pool) == SHARED[name].total
        assert max(len(pickle.dumps((call, future.result()))) for future, call in calls.items()) < 512
        pool.submit = Mock(side_effect=Interrupt)
        with pytest.raises(Interrupt):
            SHARED[name].run(executor=pool)
    assert not list(tmp_path.glob("fastpoly-*"))


@pytest.mark.parametrize("name", SHARED)
def test_workers_of_another_release_are_noticed(name, monkeypatch):
    monkeypatch.setattr(
        executors, "release", lambda: "0.0" if threading.current_thread().name.startswith("old") else "9.9"
    )
    with (
        ThreadPoolExecutor(1, "old") as pool,
        pytest.raises(FastpolyError, match=r"worker has fastpoly 0\.0.*9\.9"),
    ):
        SHARED[name].run(executor=pool)


@pytest.mark.parametrize("allowed", [0, 1])
@pytest.mark.parametrize("name", SHARED)
def test_a_thread_that_cannot_start_means_fewer_threads(name, allowed, monkeypatch):
    attempts, start = [], threading.Thread.start

    def start_some(thread):
        attempts.append(thread)
        if len(attempts) > allowed:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_some)
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    assert SHARED[name].run(workers=8) == SHARED[name].total
    assert len(attempts) == allowed + 1


@contextmanager
def dask_client():
    from distributed import Client, LocalCluster

    how = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "dashboard_address": None,
        "silence_logs": logging.CRITICAL,
    }
    with LocalCluster(processes=True, host="127.0.0.1", **how) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.dask
def test_a_cluster_holds_the_states_and_survives_its_losses(tmp_path, caplog, monkeypatch):
    """One cluster serves every case, since starting it takes longer than they do."""
    from distributed import get_task_stream

    from fastpoly.search.merging.cluster import Cluster

    path, levels, one_round = tmp_path / "count", [], Cluster._round
    with dask_client() as client:
        executor, chosen = client, max(client.nthreads())
        with get_task_stream(client) as tasks, client.get_executor(workers=[chosen]) as confined:
            assert fillomino.count(4, 4, executor=confined) == 259728
        assert {task["worker"] for task in tasks.data} == {chosen}
        assert queens(13).count(executor=client) == 73712
        with pytest.raises(FastpolyError, match="shutdown"):
            fillomino.count(4, 4, executor=confined)

        def note_and_kill(cluster, spread, level, wait):
            levels.append(level)
            if len(levels) == 3:
                copies = [copy for both in spread.copies for copy in both]
                holders = client.who_has([copy.part for copy in copies])  # of a replica, Dask may drop either
                assert [list(holders[copy.part.key]) for copy in copies] == [[copy.worker] for copy in copies]
                held = client.run(lambda dask_worker: dask_worker.state.nbytes)
                assert min(held.values()) > cluster.size() / 2
                os.kill(min(client.run(os.getpid).values()), KILL)
            return one_round(cluster, spread, level, wait)

        def stop_early(cluster, spread, level, wait):
            if level > cluster.merger.layers.level + 2:
                raise Interrupt
            return one_round(cluster, spread, level, wait)

        monkeypatch.setattr(Cluster, "_round", stop_early)
        monkeypatch.setattr(driver, "_LAST_SAVE_SECONDS", 60)
        with pytest.raises(Interrupt):
            MERGING["scan"].run(executor=executor, checkpoint=path)
        assert path.stat().st_size > driver.LEAST_REMOTE_BYTES / 8
        assert MERGING["scan"].run(checkpoint=path) == MERGING["scan"].total

        monkeypatch.setattr(Cluster, "_round", note_and_kill)
        assert fillomino.count(4, 5, executor=executor) == 10833138
        assert levels == sorted(levels) and 0 < len(levels) - len(set(levels)) <= 2

        monkeypatch.setattr(Cluster, "_round", lambda *given: (client.shutdown(), one_round(*given))[1])
        with pytest.raises(FastpolyError, match="executor"):
            fillomino.count(4, 5, executor=executor)


def begun(path):
    with pytest.raises(SearchTimeout):
        queens(12).count(checkpoint=path, timeout=0)
    return path


@pytest.mark.parametrize("name", ["count", "c" * 48, "c" * 60])
@pytest.mark.parametrize("was_saved", [False, True])
def test_the_drafts_of_a_killed_count_are_removed_and_no_others(name, was_saved, tmp_path, monkeypatch):
    path, other = tmp_path / name, tmp_path / f"{name}2"
    if was_saved:
        begun(path)
    with monkeypatch.context() as killed:
        killed.setattr(os, "replace", lambda *_: None)
        killed.setattr(os, "unlink", lambda *_: None)
        files.replace(str(other), [b"half"])
        [others_draft] = set(tmp_path.iterdir()) - {path}
        files.replace(str(path), [b"half"])
    assert queens(12).count(checkpoint=path) == 14200
    assert set(tmp_path.iterdir()) == {path, others_draft}


@posix_only
def test_a_checkpoint_keeps_its_permissions(tmp_path):
    (tmp_path / "plain").touch()
    path = begun(tmp_path / "count")
    assert path.stat().st_mode == (tmp_path / "plain").stat().st_mode
    path.chmod(0o660)
    assert queens(12).count(checkpoint=path) == 14200
    assert stat.S_IMODE(path.stat().st_mode) == 0o660


@posix_only
def test_the_file_is_synced_and_then_its_folder(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append(stat.S_ISDIR(os.fstat(handle).st_mode)))
    begun(tmp_path / "count")
    assert synced == [False, True] * 2


def test_an_unwritable_folder_shows_before_the_search_unless_it_is_over(tmp_path, monkeypatch):
    def refuse(path, *_):
        raise PermissionError(13, "Permission denied", path)

    unfinished, done = begun(tmp_path / "unfinished"), tmp_path / "done"
    queens(12).count(checkpoint=done)
    monkeypatch.setattr(os, "open", refuse)
    with pytest.raises(InputError, match="Permission denied"):
        queens(12).count(checkpoint=unfinished, progress=pytest.fail)
    assert queens(12).count(checkpoint=done) == 14200


def test_the_log_has_the_method_and_what_it_took(caplog):
    with caplog.at_level(logging.DEBUG, "fastpoly"):
        fillomino.count(3, 4)
        COUNTS["bitset"].run()
    merging, search = [line for line in caplog.messages if "finished" in line]
    assert all(word in merging for word in ("signed-1", "steps", "states", "bytes"))
    assert "steps" in search
