"""Short proofs that a model has no solution, which also leave it smaller and weighed."""

import math
import operator
from typing import NamedTuple

from fastpoly.cover.kernels.backtrack.walks import dive
from fastpoly.cover.kernels.lp.residues import Residues, refutes_modulo
from fastpoly.cover.kernels.lp.scaling import Scaling, refutes, rounded
from fastpoly.cover.model import Model
from fastpoly.cover.presolve.components import reduce
from fastpoly.cover.steps import RUSH, Steps, run_through, to_the_end
from fastpoly.search import SearchControl

SCALING_RATE = 1.5  # what one step of that kernel is worth
MOST_ROUNDS = 20_000  # of scaling, after which no colouring is expected
REFUTING_STEPS = 20_000_000  # that why_not, or a long count, may spend in looking for one
RESIDUE_STEPS = 20  # for each entry and prime: what they may spend on a modular colouring
SETTLED_ERROR = 1e-4  # weights that change by less in a round are those of a fractional cover
STALLED = 0.85  # scaling hurries while half as many rounds again leave this much of its error
WILD_ERROR = 0.02  # or while its error is above this,
WILD_STEPS = 3_000_000  # for at most so many steps
_FEWEST_ROUNDS = 6
_PRECISION = 1 << 20  # the largest weight of a colouring
_EXPONENTS = {2: 7, 3: 4, 5: 3, 7: 2}  # by prime: the highest power that a modulus can be


class Modular(NamedTuple):
    """Modulo a power of the prime, every option weighs 0 and the items that must be used do not."""

    prime: int
    modulus: int
    weights: list[int]


def modular_coloring(model: Model, most: float = math.inf) -> Steps[Modular | None]:
    """Each prime gets at most so many steps."""
    for prime, exponent in _EXPONENTS.items():
        if found := (yield from _modulo(model, prime, exponent, most)):
            return found
    return None


def simplest(model: Model, coloring: Modular, most: float) -> Steps[Modular]:
    """One with the least power of its prime."""
    for exponent in range(1, _EXPONENTS[coloring.prime]):
        if found := (yield from _modulo(model, coloring.prime, exponent, most)):
            return found
    return coloring


def _modulo(model: Model, prime: int, exponent: int, most: float) -> Steps[Modular | None]:
    residues = Residues(model, prime, exponent)
    yield from to_the_end(residues, most=most)
    if (weights := residues.weights()) is None:
        return None
    assert refutes_modulo(model, weights, prime**exponent), "a wrong colouring; please report this input"
    return Modular(prime, prime**exponent, memoryview(weights).cast("i").tolist())


def is_refuted(model: Model, control: SearchControl) -> bool:
    """Whether a short proof shows that there is no solution. It is for counts, and takes little beside one."""
    if found := run_through(dive(model), control):
        return found.solution is None
    if run_through(reduce(model), control).starved >= 0:
        return True
    if run_through(modular_coloring(model, RESIDUE_STEPS * model.n_entries), control):
        return True
    rounds = rounds_within(model, REFUTING_STEPS)
    return run_through(Weighing(model).run(rounds, is_hasty=True), control)


def rounds_within(model: Model, steps: int, most: int = MOST_ROUNDS) -> int:
    """The rounds of scaling that take so many steps, but at least the first few."""
    return min(max(steps // (model.n_entries // 2 + 1), _FEWEST_ROUNDS), most)


class _Rounds(NamedTuple):
    """A scaling as a kernel that ends after some rounds."""

    scaling: Scaling
    first: int
    rounds: int

    @property
    def work(self) -> int:
        return self.scaling.work - self.first

    def run(self, effort: int) -> bool:
        return self.scaling.run(effort, self.rounds)


class Weighing:
    """Scales a model's weights, and looks at whether their drift is a colouring that refutes it."""

    def __init__(self, model: Model, is_tiling: bool = True) -> None:
        """Only on a board do weights that settle slowly point to a colouring."""
        self._model, self._scaling, self._is_tiling = model, Scaling(model), is_tiling
        self._error = math.inf  # of the rounds before the latest
        self.weights = [0.0] * model.n_items
        self.coloring: list[float] | None = None  # by item; the largest is 1 or -1

    def run(self, rounds: int, is_hasty: bool = False) -> Steps[bool]:
        """Go on to so many rounds in all. True if there is a colouring. If hasty, stop once the weights calm down."""
        scaling, model = self._scaling, self._model
        while self.coloring is None and scaling.rounds < rounds and scaling.error > SETTLED_ERROR:
            goal = min(scaling.rounds * 3 // 2 + _FEWEST_ROUNDS, rounds)
            # Weights that change much, or keep changing at one pace, may be running away.
            is_wild = scaling.error > WILD_ERROR and scaling.work < WILD_STEPS
            is_stalled = scaling.error > STALLED * self._error
            is_calm = 2 * scaling.error < WILD_ERROR and scaling.error * scaling.rounds < 1
            if is_hasty and is_calm and not is_stalled:
                break
            rate = 1 / RUSH if is_wild or (is_stalled and self._is_tiling) else 1
            self._error = scaling.error
            for steps in to_the_end(_Rounds(scaling, scaling.work, goal), SCALING_RATE):
                yield steps * rate
            before, self.weights = self.weights, scaling.logarithms()
            drift = list(map(operator.sub, self.weights, before))
            largest = max(map(abs, drift), default=0) or math.inf
            if refutes(model, rounded(drift, _PRECISION / largest)):
                self.coloring = [weight / largest for weight in drift]
            yield rate * (model.n_entries / 3 + 30 * model.n_items)
        return self.coloring is not None
