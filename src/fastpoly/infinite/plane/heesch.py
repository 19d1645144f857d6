"""The search for coronas: first a proof that they run out, and then the Heesch numbers."""

import math
from typing import NamedTuple

from fastpoly.cover.steps import Steps, to_the_end
from fastpoly.infinite.plane.copies import Orientations
from fastpoly.infinite.plane.pairs import PairTable
from fastpoly.infinite.plane.patches import CENTRE, Coronas, PatchGeometry
from fastpoly.infinite.plane.surrounding import CoronaSolver

_FIRST_PATIENCE = (
    1_500_000  # steps for a corona before pairs are probed; deeper probes cost more, and wait longer
)
_PROBE_STEPS = 60_000


class HeeschNumbers(NamedTuple):
    without_holes: int | None
    with_holes: int | None
    patch: Coronas


class CoronaSearch:
    """`most` is the number of coronas found so far, with holes allowed anywhere."""

    def __init__(self, orientations: Orientations, memory: int) -> None:
        self._orientations, self._memory = orientations, memory
        self._latest: CoronaSolver | None = None  # that found `most` coronas
        self.most = 0

    def exhaust(self) -> Steps[None]:
        """Add coronas until there can be no more. This ends if and only if the shape does not tile."""
        self._halos = self._orientations.halos()
        self._pairs, probed = PairTable(self._orientations, self._halos), 0
        while True:
            solver = self._solver(self.most + 1)
            patience = _FIRST_PATIENCE * 3**probed if probed < self.most else math.inf
            if not (yield from to_the_end(solver, most=patience)):
                del solver
                probed += 1
                yield from self._probe_pairs(probed)
            elif solver.found:
                self._latest, self.most = solver, self.most + 1
            else:
                return

    def heesch_numbers(self) -> Steps[HeeschNumbers]:
        """After `exhaust`. The patch is a largest one, and has no hole if that can be."""
        geometry = PatchGeometry(self._orientations, self._halos)
        if not geometry.is_disc():
            copies = self._latest.listed(0, True) if self._latest else []
            return HeeschNumbers(None, None, geometry.coronas(copies, self.most))
        largest = None
        for count in range(self.most, 0, -1):
            solver, self._latest = self._latest or self._solver(count), None
            largest = largest or (yield from _without_holes(solver, geometry, count, spared=1))
            if largest and (patch := (yield from _without_holes(solver, geometry, count, spared=0))):
                return HeeschNumbers(count, len(largest) - 1, max(patch, largest, key=len))
        largest = largest or [[CENTRE]]
        return HeeschNumbers(0, len(largest) - 1, largest)

    def _solver(self, coronas: int) -> CoronaSolver:
        solver = CoronaSolver(self._pairs, coronas, self._memory)
        solver.require(CENTRE, coronas)
        return solver

    def _probe_pairs(self, depth: int) -> Steps[None]:
        """Try each neighbour of the centre briefly. A pair that cannot have so many coronas cannot anywhere."""
        solver, charged = CoronaSolver(self._pairs, depth + 1, self._memory), 0
        solver.require(CENTRE, depth)
        for copy in solver.listed(depth, False):
            if self._pairs.rank(CENTRE, copy) >= depth:
                solver.assume(copy, depth)
                if solver.run(_PROBE_STEPS) and not solver.found:
                    self._pairs.bound(CENTRE, copy, depth - 1)
                yield solver.work - charged
                charged = solver.work


def _without_holes(
    solver: CoronaSolver, geometry: PatchGeometry, count: int, spared: int
) -> Steps[Coronas | None]:
    """A patch with holes in its last `spared` coronas at most. Each hole that turns up adds a lazy clause."""
    while True:
        yield from to_the_end(solver)
        if not solver.found:
            return None
        patch = geometry.coronas(solver.listed(0, True), count)
        if not (cuts := geometry.hole_cuts(patch, spared)):
            return patch
        for cut in cuts:
            solver.forbid(cut)
