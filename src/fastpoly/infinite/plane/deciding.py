"""`plane`: the searches for a period and for coronas take turns."""

from collections.abc import Iterable
from itertools import chain

from fastpoly._checks import flag
from fastpoly._public import documented
from fastpoly.cover.portfolio.scheduler import Scheduler, Subsolver
from fastpoly.cover.steps import Found, Steps, run_through
from fastpoly.errors import InputError, LimitError, SearchTimeout
from fastpoly.infinite.plane.copies import Copy, Orientations
from fastpoly.infinite.plane.heesch import CoronaSearch, HeeschNumbers
from fastpoly.infinite.plane.periods import PeriodicTiling, PeriodSearch, is_tiling, tidied
from fastpoly.infinite.plane.verdict import PlaneVerdict
from fastpoly.search import ProgressCallback, SearchControl
from fastpoly.search.control import memory_budget
from fastpoly.shapes import Shape, Source, layout_of
from fastpoly.tiling import Placement

_PERIOD_SHARE = 0.5
_HEAD_START = 100_000  # steps, within which most shapes that tile have shown a period


@documented
def plane(
    shape: Source,
    flip: bool | None = None,
    *,
    lattice: str | None = None,
    timeout: float | None = None,
    workers: int = 1,
    progress: ProgressCallback | None = None,
    memory: int | None = None,
) -> PlaneVerdict:
    """Whether copies of one shape tile the plane: a period, or else its Heesch numbers.

    A shape that tiles only without a period is never settled, so give a `timeout` where that may be.

    Parameters
    ----------
    shape : Shape, str or cells
        A flat shape of squares, hexagons or triangles, with up to 1,024 cells and 256 across.
    flip : bool, optional
        Whether copies may be mirrored, as by default they may. They may always be rotated.
    lattice : str, optional
        The lattice of a `shape` that is not yet a Shape; by default "square".

    Returns
    -------
    PlaneVerdict

    Raises
    ------
    InputError
        If the shape is not flat.
    LimitError
        If the shape is too large, or both searches run out of `memory`.
    SearchTimeout
        Its message says how many copies and coronas have been tried.

    Examples
    --------
    >>> verdict = plane("F5")
    >>> verdict.tiles, len(verdict.placements)
    (True, 2)
    >>> plane("#...#/#####")
    <PlaneVerdict: does not tile, with Heesch number 1>
    """
    control, budget = SearchControl(timeout, workers, progress), memory_budget(memory)
    piece = shape if isinstance(shape, Shape) and lattice is None else Shape(shape, lattice)
    layout = layout_of(piece)
    if layout.dimensions != 2:
        raise InputError(f"the plane takes a flat shape of squares, hexagons or triangles, not {piece!r}")
    orientations = Orientations(layout.lattice, layout.form, None if flip is None else flag(flip, "flip"))
    periods, coronas = PeriodSearch(orientations, budget // 4), CoronaSearch(orientations, budget // 3)
    searches = [
        Subsolver("periods", _within_memory(periods.find()), share=_PERIOD_SHARE),
        Subsolver("coronas", _within_memory(coronas.exhaust()), delay=_HEAD_START),
    ]
    found = None
    try:
        found = Scheduler(searches).run(control)
        if found is None:
            raise MemoryError
        outcome = found.solution or run_through(coronas.heesch_numbers(), control)
    except (SearchTimeout, MemoryError) as error:
        tried = f"no period has up to {periods.excluded} copies, and the coronas so far number {coronas.most}"
        if found:
            tried = f"the shape does not tile with any number of copies, and its coronas number at most {coronas.most}"
        if isinstance(error, MemoryError):
            raise LimitError(
                f"the search needs more than the {budget:,} bytes of `memory`: {tried}"
            ) from None
        raise SearchTimeout(f"{error}: {tried}") from None
    control.finish()
    return _verdict(piece, orientations, outcome)


def _verdict(
    piece: Shape, orientations: Orientations, outcome: PeriodicTiling | HeeschNumbers
) -> PlaneVerdict:
    def placed(copies: Iterable[Copy]) -> tuple[Placement, ...]:
        return tuple([Placement(piece, orientations.cells_of(copy)) for copy in copies])

    if isinstance(outcome, HeeschNumbers):
        heesch, with_holes, patch = outcome
        levels = tuple(level for level, corona in enumerate(patch) for _ in corona)
        return PlaneVerdict(piece, placed(chain(*patch)), None, heesch, with_holes, levels)
    tiling = tidied(outcome, orientations)
    if not is_tiling(tiling, orientations):
        raise AssertionError(f"the period that was found for {piece!r} is wrong")
    return PlaneVerdict(piece, placed(tiling.copies), tiling.period)


def _within_memory(search: Steps[PeriodicTiling | None]) -> Steps[Found[PeriodicTiling] | None]:
    """A search that runs out of memory leaves the other to go on."""
    try:
        return Found((yield from search))
    except MemoryError:
        return None
