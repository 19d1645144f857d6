"""From the shared flags to the keywords of a search, and from its results to the output."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor
from typing import Any, TypeVar

from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args
from fastpoly.errors import FastpolyError, InputError
from fastpoly.render import Drawable

S = TypeVar("S")

_CONNECT_SECONDS = 5


def keywords(args: Args, console: Console) -> dict[str, Any]:
    """The keywords that every search takes."""
    return {"timeout": args.timeout, "workers": args.workers, "progress": console.progress}


@contextlib.contextmanager
def counting(args: Args, console: Console) -> Iterator[dict[str, Any]]:
    """The keywords of a count, whose cluster stays connected within the block."""
    options = {**keywords(args, console), "checkpoint": args.checkpoint}
    if "memory" in args:
        options["memory"] = args.memory
    with (
        contextlib.nullcontext() if args.scheduler is None else _cluster(args.scheduler, console) as executor
    ):
        try:
            yield {**options, "executor": executor}
        except KeyboardInterrupt:
            if args.checkpoint is not None:
                console.remark(f"the same command resumes from {args.checkpoint}")
            raise


def report_count(args: Args, console: Console, count: Callable[..., int]) -> Status:
    with counting(args, console) as options:
        total = count(**options)
        console.json(count=total) if args.json else console.print(str(total))
    return Status.DONE


def wanted(args: Args) -> int | None:
    """How many solutions to print at most."""
    limit: int | None = args.limit
    return limit or (None if args.all else 1)


def report_solutions(
    args: Args,
    console: Console,
    solutions: Iterable[S],
    as_json: Callable[[S], object],
    as_text: Callable[[S], str] | None = None,
) -> Status:
    """Print `solutions` as they come, drawn unless there is `as_text`, and save a picture of the first."""
    found = 0
    with console.json_list("solutions") if args.json else contextlib.nullcontext() as add:
        for found, solution in enumerate(solutions, 1):
            if add is not None:
                add(as_json(solution))
            elif as_text is not None:
                console.print("\n" * (found > 1) + as_text(solution))
            elif isinstance(solution, Drawable):
                console.print(end="\n" * (found > 1))
                console.draw(solution)
            if found == 1 and isinstance(solution, Drawable):
                save_picture(args, solution)
    return Status.DONE if found else Status.NO


def save_picture(args: Args, picture: Drawable) -> None:
    if args.output is not None:
        try:
            picture.save(args.output)
        except OSError as error:
            raise InputError(f"cannot write {args.output}: {error.strerror}") from None


@contextlib.contextmanager
def _cluster(address: str, console: Console) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise FastpolyError(
            '--scheduler needs Dask, which is the `cluster` extra: run `pip install "dask[distributed]"`'
        ) from None
    try:
        host, port = get_address_host_port(address, strict=False)
    except ValueError:
        host, port = "", 0
    if not host.strip() or not 0 < port < 1 << 16:
        raise InputError(f"--scheduler needs an address such as tcp://HOST:8786, not {address!r}")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            console.remark(f"the cluster at {address} has no worker yet; the count waits for one")
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, KilledWorker, ImportError) as error:
            raise FastpolyError(
                f"the cluster at {address} could not do the work ({error!r}): "
                "it must stay up, with this release of fastpoly on the scheduler and on each worker"
            ) from None
