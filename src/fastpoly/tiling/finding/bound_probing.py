"""Whether a tiling reaches the bound of an optimum, as a question for the portfolio that finds one tiling."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from fastpoly.cover.aliases import Cover
from fastpoly.cover.portfolio import table
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.steps import Found, Steps
from fastpoly.tiling.decoding import Decoder, cover_of
from fastpoly.tiling.finding import tuning
from fastpoly.tiling.finding.table import own_methods
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.statement import Statement


def probe(numbering: Numbering, costs: Sequence[int], memory: int, total: int) -> Steps[Found[Cover] | None]:
    """A cover that costs just `total`, or a proof that none does. None if that is no plain question of tiling.

    The options of one kind all have the same cost.
    """
    if (statement := _costing(numbering, costs, total)) is None:
        return None
    narrower = Numbering(statement, numbering.control)
    if why_not(narrower, thorough=True):
        return Found(None)
    yield tuning.NUMBERING_STEPS + 10 * narrower.model.n_entries
    own = partial(own_methods, narrower)
    context = Context(narrower.model, narrower.orders, None, lambda: narrower.cells, own, memory=3 * memory)
    found = yield from table.find(context)
    if found is None or found.solution is None:
        return found
    placements = set(Decoder(narrower).placements(found.solution)).difference(statement.placed)
    return Found(cover_of(numbering, placements), found.method)


def _costing(numbering: Numbering, costs: Sequence[int], total: int) -> Statement | None:
    """The tilings that cost `total`, if cost goes by area, and that means no gaps or so many of the only kind.

    Where more than a piece's area would stay empty, that portfolio is no match for the methods that know duals.
    """
    statement = numbering.statement
    options = {
        kind: own for kind in range(len(statement.kinds)) if (own := numbering.placements.of_kind(kind))
    }
    rates = {Fraction(costs[own[0]], statement.kinds[kind].size) for kind, own in options.items()}
    if len(rates) != 1 or 0 in rates:
        return None
    area = total / rates.pop()
    if area == numbering.area and not statement.board.optional and statement.most_gaps is None:
        return statement._replace(gaps=False)
    number, *others = options
    kind = statement.kinds[number]
    copies = area / kind.size + sum(placement.piece == kind.piece for placement in statement.placed)
    if others or copies.denominator > 1 or not max(kind.low, 1) <= copies <= kind.high:
        return None
    if numbering.area - area > kind.size:
        return None
    exact = kind._replace(low=int(copies), high=int(copies))
    return statement._replace(kinds=(*statement.kinds[:number], exact, *statement.kinds[number + 1 :]))
