"""Listing the tilings of a Statement."""

from collections.abc import Iterator

from fastpoly.cover.planning.listing import list_covers
from fastpoly.search import Watch
from fastpoly.tiling import division, symmetry
from fastpoly.tiling.decoding import Decoder
from fastpoly.tiling.numbering import Numbering, Statement
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.solution import Solution


def list_tilings(
    statement: Statement, up_to_symmetry: bool, watch: Watch, seed: int | None = None
) -> Iterator[Solution]:
    numbering = Numbering(statement)
    if why_not(numbering, thorough=False):
        return
    parts = division.divide(numbering, symmetry.symmetries(numbering) if up_to_symmetry else [])
    decoder = Decoder(numbering)
    for done, part in enumerate(parts):
        with watch.part(done / len(parts), (done + 1) / len(parts)):
            for cover in list_covers(part.model(numbering), watch, numbering.orders(), seed):
                options = cover if part.options is None else [part.options[option] for option in cover]
                if symmetry.is_first_of_class(numbering, options, part.group):
                    yield decoder.solution(options)


def is_tileable(statement: Statement, watch: Watch) -> bool:
    numbering = Numbering(statement)
    if why_not(numbering, thorough=False):
        return False
    return next(list_covers(numbering.model, watch, numbering.orders()), None) is not None
