"""Calls through an executor, and what can go wrong with them."""

import pickle
import sys
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from typing import TypeVar, cast

from fastpoly._log import warn
from fastpoly.errors import FastpolyError

T = TypeVar("T")

POLL_SECONDS = 0.02
_SAME_RELEASE = "every worker, and a Dask scheduler, needs the same release of fastpoly as the caller"


class ExecutorError(FastpolyError, RuntimeError):
    """The executor cannot do the work."""


def release() -> str:
    return str(sys.modules["fastpoly"].__version__)


def sealed(function: Callable[..., object], *arguments: object) -> tuple[str, bytes]:
    """The first arguments of `call_sealed`. A worker compares releases before it unpickles anything."""
    return release(), pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)


def call_sealed(wanted: str, call: bytes, *more: object) -> object:
    if wanted != release():
        raise ExecutorError(f"a worker has fastpoly {release()}, and the caller {wanted}: {_SAME_RELEASE}")
    function, arguments = pickle.loads(call)
    return function(*arguments, *more)


def submit(executor: Executor, function: Callable[..., T], *arguments: object) -> Future[T]:
    call = sealed(function, *arguments)
    with explained():
        return cast("Future[T]", executor.submit(call_sealed, *call))


def finished(futures: Collection[Future[T]]) -> list[Future[T]]:
    """Those that are done, after a short wait for one. `wait` itself never learns of a cancelled future."""
    wait(futures, POLL_SECONDS, FIRST_COMPLETED)
    return [future for future in futures if future.done()]


def result_of(future: Future[T]) -> T:
    with explained():
        return future.result()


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
        if type(error) is not RuntimeError and not type(error).__module__.startswith("distributed"):
            raise
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ExecutorError(f"the executor cannot do the work: {cause}") from error
