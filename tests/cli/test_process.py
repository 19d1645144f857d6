"""What only a real process shows: pipes, signals and terminals."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time

import pytest

pty = pytest.importorskip("pty", exc_type=ImportError)

ENDLESS_LIST = ["fillomino", "solve", "/".join(["." * 8] * 8), "--all"]
ENDLESS_COUNT = ["fillomino", "sweep", "4x4", "--candidates", "1-12", "--workers", "1"]
PATIENCE = 60  # seconds; only a hang takes this long


@contextlib.contextmanager
def started(arguments, *, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
    with subprocess.Popen(
        [sys.executable, "-m", "fastpoly", *arguments],
        stdout=stdout,
        stderr=stderr,
        env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables},
        # A shell has its background jobs ignore SIGINT, and their children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def terminal():
    """A terminal's descriptor, and a function that returns what it shows up to some text."""
    screen, device = pty.openpty()

    def read_until(text):
        shown, deadline = b"", time.monotonic() + PATIENCE
        while text.encode() not in shown:
            assert time.monotonic() < deadline, shown[-1000:]
            assert select.select([screen], [], [], PATIENCE)[0], shown
            shown += os.read(screen, 1 << 16)
        return shown

    yield device, read_until
    os.close(screen)
    os.close(device)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(flags):
    with started([*ENDLESS_LIST, *flags]) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_reported():
    with open("/dev/full", "w") as full, started(["fillomino", "count", "2x2"], stdout=full) as process:
        assert process.wait(PATIENCE) == 2
        assert len(process.stderr.readlines()) == 1


def test_a_long_run_shows_a_bar_and_ctrl_c_ends_it(terminal, tmp_path):
    device, read_until = terminal
    with started([*ENDLESS_COUNT, "--checkpoint", tmp_path / "c.json"], stderr=device) as process:
        assert b"%" in read_until("left")
        process.send_signal(signal.SIGINT)
        shown = read_until("interrupted")
        assert (process.wait(PATIENCE), process.stdout.read()) == (130, b"")
    assert b"resumes from" in shown
    assert b"\x1b[?25h" in shown  # the cursor is back


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_on_a_terminal(terminal, no_color):
    device, read_until = terminal
    with started(["fillomino", "solve", "1./.."], stdout=device, NO_COLOR=no_color):
        assert (b"\x1b[" in read_until("─┘\r\n")) == (not no_color)


def test_an_ascii_locale_gets_an_ascii_picture():
    with started(["fillomino", "solve", "1./.."], PYTHONIOENCODING="ascii") as process:
        assert process.stdout.readline() == b"+---+---+\n"
