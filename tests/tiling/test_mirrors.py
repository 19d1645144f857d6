"""Classes in which a tiling joins its mirror image whenever that is a tiling too."""

import pickle
from itertools import product
from random import Random

import fastpoly as fp
from tests.reference.tilings import Puzzle, cells_of
from tests.tiling.test_against_reference import SOLID, cell_sets


def test_against_every_motion_of_every_tiling():
    rng, differing = Random(1), 0
    while differing < 4:
        board = list(product(*map(range, rng.choice([(2, 2, 2), (2, 2, 3)]))))
        pictures = [
            *rng.sample(SOLID[:2], rng.randint(1, 2)),
            *rng.sample(["##/##", "##/#.", "##", "###"], 2),
        ]
        pieces = {picture: rng.choice([(0, 1), (0, 2), (1, 2), (0, 4)]) for picture in pictures}
        tilings = Puzzle(
            board, [(cells_of(picture), *bounds) for picture, bounds in pieces.items()]
        ).tilings()
        if len(tilings) > 400:
            continue
        every_motion = Puzzle(board, [([(0, 0, 0)], 1, 1)])
        classes = set(every_motion.classes(tilings))
        usual = fp.Tiling(board, pieces)
        tiling = pickle.loads(pickle.dumps(fp.Tiling._of(usual._statement._replace(mirrors="each"))))
        firsts = every_motion.classes(map(cell_sets, tiling.solutions(up_to_symmetry=True)))
        assert (set(firsts), len(firsts)) == (classes, len(classes)), pieces
        assert (tiling.count(), tiling.count(up_to_symmetry=True)) == (len(tilings), len(classes)), pieces
        differing += usual.count(up_to_symmetry=True) != len(classes)
