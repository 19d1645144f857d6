"""One step on the way to a branch, and the way back from that branch's options."""

from typing import NamedTuple

from fastpoly.cover.kernels.symmetry.automorphisms import Automorphisms
from fastpoly.cover.kernels.symmetry.branches import survivors
from fastpoly.cover.model import Model


class Fork(NamedTuple):
    """The first option of `orbit` is chosen. Symmetries of the model take it to each of the others."""

    model: Model
    symmetries: Automorphisms
    orbit: list[int]

    def images(self) -> list[list[int]]:
        """For each option of the orbit, what a symmetry makes of the branch's options, and last of the chosen one.

        That matches the branch's covers one to one with the model's covers that hold this option.
        """
        chosen, moves = self.orbit[0], self.symmetries.option_moves() if self.orbit[1:] else []
        reached_by: dict[int, tuple[int, list[int]]] = {}
        queue = [chosen]
        for option in queue:
            for move in moves:
                if move[option] != chosen and move[option] not in reached_by:
                    reached_by[move[option]] = option, move
                    queue.append(move[option])
        images = {chosen: [*survivors(self.model, chosen), chosen]}
        for option in self.orbit:
            way = []
            while option not in images:
                way.append(option)
                option = reached_by[option][0]
            for later in reversed(way):
                before, move = reached_by[later]
                images[later] = list(map(move.__getitem__, images[before]))
        return [images[option] for option in self.orbit]
