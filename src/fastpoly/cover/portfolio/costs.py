"""The steps of work that is done in one long turn, and so has to be charged in advance."""

from fastpoly.cover.kernels.backtrack.walks import dive_steps
from fastpoly.cover.model import Model


def planning_cost(model: Model) -> float:
    """Of choosing an engine."""
    return dive_steps(model) + 20 * model.n_entries


def ordering_cost(model: Model) -> float:
    """Of finding a way to scan a model that has no geometry."""
    return 15 * model.n_items * min(model.n_items, 1024)


def lay_out_cost(model: Model, length: int) -> float:
    """Of making the tables of a scan with so many positions."""
    return 8 * model.n_entries + 2_000 * length
