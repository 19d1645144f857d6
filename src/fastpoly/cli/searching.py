"""From the shared flags to the keywords of a search, and from its results to the output."""

import argparse
import contextlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar

from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, Parser, positive
from fastpoly.cli.pictures import save_picture
from fastpoly.cover.problem import CoverProblem
from fastpoly.errors import FastpolyError, InputError
from fastpoly.render import Drawable

S = TypeVar("S")
P = TypeVar("P", bound=Hashable)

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
            else:
                console.print(end="\n" * (found > 1))
                _show(console, solution, as_text)
            if found == 1 and isinstance(solution, Drawable):
                save_picture(args, solution)
    return Status.DONE if found else Status.NO


def add_questions(parser: Parser, verbs: argparse._MutuallyExclusiveGroup, parts: str) -> None:
    """The flags that `report_question` answers. `verbs` comes from `add_verbs`."""
    verbs.add_argument(
        "--sample", type=positive, metavar="N", help="print N exactly uniform random solutions"
    )
    verbs.add_argument("--most", action="store_true", help=f"print a solution with the most {parts}")
    verbs.add_argument("--fewest", action="store_true", help=f"print a solution with the fewest {parts}")
    verbs.add_argument("--hint", action="store_true", help=f"print the {parts} that every solution holds")
    parser.add_argument("--seed", type=int, metavar="N", help="vary the solution, or repeat a --sample")


def asks_question(args: Args) -> bool:
    """Whether the flags are for `report_question`. One that it would ignore is an InputError."""
    given = {name for name, value in vars(args).items() if value is not None and value is not False}
    asked = next((name for name in ("sample", "most", "fewest", "hint", "seed") if name in given), None)
    if asked is None:
        return False
    for name in "count", "all", "limit", "up_to_symmetry", *["seed"] * (asked not in ("sample", "seed")):
        if name in given:
            raise InputError(f"--{name.replace('_', '-')} does not go with --{asked}")
    return True


def report_question(
    args: Args,
    console: Console,
    problem: CoverProblem[S, P, Any],
    as_json: Callable[[S], object],
    as_text: Callable[[S], str] | None = None,
    *,
    from_parts: Callable[[tuple[P, ...]], S],
    noun: str,
    given: int = 0,
) -> Status:
    """Answer --seed, --sample, --most, --fewest or --hint. The caller explains a Status.NO.

    `from_parts` makes an unfinished solution to show. `noun` is what a part is called, and the user has
    placed `given` of them.
    """
    options = keywords(args, console)

    def report(solution: S | None, remark: str, /, **facts: object) -> None:
        if args.json:
            console.json(**facts)
        elif solution is not None:
            _show(console, solution, as_text)
            console.remark(remark)
        if isinstance(solution, Drawable):
            save_picture(args, solution)

    if args.hint:
        if (parts := problem.forced(**options)) is None:
            report(None, "", forced=None)
            return Status.NO
        more = _counted(len(parts) - given, f"more {noun}" if given else noun)
        report(from_parts(parts), f"{more} forced", forced=as_json(from_parts(parts)))
        return Status.DONE
    if args.most or args.fewest:
        best = (problem.maximize if args.most else problem.minimize)(memory=args.memory, **options)
        if best is None:
            report(None, "", solution=None, value=None, bound=None, proved=True)
            return Status.NO
        most, more = ("most", "more") if args.most else ("fewest", "fewer")
        verdict = (
            f"proved to be the {most}"
            if best.proved
            else f"time ran out, and no solution has {more} than {best.bound}"
        )
        facts = best._asdict() | {"solution": as_json(best.solution)}
        report(best.solution, f"{_counted(best.value, noun)}: {verdict}", **facts)
        return Status.DONE if best.proved else Status.LIMIT

    def found() -> Iterator[S]:
        if args.sample:
            yield from problem.sample(args.sample, seed=args.seed, memory=args.memory, **options)
        elif (solution := problem.solve(seed=args.seed, **options)) is not None:
            yield solution

    return report_solutions(args, console, found(), as_json, as_text)


def _counted(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number > 1)}"


def _show(console: Console, solution: S, as_text: Callable[[S], str] | None) -> None:
    if as_text is not None:
        console.print(as_text(solution))
    elif isinstance(solution, Drawable):
        console.draw(solution)


@contextlib.contextmanager
def _cluster(address: str, console: Console) -> Iterator[object]:
    import logging

    try:
        from distributed import Client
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
    # Dask logs a traceback for a lost scheduler, which the search reports in one line.
    for name in "distributed", "distributed.client":
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            console.remark(f"the cluster at {address} has no worker yet; the count waits for one")
        yield client
