"""Enigma 321 and the import, each in a new process; beside xcover, and the search that took two hours."""

import copy
import os
import subprocess
import sys
from itertools import combinations, product

import pytest

import fastpoly as fp
from bench import problems
from bench.solvers import Xcover

U = "#.#/###"
CHIRAL = ["##./.##", "#./#./##", "##/##/#."]
ACHIRAL = ["#", "##", "###", "##/#.", "##/##", "###/.#."]
SETS = [[U, *pair, *rest] for pair in combinations(CHIRAL, 2) for rest in combinations(ACHIRAL, 5)]
RECTANGLES = 22  # that the 18 sets tile, all together
ALL_SETS = "Enigma 321: rectangles of 18 sets"
SMALL_SET, SMALL_SIZE, SMALL_TILINGS = [U, "##/##/#.", "#./#./##", "##/##", "##/#.", "###"], (4, 6), 144


@pytest.fixture(scope="module")
def seconds_in_a_new_process(tmp_path_factory):
    """Times a statement with bytecode cached, as it is for an installed wheel."""
    environment = os.environ | {
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(tmp_path_factory.mktemp("bytecode")),
    }

    def seconds(setup, timed):
        program = (
            f"import time\n{setup}\nstart = time.process_time()\n{timed}\nprint(time.process_time() - start)"
        )
        return float(subprocess.check_output([sys.executable, "-c", program], env=environment))

    return seconds


def test_import(measure, seconds_in_a_new_process):
    measure(
        "import fastpoly",
        lambda: seconds_in_a_new_process("", "from fastpoly import Tiling"),
        timed=True,
        rounds=10,
        max_y=0.05,
    )


def test_first_call(measure, seconds_in_a_new_process):
    timed = f"assert sum(len(fastpoly.rectangles(pieces)) for pieces in {SETS}) == {RECTANGLES}"
    measure(
        ALL_SETS,
        lambda: seconds_in_a_new_process("import fastpoly", timed),
        timed=True,
        rounds=10,
        max_y=0.008,
    )


def test_xcover(measure):
    pytest.importorskip("xcover")
    assert Xcover().count(problems.queens(6)) == 4  # compiles it

    def tiled(pieces):
        area = "".join(pieces).count("#")
        for rows in range(2, int(area**0.5) + 1):
            if area % rows == 0:
                cover = problems.tiling_cover(problems.block(1, rows, area // rows), pieces)
                yield next(Xcover().solutions(cover), None) is not None

    assert measure(ALL_SETS, lambda: sum(sum(tiled(pieces)) for pieces in SETS), by="xcover") == RECTANGLES


def count_by_copying(grid, pieces):
    """Each piece in turn, in every orientation at every position, on a copy of the grid."""
    if not pieces:
        return 1
    found = 0
    for form, row, col in product(pieces[0], range(len(grid)), range(len(grid[0]))):
        cells = [(row + y, col + x) for _, y, x in form]
        if all(0 <= y < len(grid) and 0 <= x < len(grid[0]) and not grid[y][x] for y, x in cells):
            filled = copy.deepcopy(grid)
            for y, x in cells:
                filled[y][x] = True
            found += count_by_copying(filled, pieces[1:])
    return found


@pytest.mark.parametrize("by", ["fastpoly", "plain Python"])
def test_beside_plain_python(measure, by):
    """The method that took two hours, on a part of the puzzle that it finishes in seconds."""

    def in_python():
        turned = [problems.rotations(problems.cells_of(picture)) for picture in SMALL_SET]
        flat = [[form for form in forms if not any(z for z, _, _ in form)] for forms in turned]
        return count_by_copying([[False] * SMALL_SIZE[1] for _ in range(SMALL_SIZE[0])], flat)

    def by_fastpoly():
        return fp.Tiling(fp.rect(*SMALL_SIZE), SMALL_SET).count()

    count, rounds = (by_fastpoly, 25) if by == "fastpoly" else (in_python, 1)
    assert measure("Enigma 321: six of its pieces on 4x6", count, by=by, rounds=rounds) == SMALL_TILINGS
