"""What the stored samples are samples of. Only the public API of the first release is used here.

To store the samples of a release, run this file with that release installed, and name a new folder:

    python tests/stored/samples.py tests/stored/COMMIT

Add folders and samples, and change none.
"""

import json
import pickle
import sys
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import fastpoly as fp
from fastpoly import fillomino


def lopsided(seed, *sides, holes):
    """A board with no symmetry, so that turning or numbering it otherwise changes the meaning of a unit."""
    full = fp.rect(*sides) if len(sides) == 2 else fp.box(*sides)
    return full - Random(seed).sample(sorted(full), holes)


def queens(n, colored=False, lone_items=0):
    def diagonal(item, row):
        return fp.Colored(item, row) if colored else item

    cells = [(r, c) for r in range(n) for c in range(n)]
    options = [[f"r{r}", f"c{c}", diagonal(r + c, r), diagonal(3 * n + r - c, r)] for r, c in cells]
    return fp.ExactCover(options + [[f"lone{i}"] for i in range(lone_items)], secondary=range(4 * n))


def bounded(seed, n_items, n_options):
    rng = Random(seed)
    options = [rng.sample(range(n_items), 3) for _ in range(n_options)]
    return fp.ExactCover(options, primary={item: (1, 1 + item % 2) for item in range(n_items)})


def latin(n):
    return fp.ExactCover(
        [
            [(0, r, c), (1, r, v), (2, c, v)]
            for r in range(n)
            for c in range(n)
            for v in range(n)
            if (r or c == v) and (c or r < 3 or r == v)
        ]
    )


TILINGS = {
    **{f"pentominoes-holes-{s}": fp.Tiling(lopsided(s, 7, 9, holes=3), "pentominoes") for s in (1, 2, 3)},
    **{f"upright-holes-{s}": fp.Tiling(lopsided(s, 9, 7, holes=3), "pentominoes") for s in (4, 5)},
    **{f"tetrominoes-holes-{s}": fp.Tiling(lopsided(s, 6, 9, holes=2), "tetrominoes:any") for s in (1, 2)},
    **{f"trominoes-holes-{s}": fp.Tiling(lopsided(s, 11, 8, holes=4), "trominoes:any") for s in (1, 2)},
    **{f"solid-holes-{s}": fp.Tiling(lopsided(s, 3, 4, 4, holes=3), "V3:any") for s in (1, 2)},
    "dominoes-notched": fp.Tiling(fp.rect(12, 14) - [(0, 0), (0, 1), (5, 3), (6, 3)], "I2:any"),
    "dominoes": fp.Tiling(fp.rect(12, 12), "I2:any"),
    "one-sided": fp.Tiling(lopsided(6, 7, 9, holes=3), "L4:any T4:any Z4:any O4:2", flip=False),
    "unturned": fp.Tiling(lopsided(7, 10, 8, holes=2), "I2:any V3:any O1:3 T4:any", rotate=False),
    "gaps": fp.Tiling(lopsided(8, 5, 7, holes=2), "L4:2 T4:1-2 P5:2", gaps=True),
    "position": fp.Tiling.from_position("AAAAA....." + "/.........." * 5, "pentominoes"),
    "rectangle": fp.Tiling(fp.rect(5, 12), "pentominoes"),
    "square": fp.Tiling(fp.rect(8, 8) - [(3, 3), (3, 4), (4, 3), (4, 4)], "pentominoes"),
    "repeated": fp.Tiling(fp.rect(8, 8), "L4:any T4:any"),
    "repeated-solid": fp.Tiling(fp.box(3, 3, 4), "V3:any"),
    "soma": fp.Tiling(fp.box(3, 3, 3), "soma"),
}
CLASSES = ["dominoes", "rectangle", "square", "repeated", "repeated-solid", "soma"]
CLUES = [[0, 0, 0, 0, 2], [0, 3, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 12, 0], [0, 0, 0, 0, 0]]
COUNTS = {
    **{name: tiling.count for name, tiling in TILINGS.items()},
    **{f"{name}-classes": partial(TILINGS[name].count, up_to_symmetry=True) for name in CLASSES},
    "queens": queens(12).count,
    "queens-colored": queens(12, colored=True).count,
    "queens-sparse": queens(11, colored=True, lone_items=6000).count,
    "bounded": bounded(1, 24, 84).count,
    "latin": latin(6).count,
    **{f"polyominoes-{k}": partial(fp.count_polyominoes, 14, k) for k in ("free", "one-sided", "fixed")},
    "sweep-wide": partial(fillomino.sweep, 2, 4),
    "sweep-tall": partial(fillomino.sweep, 4, 2),
    "frontier-wide": partial(fillomino.count, 3, 5),
    "frontier-tall": partial(fillomino.count, 5, 3),
    "frontier-capped": partial(fillomino.count, 4, 7, [1, 2, 4]),
    "path": fillomino.Puzzle(CLUES).count,
    "path-rules": fillomino.Puzzle([[0] * 6, [0, 0, 3, 0, 0, 0], [0] * 6], 5, walls=[[(0, 0), (0, 1)]]).count,
}


