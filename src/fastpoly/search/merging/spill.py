"""The records that do not fit in memory. Each level has a temporary file, which no crash can leave behind."""

import errno
import shutil
import tempfile
import threading
from array import array
from collections.abc import Iterator
from contextlib import suppress

from fastpoly.errors import LimitError
from fastpoly.search.merging.batches import Batch, joined

_SPARED_BYTES, _SPARED_SHARE = (
    1 << 30,
    50,
)  # a count leaves free the smaller of 1 GiB and a fiftieth of the disk
_BYTES_BETWEEN_LOOKS = 16 << 20


class _File:
    """`runs` has, for each shard, the start, length and limbs of each run of its records."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile(prefix="fastpoly-")  # noqa: SIM115
        self.runs: dict[int, array[int]] = {}
        self.end, self.moved = 0, False  # whether a read has moved the file away from its end

    def __del__(self) -> None:
        with suppress(AttributeError, OSError):
            self.file.close()

    def read(self, start: int, length: int) -> bytes:
        self.moved = True
        self.file.seek(start)
        data = self.file.read(length)
        if len(data) != length:
            raise OSError(errno.EIO, "a temporary file is cut short")
        return data


class _Explained:
    """Explains the errors of the files."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, OSError):
            raise LimitError(
                f"the states of this count fit neither in memory nor in {tempfile.tempdir or 'a temporary folder'} "
                f"({error.strerror or error}); allow more memory, or set TMPDIR to a disk with more room"
            ) from error


class Spill:
    """Any thread may use it."""

    def __init__(self, key_words: int) -> None:
        self._key_words = key_words
        self._files: dict[int, _File] = {}  # by level
        self._lock, self._explained = threading.Lock(), _Explained()
        self._unchecked = 0  # bytes written since the last look at the free space

    def write(self, shard: int, batches: list[Batch]) -> int:
        """Returns the number of bytes."""
        size = 0
        for level, limbs, data in joined(batches):
            with self._explained, self._lock:
                self._spare_the_disk(len(data))
                if level not in self._files:
                    self._files[level] = _File()
                kept = self._files[level]
                if kept.moved:
                    kept.file.seek(kept.end)
                    kept.moved = False
                kept.file.write(data)
                kept.runs.setdefault(shard, array("q")).extend((kept.end, len(data), limbs))
                kept.end += len(data)
            size += len(data)
        return size

    def records(self, level: int, shard: int) -> int:
        with self._explained, self._lock:
            runs = self._files[level].runs.get(shard, ()) if level in self._files else ()
            return sum(runs[n + 1] // (8 * (self._key_words + runs[n + 2])) for n in range(0, len(runs), 3))

    def read(self, level: int, shard: int) -> Batch | None:
        """Remove a run of a shard's records, if it has any left."""
        with self._explained, self._lock:
            kept = self._files.get(level)
            if kept is None or shard not in kept.runs:
                return None
            start, length, limbs = kept.runs[shard][-3:]
            del kept.runs[shard][-3:]
            if not kept.runs[shard]:
                del kept.runs[shard]
            if not kept.runs:
                del self._files[level]
            return level, limbs, kept.read(start, length)

    def batches(self) -> Iterator[Batch]:
        """All that is kept, while nobody else uses it."""
        for level, kept in self._files.items():
            for runs in kept.runs.values():
                for n in range(0, len(runs), 3):
                    with self._explained, self._lock:
                        data = kept.read(runs[n], runs[n + 1])
                    yield level, runs[n + 2], data

    def _spare_the_disk(self, size: int) -> None:
        self._unchecked += size
        if self._unchecked > _BYTES_BETWEEN_LOOKS:
            self._unchecked = 0
            disk = shutil.disk_usage(tempfile.gettempdir())
            if disk.free < min(_SPARED_BYTES, disk.total // _SPARED_SHARE):
                raise OSError(errno.ENOSPC, "the disk is almost full")
