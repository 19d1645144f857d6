"""The checkpoint file. Its format is a promise; docs/checkpoint-format.md describes it."""

import contextlib
import hashlib
import json
import os
import tempfile
import warnings
from collections.abc import Sequence
from typing import Any

from fastpoly._checks import show
from fastpoly.errors import InputError
from fastpoly.search.ledger import UNTOUCHED, Account, Task

FORMAT = "fastpoly checkpoint"
VERSION = 1
_MAX_BYTES = 1 << 30


class Checkpoint:
    """The file of one problem. `methods` has a name for each job that is begun, and is "" for the others."""

    def __init__(self, path: str | os.PathLike[str], problem: bytes, n_jobs: int) -> None:
        try:
            self.name = os.fsdecode(path)
            self._path = os.path.realpath(self.name)
        except (TypeError, ValueError):
            self.name = ""
        if not self.name:
            raise InputError(f"checkpoint must be a path, not {show(path)}")
        self._problem = hashlib.sha256(problem).hexdigest()
        self.methods = [""] * n_jobs

    def open(self) -> list[Account]:
        """The account of each job. A new file is written at once, so that a bad path shows at once."""
        try:
            if os.path.exists(self._path):
                return self._read()
            accounts = [UNTOUCHED] * len(self.methods)
            self._write(accounts)
        except OSError as error:
            raise InputError(f"cannot use the checkpoint {self.name}: {error.strerror or error}") from error
        return accounts

    def save(self, accounts: Sequence[Account]) -> bool:
        """Replace the file. A failure is a warning, since stopping would lose more than going on."""
        try:
            self._write(accounts)
        except OSError as error:
            cause = error.strerror or error
            message = f"cannot write the checkpoint {self.name} ({cause}); the previous file is kept"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
            return False
        return True

    def unknown_method(self) -> InputError:
        return self._refusal("was made by a search method that this release lacks")

    def _read(self) -> list[Account]:
        if not os.path.isfile(self._path) or os.path.getsize(self._path) > _MAX_BYTES:
            raise self._refusal("is not a fastpoly checkpoint")
        with open(self._path, "rb") as file:
            data = file.read()
        try:
            return self._accounts(json.loads(data))
        except InputError:
            raise
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            raise self._refusal("is damaged, or is not a fastpoly checkpoint") from None

    def _accounts(self, content: Any) -> list[Account]:
        if content["format"] != FORMAT:
            raise self._refusal("is not a fastpoly checkpoint")
        if content["version"] != VERSION:
            raise self._refusal(f"has format version {show(content['version'])}, which this release lacks")
        if content.pop("checksum") != _checksum(content):
            raise self._refusal("is damaged: its checksum does not match")
        if content["problem"] != self._problem:
            raise self._refusal("belongs to another problem")
        if len(content["jobs"]) != len(self.methods):
            raise self.unknown_method()
        accounts = [
            Account(_number(job["tally"]), tuple(map(_task, job["tasks"]))) for job in content["jobs"]
        ]
        for index, job in enumerate(content["jobs"]):
            if accounts[index] != UNTOUCHED:
                self.methods[index] = str(job["method"])
        return accounts

    def _refusal(self, reason: str) -> InputError:
        return InputError(f"the checkpoint {self.name} {reason}; it is left as it is")

    def _write(self, accounts: Sequence[Account]) -> None:
        jobs = [
            {
                "method": method,
                "tally": f"{tally:x}",
                "tasks": [
                    {"unit": " ".join(f"{n:x}" for n in unit), "share": share} for unit, share in tasks
                ],
            }
            for method, (tally, tasks) in zip(self.methods, accounts, strict=True)
        ]
        content = {"format": FORMAT, "version": VERSION, "problem": self._problem, "jobs": jobs}
        _replace(self._path, json.dumps({**content, "checksum": _checksum(content)}, indent=1) + "\n")


def _checksum(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _number(digits: str) -> int:
    number = int(digits, 16)
    if number < 0:
        raise ValueError(digits)
    return number


def _task(content: Any) -> Task:
    return Task(tuple(map(_number, str.split(content["unit"]))), float(content["share"]))


def _replace(path: str, text: str) -> None:
    """Put `text` at `path` so that a crash at any moment leaves the old file or the new one."""
    folder, name = os.path.split(path)
    handle, draft = tempfile.mkstemp(prefix=f".{name[:64]}.", suffix=".tmp", dir=folder)
    try:
        with open(handle, "w", encoding="ascii") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(draft)
        raise
