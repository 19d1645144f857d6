"""What all commands share: help, flags, endings, and the examples in the docs."""

import argparse
import re
import shlex
import sys
from pathlib import Path

import pytest

import fastpoly
from fastpoly import _log
from fastpoly._log import warn
from fastpoly.cli.app import build_parser

ROOT = Path(__file__).parents[2]
LONG_COUNT = "fillomino sweep 4x4 --candidates 1-12"


def parsers(parser):
    yield parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                yield from parsers(child)


PARSERS = list(parsers(build_parser()))
MANUAL = (ROOT / "docs/command-line.md").read_text("utf-8")


@pytest.mark.parametrize("parser", PARSERS, ids=lambda parser: parser.prog)
def test_help_has_examples_that_parse_and_flags_that_are_documented(run, parser):
    status, out, _ = run(parser.prog.removeprefix("fastpoly") + " --help")
    examples = re.findall(r"(?:^  |\| )fastpoly ([^|\n]*)", out.partition("examples:")[2], re.MULTILINE)
    assert status == 0
    assert examples
    for example in examples:
        build_parser().parse_args(shlex.split(example))
    for flag in {flag for action in parser._actions for flag in action.option_strings} - {"-h"}:
        assert f"`{flag}" in MANUAL


@pytest.mark.parametrize(("line", "out"), re.findall(r"(?m)^\$ fastpoly (.*)\n((?:[^$`].*\n)*)", MANUAL))
def test_the_manual_shows_what_is_printed(run, line, out):
    assert run(line).out == out


@pytest.mark.parametrize("line", ["", "fillomino"])
def test_without_a_command_the_help_is_printed(run, line):
    assert run(line) == run(f"{line} --help")


def test_verbose_shows_the_log_for_one_command(run, monkeypatch):
    monkeypatch.setattr("fastpoly.cli.demo._demo", lambda *_: _log.debug("chose %s", "well") or 0)
    assert run("demo --verbose") == (0, "", "fastpoly: chose well\n")
    assert run("demo") == (0, "", "")


def test_the_demo_fits_a_narrow_terminal(run, monkeypatch):
    sweep = fastpoly.fillomino.sweep
    monkeypatch.setattr("fastpoly.fillomino.sweep", lambda *size, **options: sweep(2, 2, **options))
    assert 60 < max(map(len, run("demo").out.splitlines())) < 80


def test_version(run):
    assert run("--version") == (0, f"fastpoly {fastpoly.__version__}\n", "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve", "'solve'"),
        ("--json fillomino count 2x2", "flags go after the command"),
        ("fillomino count 2x2 --jsn", "fastpoly fillomino count: unrecognized arguments: --jsn"),
        ("fillomino count 2x2 --workers 0", "workers"),
        ("fillomino count 2x2 --timeout nan", "timeout"),
        ("fillomino count 2x2 --memory lots", "--memory"),
        ("fillomino count 2x2 --checkpoint nowhere/c.json", "nowhere/c.json"),
        ("fillomino count 2x2 --scheduler ''", "needs an address"),
        ("fillomino count 2x2 --scheduler tcp://127.0.0.1:port", "needs an address"),
        ("fillomino count 2x2 --scheduler 127.0.0.1", "needs an address"),
        ("fillomino solve 1./.. --count --all", "not allowed with"),
        ("fillomino solve 1./.. --count --limit 2", "--limit"),
        ("fillomino solve 1./.. --count -o a.svg", "--output"),
        ("fillomino solve 1./.. --checkpoint c.json", "add --count"),
        ("fillomino solve 1./.. --limit 0", "--limit"),
    ],
)
def test_mistakes(refused, line, cause):
    refused(line, cause)


def test_a_picture_that_cannot_be_saved_is_refused_before_the_search(refused, monkeypatch):
    Path("folder.svg").mkdir()
    refused("fillomino solve 1./.. -o a.jpg", ".svg or .png")
    refused("fillomino solve 1./.. -o nowhere/a.svg", "no folder")
    refused("fillomino solve 1./.. -o folder.svg", "is a folder")
    monkeypatch.setitem(sys.modules, "PIL.Image", None)
    refused("fillomino solve 1./.. -o a.png", "pillow")


def test_a_picture_is_saved_only_when_there_is_one(run):
    Path("old.svg").write_text("kept")
    assert (
        run("fillomino solve 11/.. -o old.svg").status == run("fillomino solve 11/.. -o new.svg").status == 1
    )
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"old.svg": "kept"}
    assert run("fillomino solve 1./.. -o old.svg").status == 0
    assert Path("old.svg").read_text() == fastpoly.fillomino.Puzzle.parse("1./..").solve().to_svg()


def test_a_warning_is_one_line(run, monkeypatch):
    monkeypatch.setattr("fastpoly.cli.fillomino.playing.wanted", lambda args: warn("the disk is full") or 1)
    status, _, err = run("fillomino solve 1./..")
    assert (status, err) == (0, "fastpoly: warning: the disk is full\n")


def test_an_escape_sequence_in_a_message_is_spelled_out(run):
    for line in "fillomino solve '\x1b[2J.txt'", "fillomino count 2x2 '--\x1b[2J'":
        assert "\\x1b[2J" in run(line).err


def test_a_timeout_leaves_a_checkpoint_that_no_other_problem_takes(refused):
    refused(f"{LONG_COUNT} --timeout 0.05 --checkpoint c.json", "resumes from c.json", 3)
    refused("fillomino sweep 2x2 --checkpoint c.json", "another problem")


def test_json_stays_whole_after_a_timeout(run):
    result = run(f"fillomino solve {'/'.join(['.' * 8] * 8)} --all --json --timeout 0.02")
    assert result.status == 3
    assert result.json()["finished"] is False


def test_a_closed_stream_loses_only_its_output(run, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert run("fillomino sweep 2x2")[:2] == (0, "5\n")
    sys.stderr.close()


def test_a_count_of_any_length_is_printed(run, monkeypatch):
    monkeypatch.setattr(fastpoly.fillomino, "count", lambda *size, **options: 10**5000)
    assert run("fillomino count 2x2").out == "1" + "0" * 5000 + "\n"


def test_the_cluster_extra_is_named_when_it_is_missing(refused, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    refused("fillomino sweep 2x2 --scheduler tcp://127.0.0.1:8786", "`cluster` extra")


@pytest.mark.dask
def test_a_count_runs_on_a_dask_cluster(run):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, processes=True, host="127.0.0.1", dashboard_address=None) as cluster:
        result = run(f"fillomino sweep 2x5 --candidates 1-9 --scheduler {cluster.scheduler_address}")
        assert (result.status, result.out) == (0, "714\n")  # of 715, all but the one region of ten
        assert cluster.scheduler.n_tasks > 0


def test_ctrl_c_as_the_bar_appears_gives_the_cursor_back(run, monkeypatch):
    def interrupted(bar):
        bar.live.start()
        raise KeyboardInterrupt

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("fastpoly.cli.console.BAR_DELAY", 0)
    monkeypatch.setattr("rich.progress.Progress.start", interrupted)
    result = run("polyominoes 30 --count --timeout 20")
    assert result.status == 130
    assert "\x1b[?25h" in result.err
