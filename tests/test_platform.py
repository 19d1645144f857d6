"""What differs between operating systems: Ctrl-C, open files, paths, pipes and the console's encoding."""

import json
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import fastpoly as fp
from fastpoly import fillomino

PATIENCE = 120  # seconds; only a hang takes this long
COMMAND = [sys.executable, "-m", "fastpoly"]


def run(*arguments, **variables):
    done = subprocess.run(
        [*COMMAND, *arguments], input=b"", capture_output=True, env=os.environ | variables, timeout=PATIENCE
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


@pytest.fixture
def press_ctrl_c():
    """A `progress` function that has another thread raise the signal, as the console of Windows does."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    pressing = threading.Thread(target=signal.raise_signal, args=[signal.SIGINT])

    def press(progress):
        if pressing.ident is None and progress.fraction > 0:
            pressing.start()
            pressing.join()

    yield press
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("workers", [1, 3])
def test_ctrl_c_saves_a_checkpoint_that_resumes(press_ctrl_c, tmp_path, workers):
    path = tmp_path / "déjà 数 vu.json"
    with pytest.raises(KeyboardInterrupt):
        fillomino.sweep(3, 3, workers=workers, checkpoint=path, progress=press_ctrl_c)
    assert fillomino.sweep(3, 3, workers=workers, checkpoint=path) == (445, 9**9)
    assert os.listdir(tmp_path) == [path.name]


def test_ctrl_c_stops_the_threads_of_a_grid(press_ctrl_c):
    with pytest.raises(KeyboardInterrupt):
        fp.label(np.ones((3000, 3000), bool), workers=3, progress=press_ctrl_c)


@pytest.mark.filterwarnings("error")
def test_a_checkpoint_is_saved_although_somebody_is_reading_it(tmp_path):
    path, readers = tmp_path / "count.json", []

    def read_for_a_moment(progress):
        if progress.fraction > 0 and not readers:
            reader = path.open("rb")
            readers.append((reader.read(), threading.Timer(0.05, reader.close)))
            readers[0][1].start()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fillomino.sweep(3, 4, range(1, 13), checkpoint=path, progress=read_for_a_moment)
    ((before, timer),) = readers
    timer.join()
    assert json.loads(path.read_bytes()) != json.loads(before)


def test_paths_with_spaces_and_accents(tmp_path):
    puzzle, picture = tmp_path / "énigme 1.txt", tmp_path / "答 え.svg"
    puzzle.write_bytes(b"1.\r\n..\r\n")
    run("fillomino", "solve", puzzle, "--output", picture, PYTHONIOENCODING="utf-8")
    assert b"<svg" in picture.read_bytes()


@pytest.mark.parametrize(("encoding", "corner"), [("cp1252", "+"), ("cp437", "┌"), ("utf-8", "┌")])
def test_a_picture_suits_the_encoding(encoding, corner):
    lines = run("fillomino", "solve", "1./..", PYTHONIOENCODING=encoding).decode(encoding).splitlines()
    assert lines[0].startswith(corner)
    assert "\\" not in "".join(lines)


def test_a_closed_pipe_ends_the_command_quietly():
    endless = [*COMMAND, "fillomino", "solve", "/".join(["." * 8] * 8), "--all"]
    with subprocess.Popen(endless, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline()
            process.stdout.close()
            assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")
        finally:
            process.kill()