def objects():
    """One or more of every class that can be pickled."""
    tiling = fp.Tiling(lopsided(1, 4, 5, holes=2), "L4:any I2:1-3 T4", flip=False)
    puzzle = fillomino.Puzzle([[1, 0, 0], [0, 0, 2]], 4, walls=[[(0, 1), (0, 2)]])
    return {
        "any": fp.ANY,
        "bitgrid": fp.BitGrid([[1, 0, 1], [1, 0, 0]]),
        "bitgrid-component": list(fp.BitGrid([[1, 0, 1], [1, 0, 0]]).components())[1],
        "board": fp.rect(2, 3) - [(0, 0)] | [(-4, 7)],
        "board-solid": fp.box(2, 1, 2),
        "colored": fp.Colored("x", 3),
        "cover": fp.ExactCover(
            {"p": ["a", fp.Colored("x", 1)], "q": ["b", fp.Colored("x", 1)], "r": ["b", "x"], "s": ["b"]},
            primary={"a": 1, "b": (1, fp.ANY)},
            secondary=["x"],
        ),
        "cover-dlx": fp.ExactCover.from_dlx("a 1:2|b | x\na x:R\nb x:R\nb\na b\n"),
        "cover-matrix": fp.ExactCover.from_matrix([[1, 0, 1], [0, 1, 0], [1, 1, 0]], secondary=[2]),
        "errors": [fp.FastpolyError("a"), fp.InputError("b"), fp.LimitError("c"), fp.SearchTimeout("d")],
        "fillomino-puzzle": puzzle,
        "fillomino-solution": fillomino.Puzzle([[1, 0], [0, 0]]).solve(),
        "fillomino-sweep": fillomino.sweep(2, 2),
        "fillomino-violations": fillomino.violations([[2, 1], [3, 3]]),
        "placement": fp.Tiling(fp.rect(2, 2), "O4").solve().placements[0],
        "progress": fp.Progress(0.5, 2.0),
        "shape": fp.Shape("F5"),
        "shape-solid": fp.Shape("##/#.//#./.."),
        "solution": fp.Tiling.from_position("AA./B../B..", "I2:2 P5").solve(),
        "tiling": tiling,
        "tiling-gaps": fp.Tiling(fp.rect(3, 4), "T4:any", gaps=True, rotate=False),
        "tiling-mirrors": fp.Tiling(fp.box(2, 2, 4), "##/#.//.#/..:any", flip=True),
        "tiling-position": fp.Tiling.from_position("AA../..../..BB", "I2:any"),
        "tiling-solid": fp.Tiling(fp.box(3, 3, 3), "soma"),
        "tiling-unturned": fp.Tiling(fp.rect(4, 4), "L4:any I2:any", flip=True, rotate=False),
    }


def slices(run, path, most):
    """Count slice by slice, and return how many slices it took, up to `most`."""
    path.unlink(missing_ok=True)
    for done in count():
        try:
            if done < most:
                run(timeout=0, checkpoint=path)
            return done
        except fp.SearchTimeout:
            if path.stat().st_size > 30_000:
                return 2 * done + 1


def store(folder):
    folder.mkdir(exist_ok=True)
    totals = {}
    for name, run in COUNTS.items():
        totals[name], path = run(), folder / f"{name}.checkpoint"
        if not path.exists():
            slices(run, path, (slices(run, path, 60) + 1) // 2)
    (folder / "totals.json").write_text(json.dumps(totals, indent=1) + "\n")
    # As text, so that what a pickle names can be read, and no binary file is needed.
    pickles = {name: repr(pickle.dumps(thing, protocol=4)) for name, thing in objects().items()}
    (folder / "pickles.json").write_text(json.dumps(pickles, indent=1) + "\n")


if __name__ == "__main__":
    store(Path(sys.argv[1]))
