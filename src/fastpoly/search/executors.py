"""Calls through an executor, and what can go wrong with them."""

import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import contextmanager, suppress
from typing import Any, Generic, TypeVar

from fastpoly._log import warn
from fastpoly.errors import FastpolyError

K = TypeVar("K")
T = TypeVar("T")

POLL_SECONDS = 0.02
_SAME_RELEASE = "every worker, and a Dask scheduler, needs the same release of fastpoly as the caller"


class ExecutorError(FastpolyError, RuntimeError):
    """The executor cannot do the work."""


def release() -> str:
    return str(sys.modules["fastpoly"].__version__)


def pickled(function: Callable[..., object], *arguments: object) -> tuple[str, bytes]:
    """The first arguments of `call_pickled`. A worker compares releases before it unpickles anything."""
    return release(), pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)


def call_pickled(wanted: str, call: bytes, *more: object) -> object:
    if wanted != release():
        raise ExecutorError(f"a worker has fastpoly {release()}, and the caller {wanted}: {_SAME_RELEASE}")
    function, arguments = pickle.loads(call)
    return function(*arguments, *more)


def call_in_file(wanted: str, path: str) -> None:
    """Replace the pickled call that a file holds by its pickled result."""
    with open(path, "rb") as file:
        result = call_pickled(wanted, file.read())
    with open(path, "r+b") as file:
        pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
        file.truncate()


def is_dask_client(executor: object) -> bool:
    return callable(getattr(executor, "get_executor", None))


class Calls(Generic[K, T]):
    """The calls that an executor has not yet answered, each with a tag.

    A process pool's calls and results go through files. Its pipe would wait for ever for the rest of a long
    message from a process that was killed, and so would its `shutdown`.
    """

    def __init__(self, executor: Any) -> None:
        self._executor: Executor = executor.get_executor(pure=False) if is_dask_client(executor) else executor
        pools = sys.modules.get("concurrent.futures.process")
        self._by_file = pools is not None and isinstance(executor, pools.ProcessPoolExecutor)
        self._pending: dict[Future[Any], tuple[K, str]] = {}
        self._files: set[str] = set()

    def __len__(self) -> int:
        return len(self._pending)

    def submit(self, tag: K, function: Callable[..., T], *arguments: object) -> None:
        wanted, call = pickled(function, *arguments)
        with explained():
            if not self._by_file:
                self._pending[self._executor.submit(call_pickled, wanted, call)] = tag, ""
                return
            handle, path = tempfile.mkstemp(prefix="fastpoly-")
            self._files.add(path)
            with open(handle, "wb") as file:
                file.write(call)
            self._pending[self._executor.submit(call_in_file, wanted, path)] = tag, path

    def results(self) -> Iterator[tuple[K, T]]:
        """Of those that are done, after a short wait for one."""
        for future in finished(self._pending):
            tag, path = self._pending.pop(future)
            with explained():
                result = future.result()
                if path:
                    with open(path, "rb") as file:
                        result = pickle.load(file)
                    self._remove(path)
            yield tag, result

    def cancel(self) -> None:
        """A call whose file is gone fails at once. Before Python 3.12, a cancelled one hangs a pool that breaks."""
        for path in list(self._files):
            self._remove(path)
        for future in () if self._by_file else self._pending:
            future.cancel()

    def _remove(self, path: str) -> None:
        self._files.remove(path)
        with suppress(OSError):
            os.unlink(path)


def finished(futures: Collection[Future[T]]) -> list[Future[T]]:
    """Those that are done, after a short wait for one. `wait` itself never learns of a cancelled future."""
    wait(futures, POLL_SECONDS, FIRST_COMPLETED)
    return [future for future in futures if future.done()]


def warn_of_broken(error: Exception) -> None:
    message = (
        f"the executor is broken ({error}); the rest of the count, with the lost work, runs in this process"
    )
    warn(message, RuntimeWarning)


@contextmanager
def explained() -> Iterator[None]:
    """Turn the ways in which executors fail into an ExecutorError. Errors of the work itself pass through."""
    try:
        yield
    except CancelledError as error:
        raise ExecutorError(
            "the executor cancelled the work: it was shut down, or lost its scheduler"
        ) from error
    except (ImportError, AttributeError) as error:
        raise ExecutorError(f"a worker cannot load the work ({error}): {_SAME_RELEASE}") from error
    except Exception as error:
        is_dasks = type(error).__module__.startswith("distributed")
        if not (type(error) is RuntimeError or isinstance(error, OSError) or is_dasks):
            raise
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ExecutorError(f"the executor cannot do the work: {cause}") from error
