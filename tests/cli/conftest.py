import io
import json
import shlex
import sys
from typing import NamedTuple

import pytest

from fastpoly.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """`run("tile 2x2 I2:2")` runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = main(shlex.split(line))
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def refused(run):
    """`refused(line, cause)` checks that a command line fails with nothing but a message naming `cause`."""

    def refused(line, cause, status=2, stdin=b""):
        result = run(line, stdin)
        assert (result.status, result.out) == (status, "")
        assert cause in result.err.splitlines()[0]

    return refused
