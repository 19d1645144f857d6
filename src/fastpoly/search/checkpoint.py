"""The checkpoint file. Its format is a promise; docs/checkpoint-format.md describes it."""

import contextlib
import hashlib
import json
import os
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from fastpoly._checks import show
from fastpoly.errors import InputError
from fastpoly.search.ledger import UNTOUCHED, Account, Task
from fastpoly.search.protocols import FIRST_CUT, Job, Modelled

FORMAT = "fastpoly checkpoint"
VERSION = 2
_MAX_BYTES = 1 << 30


class Checkpoint:
    """The file of one problem."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        try:
            self.name = os.fsdecode(path)
            self._path = os.path.realpath(self.name)
        except (TypeError, ValueError):
            self.name = ""
        if not self.name:
            raise InputError(f"checkpoint must be a path, not {show(path)}")
        self._problem = self._cut = ""
        self._methods: list[str] = []  # by job: "" until it is begun
        self._digests: list[str] = []

    def cut(self) -> str | None:
        """The name of the way in which the saved count is cut into jobs; None if nothing is saved."""
        with self._reading():
            content = self._content() if os.path.exists(self._path) else None
            return str(content.get("cut", FIRST_CUT)) if content and content["jobs"] else None

    def open(self, problem: bytes, cut: str, n_jobs: int) -> list[Account]:
        """The account of each job. A new file is written at once, so that a bad path shows at once."""
        self._problem, self._cut = hashlib.sha256(problem).hexdigest(), cut
        self._methods, self._digests = [""] * n_jobs, [""] * n_jobs
        with self._reading():
            if os.path.exists(self._path):
                content = self._content()
                if content["problem"] != self._problem:
                    raise self._refusal("belongs to another problem")
                if not n_jobs:
                    return []
                if content["jobs"]:
                    return self._accounts(content)
            accounts = [UNTOUCHED] * n_jobs
            self._write(accounts)
        return accounts

    def method(self, index: int) -> str:
        return self._methods[index]

    def begin(self, index: int, job: Job) -> None:
        """Note the job's method and model. Saved work is refused unless it refers to the same ones."""
        if self._methods[index] not in ("", job.method):
            raise self.unknown_method()
        digest = hashlib.sha256(job.digest()).hexdigest() if isinstance(job, Modelled) else ""
        if self._digests[index] not in ("", digest):
            raise self._refusal("refers to a model that this release numbers in another way")
        self._methods[index], self._digests[index] = job.method, digest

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

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"cannot use the checkpoint {self.name}: {error.strerror or error}") from error
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            raise self._refusal("is damaged, or is not a fastpoly checkpoint") from None

    def _content(self) -> Any:
        if not os.path.isfile(self._path) or os.path.getsize(self._path) > _MAX_BYTES:
            raise self._refusal("is not a fastpoly checkpoint")
        with open(self._path, "rb") as file:
            content = json.loads(file.read())
        if content["format"] != FORMAT:
            raise self._refusal("is not a fastpoly checkpoint")
        if content["version"] not in (1, VERSION):
            raise self._refusal(f"has format version {show(content['version'])}, which this release lacks")
        if content.pop("checksum") != _checksum(content):
            raise self._refusal("is damaged: its checksum does not match")
        return content

    def _accounts(self, content: Any) -> list[Account]:
        if len(content["jobs"]) != len(self._methods) or content.get("cut", FIRST_CUT) != self._cut:
            raise self.unknown_method()
        accounts = [
            Account(_number(job["tally"]), tuple(map(_task, job["tasks"]))) for job in content["jobs"]
        ]
        for index, job in enumerate(content["jobs"]):
            if accounts[index] != UNTOUCHED:
                self._methods[index], self._digests[index] = str(job["method"]), str(job.get("digest", ""))
        return accounts

    def _refusal(self, reason: str) -> InputError:
        return InputError(f"the checkpoint {self.name} {reason}; it is left as it is")

    def _write(self, accounts: Sequence[Account]) -> None:
        jobs = [
            {
                "method": method,
                "digest": digest,
                "tally": f"{tally:x}",
                "tasks": [
                    {"unit": " ".join(f"{n:x}" for n in unit), "share": share} for unit, share in tasks
                ],
            }
            for method, digest, (tally, tasks) in zip(self._methods, self._digests, accounts, strict=True)
        ]
        content = {
            "format": FORMAT,
            "version": VERSION,
            "problem": self._problem,
            "cut": self._cut,
            "jobs": jobs,
        }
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
