"""Replacing a file so that a crash at any moment leaves the old one or the new one."""

import os
import re
import stat
import sys
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

_SYNC_BYTES = 16 << 20  # a long file is synced as it grows, since nothing can interrupt a sync
_PATIENCE = (0.01, 0.05, 0.2)  # seconds to wait on Windows, where any reader blocks a rename


def check_replaceable(path: str) -> None:
    """OSError if no file can be made beside `path`."""
    with _draft(path):
        pass


def remove_drafts(path: str) -> None:
    """Remove the drafts of `path` that a killed process left."""
    folder, base = os.path.split(path)
    pattern = re.compile(re.escape(_draft_prefix(base)) + r"[0-9a-f]{12}\.tmp")
    with suppress(OSError):
        for name in filter(pattern.fullmatch, os.listdir(folder)):
            with suppress(OSError):
                os.unlink(os.path.join(folder, name))


def replace(path: str, pieces: Iterable[bytes]) -> None:
    with _draft(path) as (name, file):
        unsynced = 0
        for piece in pieces:
            unsynced += file.write(piece)
            if unsynced > _SYNC_BYTES:
                _sync(file)
                unsynced = 0
        _sync(file)
        file.close()
        _rename(name, path)
    _sync_folder(os.path.dirname(path))


def _draft_prefix(base: str) -> str:
    """Short enough for any file system, and different for each file."""
    return f".{base}." if len(base) <= 48 else f".{base[:48]}.{zlib.crc32(os.fsencode(base)):08x}."


@contextmanager
def _draft(path: str) -> Iterator[tuple[str, BinaryIO]]:
    """A new hidden file beside `path`, with its permissions if it exists. It is removed unless it is renamed."""
    folder, base = os.path.split(path)
    name = os.path.join(folder, f"{_draft_prefix(base)}{os.urandom(6).hex()}.tmp")
    old = os.stat(path) if sys.platform != "win32" and os.path.exists(path) else None
    try:
        with open(
            name, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)
        ) as file:
            if old and sys.platform != "win32":
                for owner in -1, old.st_uid:  # only root may give a file away
                    with suppress(OSError):
                        os.fchown(file.fileno(), owner, old.st_gid)
                with suppress(OSError):  # some file systems have no permissions
                    os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            yield name, file
    finally:
        with suppress(OSError):
            os.unlink(name)


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _rename(source: str, target: str) -> None:
    for seconds in _PATIENCE if sys.platform == "win32" else ():
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(seconds)
    return os.replace(source, target)


def _sync_folder(folder: str) -> None:
    """Make the rename last. Windows, and some file systems, cannot open or sync a folder."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
