"""The short proofs of a search, in words."""

import math
from collections.abc import Sequence

from fastpoly.cover.kernels.backtrack.walks import dive
from fastpoly.cover.kernels.lp.scaling import option_weights, rounded
from fastpoly.cover.model import pack
from fastpoly.cover.presolve import proofs
from fastpoly.cover.presolve.components import reduce
from fastpoly.cover.steps import Steps, run_through
from fastpoly.tiling.numbering import Numbering

_SCALES = [
    *range(1, 17),
    *(1 << power for power in range(5, 21)),
]  # the largest weight; the smallest that works is shown
_LARGEST_PICTURE = 4096  # cells


def short_proof(numbering: Numbering) -> str | None:
    """A sealed cell, or a weighted or modular colouring. The other proofs must have found nothing."""
    return None if numbering.is_oversized else run_through(_explain(numbering), numbering.control)


def _explain(numbering: Numbering) -> Steps[str | None]:
    model = numbering.model
    if (found := (yield from dive(model))) and found.solution is not None:
        return None
    if (starved := (yield from reduce(model)).starved) >= 0:
        return _sealed(numbering, starved)
    weighing = proofs.Weighing(model)
    if (yield from weighing.run(proofs.rounds_within(model, proofs.REFUTING_STEPS), is_hasty=True)):
        assert weighing.coloring
        drift = weighing.coloring[: numbering.area]
        for scale in _SCALES:
            if sentence := _coloring(numbering, _whole_numbers(drift, scale)):
                return sentence
            yield model.n_entries
    most = max(proofs.REFUTING_STEPS, proofs.RESIDUE_STEPS * model.n_entries)
    modular = yield from proofs.modular_coloring(model, most)
    return _remainders(numbering, (yield from proofs.simplest(model, modular, most))) if modular else None


def _sealed(numbering: Numbering, starved: int) -> str:
    if starved < numbering.area:
        ways = f"covering the cell {numbering.cells[starved]}"
    else:
        kind = numbering.counted[starved - numbering.area]
        is_piece = kind < len(numbering.statement.kinds)
        ways = f"placing the piece {numbering.kinds[kind].describe()}" if is_piece else "leaving a cell empty"
    return f"each way of {ways} seals off a cell that no piece can then cover, or leaves a piece no room"


def _whole_numbers(drift: list[float], scale: int) -> Sequence[int]:
    """From 0 for the heaviest drift to `scale`. Adding one number to all the cells changes no proof."""
    top, spread = max(drift), max(drift) - min(drift) or math.inf
    return memoryview(rounded([top - weight for weight in drift], scale / spread)).cast("i")


def _coloring(numbering: Numbering, weights: Sequence[int]) -> str | None:
    """The proof, in whole numbers, if the pieces at their lightest outweigh the board."""
    padding = [0] * (numbering.model.n_items - numbering.area)
    by_option = memoryview(option_weights(numbering.model, pack([*weights, *padding]))).cast("i")
    lightest = {
        kind: min(map(by_option.__getitem__, numbering.placements.of_kind(kind)))
        for kind, count in enumerate(numbering.n_placements)
        if count and numbering.bounds[kind][1]
    }
    least, total = _least_weight(numbering, lightest), sum(weights)
    if least <= total:
        return None
    each = ", ".join(f"{_name(numbering, kind)} at least {weight}" for kind, weight in lightest.items())
    return (
        f"a weighted colouring gives the cells to fill a weight of {total} in all, and the pieces need at least "
        f"{least}, since wherever they lie they cover: {each}. The weights are:\n{_picture(numbering, weights)}"
    )


def _least_weight(numbering: Numbering, lightest: dict[int, int]) -> int:
    """The pieces that must be used, and the rest of the area at the lowest price for a cell, rounded up."""
    weight = sum(numbering.bounds[kind][0] * least for kind, least in lightest.items())
    area = numbering.area - sum(numbering.bounds[kind][0] * numbering.kinds[kind].size for kind in lightest)
    unit = math.lcm(*(numbering.kinds[kind].size for kind in lightest))
    for kind in sorted(lightest, key=lambda kind: lightest[kind] * unit // numbering.kinds[kind].size):
        (low, high), size = numbering.bounds[kind], numbering.kinds[kind].size
        taken = min(area, (high - low) * size)
        weight, area = weight + -(-taken * lightest[kind] // size), area - taken
    return weight


def _remainders(numbering: Numbering, coloring: proofs.Modular) -> str | None:
    """Wherever a piece lies, its cells make up for the weight of its kind's item."""
    modulus, weights = coloring.modulus, coloring.weights[: numbering.area]
    of_item = dict(zip(numbering.counted, coloring.weights[numbering.area :], strict=True))
    covers = {
        kind: -of_item.get(kind, 0) % modulus
        for kind, count in enumerate(numbering.n_placements)
        if count and numbering.bounds[kind][1]
    }
    total = sum(weights) % modulus
    covered = sum(numbering.bounds[kind][0] * weight for kind, weight in covers.items()) % modulus
    if covered == total or any(
        weight and len(set(numbering.bounds[kind])) > 1 for kind, weight in covers.items()
    ):
        return None  # the model's bounds were tighter, for want of placements
    each = ", ".join(f"{_name(numbering, kind)} {weight}" for kind, weight in covers.items())
    return (
        f"a colouring modulo {modulus} gives the cells to fill a weight of {total} in all, and the pieces {covered}, "
        f"since wherever they lie they cover: {each}. The weights are:\n{_picture(numbering, weights)}"
    )


def _name(numbering: Numbering, kind: int) -> str:
    return numbering.kinds[kind].describe() if kind < len(numbering.statement.kinds) else "an empty cell"


def _picture(numbering: Numbering, weights: Sequence[int]) -> str:
    """By coordinates, with a dot where there is no cell to fill, and a blank line between layers."""
    weight_of = {(0, *cell)[-3:]: str(weight) for cell, weight in zip(numbering.cells, weights, strict=True)}
    layers, rows, cols = (range(min(axis), max(axis) + 1) for axis in zip(*weight_of, strict=True))
    if len(layers) * len(rows) * len(cols) > max(_LARGEST_PICTURE, 4 * numbering.area):
        return " ".join(
            f"{cell}: {weight}" for cell, weight in sorted(zip(numbering.cells, weights, strict=True))
        )
    width = max(map(len, weight_of.values()))
    return "\n\n".join(
        "\n".join(
            " ".join(weight_of.get((layer, row, col), ".").rjust(width) for col in cols) for row in rows
        )
        for layer in layers
    )
