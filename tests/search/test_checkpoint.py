import errno
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest

import fastpoly as fp
from fastpoly import InputError, SearchTimeout, search
from fastpoly.cover.count import planner as planning
from fastpoly.cover.count.engines import ENGINES
from fastpoly.cover.count.jobs import WalkJob
from fastpoly.search import checkpoint
from tests.problems import langford, queens
from tests.search.counts import COUNTS

SAMPLES = Path(__file__).parent / "checkpoints"  # as releases wrote them: add to these, and change none


def interrupted(problem, path):
    """Leaves a checkpoint with some work done and some to do."""
    with pytest.raises(SearchTimeout, match="resumes from"):
        problem.count(timeout=0, checkpoint=path)
    return path.read_bytes()


@pytest.mark.parametrize("name", COUNTS)
def test_repeated_timeouts_end_on_the_exact_total(name, tmp_path):
    rng, pauses = Random(name), 0
    while True:
        timeout = 0.01 * (1.2**pauses - 1)  # so that a slow machine does not need far more pauses
        how = {"timeout": timeout, "workers": rng.choice([1, 2, 5]), "checkpoint": tmp_path / "count"}
        try:
            total = COUNTS[name].run(**how)
            break
        except SearchTimeout:
            pauses += 1
    assert pauses and total == COUNTS[name].total
    finished = (tmp_path / "count").read_bytes()
    assert COUNTS[name].run(timeout=0, checkpoint=tmp_path / "count") == total
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [finished]


KILLED = """
import sys
from fastpoly.search import counting
from tests.search.counts import COUNTS
counting._SAVE_SECONDS = 0
def pause(progress):
    print(flush=True)
print("total", COUNTS[sys.argv[1]].run(checkpoint=sys.argv[2], workers=int(sys.argv[3]), progress=pause))
"""


@pytest.mark.parametrize("name", ["bitset", "scan", "redelmeier", "sweep"])
def test_a_kill_at_random_moments_loses_nothing(name, tmp_path):
    rng, path = Random(name), tmp_path / "count"
    for _ in range(5):
        command = [sys.executable, "-c", KILLED, name, path, str(rng.randint(1, 3))]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline()
            time.sleep(rng.random() / 50)
            process.kill()
    assert path.exists()
    assert COUNTS[name].run(checkpoint=path) == COUNTS[name].total


def test_a_timeout_says_when_it_saved_nothing(tmp_path):
    """With no time at all, the first job advances slice by slice, but the model of the second is never built."""
    tiling, messages = fp.Tiling(fp.rect(2, 2000), "I2:any trominoes:any"), []
    while len(messages) < 1000 and "needs longer" not in "".join(messages[-1:]):
        with pytest.raises(SearchTimeout) as timeout:
            tiling.count(up_to_symmetry=True, timeout=0, checkpoint=tmp_path / "count")
        messages.append(str(timeout.value))
    assert 1 < len(messages) < 1000


def test_work_is_saved_while_the_count_runs(tmp_path):
    class Enough(Exception):
        pass

    def stop_once_saved(progress):
        if json.loads((tmp_path / "count").read_text())["jobs"][0]["tally"] != "0":
            raise Enough

    with pytest.raises(Enough):
        queens(19).count(checkpoint=tmp_path / "count", progress=stop_once_saved, timeout=60)


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_stored_checkpoints_resume(sample, tmp_path):
    count = COUNTS[sample.stem.removeprefix("v1-")]
    assert any(task["unit"] for job in json.loads(sample.read_text())["jobs"] for task in job["tasks"])
    assert count.run(checkpoint=shutil.copy(sample, tmp_path), workers=2) == count.total


def test_each_count_has_a_stored_checkpoint():
    assert {path.stem for path in SAMPLES.glob("v1-*.json")} == {f"v1-{name}" for name in COUNTS}


@pytest.mark.parametrize("problem", [queens(12), langford(11)], ids=["walk", "scan"])
def test_a_checkpoint_outlives_the_choice_of_engine(problem, tmp_path, monkeypatch):
    expected, path = problem.count(), tmp_path / "count"
    [before] = json.loads(interrupted(problem, path).partition(b"\0")[0])["jobs"]
    [sparse] = [engine for engine in ENGINES if engine.method == "sparse-1"]
    monkeypatch.setattr(planning, "choose", lambda case: sparse)
    assert problem.count(checkpoint=path) == expected
    assert json.loads(path.read_text())["jobs"][0]["method"] == before["method"] != "sparse-1"


