"""The checkpoint file. Its format is a promise; docs/checkpoint-format.md describes it."""

import contextlib
import hashlib
import json
import os
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO

from fastpoly._checks import show
from fastpoly._log import warn
from fastpoly.errors import InputError, SearchTimeout
from fastpoly.search import files
from fastpoly.search.merging.batches import Batch, States, joined
from fastpoly.search.protocols import FIRST_CUT, Job, Product, Unit
from fastpoly.search.tasks import STORED_STATES, UNTOUCHED, PartialCount, Task, has_stored_states

FORMAT = "fastpoly checkpoint"
VERSION = 3
_MAX_JSON_BYTES, _PIECE_BYTES = 1 << 30, 1 << 16
_FRAME = struct.Struct("<IIQ")  # level, limbs, bytes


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

    def open(self, problem: bytes, cut: str, n_jobs: int) -> list[PartialCount]:
        """The count of each job. A new file is written at once, so that a bad path shows at once."""
        self._problem, self._cut = hashlib.sha256(problem).hexdigest(), cut
        self._methods, self._digests = [""] * n_jobs, [""] * n_jobs
        with self._reading():
            if os.path.exists(self._path):
                content = self._content()
                if content["problem"] != self._problem:
                    raise self._refusal("belongs to another problem")
                files.remove_drafts(self._path)
                if not n_jobs:
                    return []
                if content["jobs"]:
                    counts = self._counts(content)
                    if any(count.tasks for count in counts):
                        files.check_replaceable(self._path)
                    return counts
            counts = [UNTOUCHED] * n_jobs
            files.remove_drafts(self._path)
            self._write(counts)
        return counts

    def method(self, index: int) -> str:
        return self._methods[index]

    def begin(self, index: int, job: Job | Product) -> None:
        """Note the job's method and model. Saved work is refused unless it refers to the same ones."""
        if self._methods[index] not in ("", job.method):
            raise self.unknown_method()
        digest = hashlib.sha256(job.digest()).hexdigest()
        if self._digests[index] not in ("", digest):
            raise self._refusal("refers to a model that this release numbers in another way")
        self._methods[index], self._digests[index] = job.method, digest

    def replace(self, index: int, product: Product) -> None:
        """Note the next stage of a product."""
        self._methods[index] = self._digests[index] = ""
        self.begin(index, product)

    def states(self) -> States:
        """What `STORED_STATES` stands for. Each batch is checked before it is given out."""
        with self._reading():
            content = self._content()
            return States(int(content["state_bytes"]), self._batches(content["checksum"]))

    def save(self, counts: Sequence[PartialCount], states: States | None = None) -> bool:
        """Replace the file. A failure is a warning, since stopping would lose more than going on."""
        try:
            self._write(counts, states)
        except SearchTimeout:
            raise
        except OSError as error:
            cause = error.strerror or error
            message = f"cannot write the checkpoint {self.name} ({cause}); the previous file is kept"
            warn(message, RuntimeWarning)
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
        if not os.path.isfile(self._path):
            raise self._refusal("is not a fastpoly checkpoint")
        with open(self._path, "rb") as file:
            content = json.loads(_head(file))
        if content["format"] != FORMAT:
            raise self._refusal("is not a fastpoly checkpoint")
        if content["version"] not in range(1, VERSION + 1):
            raise self._refusal(f"has format version {show(content['version'])}, which this release lacks")
        if content["checksum"] != _checksum({key: content[key] for key in content if key != "checksum"}):
            raise self._refusal("is damaged: its checksum does not match")
        return content

    def _batches(self, checksum: str) -> Iterator[Batch]:
        with self._reading(), open(self._path, "rb") as file:
            _head(file)
            crc, end = zlib.crc32(checksum.encode()), os.fstat(file.fileno()).st_size
            while len(head := file.read(_FRAME.size)) == _FRAME.size:
                level, limbs, size = _FRAME.unpack(head)
                data = file.read(size) if size < end - file.tell() else b""
                crc = zlib.crc32(data, zlib.crc32(head, crc))
                if file.read(4) != crc.to_bytes(4, "little"):
                    break
                if not limbs:
                    return
                yield level, limbs, data
            raise self._refusal("is damaged: its states are cut short, or do not match their checksum")

    def _counts(self, content: Any) -> list[PartialCount]:
        if len(content["jobs"]) != len(self._methods) or content.get("cut", FIRST_CUT) != self._cut:
            raise self.unknown_method()
        counts = [
            PartialCount(_number(job["tally"]), tuple(map(_task, job["tasks"]))) for job in content["jobs"]
        ]
        tasks = [task for count in counts for task in count.tasks[::-1]]
        if any(has_stored_states(task.unit) for task in tasks[1:]):
            raise ValueError("only the work that comes next can have states")
        for index, job in enumerate(content["jobs"]):
            if counts[index] != UNTOUCHED:
                self._methods[index], self._digests[index] = str(job["method"]), str(job.get("digest", ""))
        return counts

    def _refusal(self, reason: str) -> InputError:
        return InputError(f"the checkpoint {self.name} {reason}; it is left as it is")

    def _write(self, counts: Sequence[PartialCount], states: States | None = None) -> None:
        assert (states is not None) == any(
            has_stored_states(task.unit) for count in counts for task in count.tasks
        )
        jobs = [
            {
                "method": method,
                "digest": digest,
                "tally": f"{tally:x}",
                "tasks": [{"unit": _unit_text(task.unit), "share": task.share} for task in tasks],
            }
            for method, digest, (tally, tasks) in zip(self._methods, self._digests, counts, strict=True)
        ]
        content = {
            "format": FORMAT,
            "version": VERSION,
            "problem": self._problem,
            "cut": self._cut,
            "jobs": jobs,
        }
        if states:
            content["state_bytes"] = states.size
        checksum = _checksum(content)
        text = json.dumps({**content, "checksum": checksum}, indent=1) + "\n"
        files.replace(self._path, chain([text.encode()], _frames(states.batches, checksum) if states else ()))


def _checksum(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _number(digits: str) -> int:
    number = int(digits, 16)
    if number < 0:
        raise ValueError(digits)
    return number


def _unit_text(unit: Unit) -> str:
    return " ".join("states" if n < 0 else f"{n:x}" for n in unit)


def _task(content: Any) -> Task:
    words = str.split(content["unit"])
    stored = words[-1:] == ["states"]
    unit = tuple(map(_number, words[: len(words) - stored])) + STORED_STATES * stored
    return Task(unit, float(content["share"]), large=stored)


def _head(file: BinaryIO) -> bytes:
    """The JSON at the start of a file. The file is left after the zero byte that ends it, if there is one."""
    pieces: list[bytes] = []
    while (piece := file.read(_PIECE_BYTES)) and len(pieces) < _MAX_JSON_BYTES // _PIECE_BYTES:
        text, zero, _ = piece.partition(b"\0")
        pieces.append(text)
        if zero:
            file.seek(len(text) + 1 - len(piece), os.SEEK_CUR)
            break
    return b"".join(pieces)


def _frames(batches: Iterable[Batch], checksum: str) -> Iterator[bytes]:
    """Each CRC goes on from the one before, so frames cannot be dropped, repeated, or taken from another file."""
    crc = zlib.crc32(checksum.encode())
    yield b"\0"
    for level, limbs, data in chain(joined(batches), [(0, 0, b"")]):
        head = _FRAME.pack(level, limbs, len(data))
        crc = zlib.crc32(data, zlib.crc32(head, crc))
        yield from (head, data, crc.to_bytes(4, "little"))
