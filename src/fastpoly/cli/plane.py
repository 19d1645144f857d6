"""`fastpoly plane`: whether shapes tile the plane."""

from __future__ import annotations

import argparse
import contextlib
import signal
from collections import Counter
from collections.abc import Generator
from functools import partial
from typing import TYPE_CHECKING, Any

import fastpoly
from fastpoly import Progress, Shape
from fastpoly.cli.console import Console, Status, harmless
from fastpoly.cli.flags import Args, command
from fastpoly.cli.pictures import save_picture
from fastpoly.cli.pieces import pieces_of
from fastpoly.cli.searching import keywords
from fastpoly.errors import InputError, LimitError, SearchTimeout
from fastpoly.search import SearchControl
from fastpoly.shapes import picture_of
from fastpoly.tiling.exporting import piece_data

if TYPE_CHECKING:
    from multiprocessing.synchronize import Event

    from fastpoly.cli.flags import Commands

_FEWEST_FOR_PROCESSES = 40  # shapes; fewer seldom repay the start of a pool
_MOST_PROCESSES = 61  # that Windows can wait for
_LARGEST_BATCH = 8
_POLL_SECONDS = 0.05
_stop: Event | None = None  # in a process of the pool


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "plane",
        _plane,
        "find a period with which a shape tiles the plane, or else its Heesch number",
        "fastpoly plane F5 -o period.svg",
        "fastpoly plane '#...#/#####'",
        "fastpoly polyominoes 9 --no-holes | fastpoly plane - --timeout 10",
    )
    parser.add_argument(
        "shapes",
        nargs="+",
        metavar="SHAPE",
        help="a name, a set, a picture, a file of them, or - for standard input; each has its own --timeout",
    )
    parser.add_argument(
        "--flip", action=argparse.BooleanOptionalAction, help="copies may be mirrored (default: yes)"
    )
    parser.add_argument(
        "--lattice", default="square", metavar="NAME", help="square, hex or triangle (default: square)"
    )
    parser.add_shared(output="the period or the coronas", memory=True)


def _plane(args: Args, console: Console) -> Status:
    listed = pieces_of(args.shapes, args.lattice)
    if not listed:
        raise InputError("no shape was given")
    flip = False if args.flip is None and any(entry.one_sided for entry in listed) else args.flip
    options = {**keywords(args, console), "flip": flip, "memory": args.memory}
    if len(listed) > 1:
        if args.output is not None:
            raise InputError(f"--output draws one shape, and {len(listed):,} were given")
        return _survey([entry.piece for entry in listed], options, args.json, console)
    verdict = fastpoly.plane(listed[0].piece, **options)
    if args.json:
        console.json(**_record(verdict))
    else:
        console.draw(verdict)
        shifts = ", shifted by {} and {}".format(*verdict.period) if verdict.period else ""
        console.print(verdict.summary + shifts)
    save_picture(args, verdict)
    return Status.DONE if verdict.tiles else Status.NO


def _record(verdict: fastpoly.PlaneVerdict) -> dict[str, Any]:
    return {
        **piece_data(verdict.shape),
        **{
            name: getattr(verdict, name)
            for name in ("tiles", "period", "heesch", "heesch_with_holes", "coronas")
        },
        "summary": verdict.summary,
        "placements": [sorted(placement.cells) for placement in verdict.placements],
    }


def _survey(shapes: list[Shape], options: dict[str, Any], as_json: bool, console: Console) -> Status:
    """A line for each shape, in their order, and then the tallies."""
    SearchControl(options["timeout"])  # a bad one is refused before any output
    control = SearchControl(None, options.pop("workers"), options.pop("progress"))
    for shape in shapes:
        if len(min(shape.cells)) != 2:
            fastpoly.plane(shape)  # it says why not
    tallies: Counter[bool | None] = Counter()
    with (
        console.json_list("shapes") if as_json else contextlib.nullcontext() as add,
        contextlib.closing(_records(shapes, options, control)) as records,
    ):
        for shape, record in zip(shapes, records, strict=True):
            tallies[record["tiles"]] += 1
            label = harmless(shape.name or picture_of(shape, None))
            add(record) if add else console.print(f"{label}\t{record['summary']}")
    console.remark(f"{tallies[True]:,} tile, {tallies[False]:,} do not, {tallies[None]:,} are unsettled")
    return Status.LIMIT if tallies[None] else Status.DONE


def _records(
    shapes: list[Shape], options: dict[str, Any], control: SearchControl
) -> Generator[dict[str, Any], None, None]:
    """Most of the work on a small shape is Python's, so many shapes go to processes, not threads."""
    if control.workers == 1 or len(shapes) < _FEWEST_FOR_PROCESSES:
        for done, shape in enumerate(shapes):
            report = partial(_report, control, done / len(shapes))
            yield from _settled([shape], {**options, "workers": control.workers, "progress": report})
        return
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait

    context = multiprocessing.get_context("spawn")
    stop, size = context.Event(), min(_LARGEST_BATCH, 1 + len(shapes) // (16 * control.workers))
    pool = ProcessPoolExecutor(min(control.workers, _MOST_PROCESSES), context, _join_pool, (stop,))
    try:
        options = {**options, "progress": _end_if_stopped}
        batches = [
            pool.submit(_settled, shapes[at : at + size], options) for at in range(0, len(shapes), size)
        ]
        for done, batch in enumerate(batches):
            control.check(done / len(batches))
            while not wait([batch], _POLL_SECONDS).done:
                control.check(done / len(batches))
            yield from batch.result()
    except BrokenExecutor:
        raise LimitError("a worker process was killed: try fewer --workers, or less --memory") from None
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _settled(shapes: list[Shape], options: dict[str, Any]) -> list[dict[str, Any]]:
    records = []
    for shape in shapes:
        try:
            records.append(_record(fastpoly.plane(shape, **options)))
        except (SearchTimeout, LimitError) as error:
            records.append({**piece_data(shape), "tiles": None, "summary": f"unsettled: {error}"})
    return records


def _report(control: SearchControl, fraction: float, _: Progress) -> None:
    control.check(fraction)


def _join_pool(stop: Event) -> None:
    """Ctrl-C is for the command, which then sets `stop`. If the command is killed, this process ends too."""
    import multiprocessing
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            signal.raise_signal(signal.SIGTERM)

    global _stop
    _stop = stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _end_if_stopped(_: Progress) -> None:
    if _stop is not None and _stop.is_set():
        raise InterruptedError