def signed(content, **changes):
    """The file after someone has edited it and mended its checksum."""
    content = {**json.loads(content), **changes}
    del content["checksum"]
    return json.dumps({**content, "checksum": checkpoint._checksum(content)}).encode()


def one_job(method="bitset-1", tally="0", unit="0 1"):
    return [{"method": method, "tally": tally, "tasks": [{"unit": unit, "share": 1.0}]}]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[:-20], "damaged"),
        (lambda content: b"", "damaged"),
        (lambda content: b"\x80\x04K\x01.", "damaged"),
        (lambda content: b"[" * 100_000, "damaged"),
        (lambda content: content.replace(b'"tally": "', b'"tally": "1'), "checksum"),
        (lambda content: signed(content, version=99), "format version 99"),
        (lambda content: signed(content, problem="0" * 64), "another problem"),
        (lambda content: signed(content, jobs=one_job() * 2), "search method"),
        (lambda content: signed(content, jobs=one_job(method="quantum-1")), "search method"),
        (lambda content: signed(content, jobs=one_job(method="scan-1 0 0")), "search method"),
        (lambda content: signed(content, jobs=one_job(tally="-1")), "damaged"),
        (lambda content: signed(content, jobs=one_job(unit="ff 100")), "no part of this search"),
    ],
)
def test_a_damaged_file_is_refused_and_left_alone(damage, message, tmp_path):
    path = tmp_path / "count"
    path.write_bytes(content := damage(interrupted(queens(13), path)))
    with pytest.raises(InputError, match=message):
        queens(13).count(checkpoint=path)
    assert path.read_bytes() == content


def test_a_checkpoint_belongs_to_one_question(tmp_path):
    path, tiling = tmp_path / "count", fp.Tiling(fp.rect(4, 4), "I2:any")
    assert tiling.count(checkpoint=path) == 36
    for other in [
        lambda: tiling.count(checkpoint=path, up_to_symmetry=True),
        lambda: fp.Tiling(fp.rect(4, 4), "I2:any", rotate=False).count(checkpoint=path),
        lambda: fp.Tiling(fp.rect(4, 4), "I2:any", gaps=True).count(checkpoint=path),
        lambda: fp.Tiling.from_position("AA../..../..../....", "I2:any").count(checkpoint=path),
        lambda: queens(4).count(checkpoint=path),
    ]:
        with pytest.raises(InputError, match="another problem"):
            other()


def test_a_failed_write_keeps_the_previous_file(tmp_path, monkeypatch):
    def full_disk(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "count"
    before = interrupted(queens(13), path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.warns(RuntimeWarning, match="No space left.*previous file is kept"):
        assert queens(13).count(checkpoint=path) == 73712
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize("path", ["no/such/folder", ".", "", 3])
def test_a_bad_path_shows_before_the_search(path):
    with pytest.raises(InputError, match="checkpoint"):
        queens(20).count(checkpoint=path)


class Numbered(NamedTuple):
    """A count of 13 queens that claims `numbering` as its model."""

    numbering: bytes
    method: str = "bitset-1"
    divisible: bool = True

    def digest(self):
        return self.numbering

    def counter(self, memory):
        return WalkJob(queens(13)._model, "bitset").counter(memory)


def count_jobs(jobs, path, timeout=None, **how):
    return search.count(jobs, search.SearchControl(timeout), problem=bytes, checkpoint=path, **how)


def test_work_on_another_model_is_an_error(tmp_path):
    path = tmp_path / "count"
    with pytest.raises(SearchTimeout):
        count_jobs([Numbered(b"one")], path, timeout=0)
    before = path.read_bytes()
    with pytest.raises(InputError, match="numbers in another way"):
        count_jobs([Numbered(b"other")], path)
    assert path.read_bytes() == before
    assert count_jobs([Numbered(b"one")], path) == [73712]


def test_a_checkpoint_keeps_its_cut(tmp_path):
    path = tmp_path / "count"
    assert search.saved_cut(None) is search.saved_cut(path) is None
    assert search.saved_cut(SAMPLES / "v1-scan.json") == search.FIRST_CUT
    with pytest.raises(SearchTimeout):
        count_jobs([Numbered(b"")], path, timeout=0, cut="orbits-1")
    before = path.read_bytes()
    assert search.saved_cut(path) == "orbits-1"
    with pytest.raises(InputError, match="search method"):
        count_jobs([Numbered(b"")], path)
    assert count_jobs([], path) == []  # a proof has settled it since
    assert path.read_bytes() == before
