"""What the stored samples are samples of. Only the public API is used here.

To store the samples of a release, run this file with that release installed, and name a new folder:

    python tests/stored/samples.py tests/stored/COMMIT

Add folders and samples, and change none.
"""

import json
import pickle
import sys
import warnings
from functools import partial
from pathlib import Path
from random import Random

import fastpoly as fp
from fastpoly import fillomino

# In these releases `rotate=False` still mirrored flat pieces. Later ones are asked for the same with `flip=True`.
MIRRORED = (
    {} if __name__ == "__main__" and Path(sys.argv[1]).name in ("aa1358f", "6f5c320") else {"flip": True}
)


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
    "unturned": fp.Tiling(lopsided(7, 10, 8, holes=2), "I2:any V3:any O1:3 T4:any", rotate=False, **MIRRORED),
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
FIRST_COUNTS = {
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


def tiling(board, pieces, classes=False, **rules):
    return lambda **how: fp.Tiling(board, pieces, **rules).count(up_to_symmetry=classes, **how)


def islands(*boards):
    """The boards side by side, with a gap after each."""
    return fp.Board([(row, col + 20 * n) for n, board in enumerate(boards) for row, col in board])


def with_idle_options(cover):
    """Some options have only secondary items."""
    options = [[cover.secondary[3]], *cover.options.values(), list(cover.secondary[5:7])]
    with warnings.catch_warnings(action="ignore"):
        return fp.ExactCover(options, secondary=cover.secondary)


def twice(cover):
    """Two covers that share no item, as one."""

    def own(n, item):
        return fp.Colored((n, item.item), item.color) if isinstance(item, fp.Colored) else (n, item)

    options = [[own(n, item) for item in option] for option in cover.options.values() for n in (0, 1)]
    return fp.ExactCover(options, secondary=[(n, item) for item in cover.secondary for n in (0, 1)])


def checkered(board):
    return fp.Board(board, colors={cell: sum(cell) % 2 for cell in board})


def two_rooms():
    walls = [[(2, col), (3, col)] for col in range(5)]
    clues = [[0] * 5, [0, 3, 0, 0, 0], [0] * 5, [9] * 5, [9, 9, 9, 9, 1], [0] * 5, [0, 0, 0, 2, 0], [0] * 5]
    return fillomino.Puzzle(clues, walls=walls)


PROBLEMS = fp.Tiling, fp.ExactCover, fillomino.Puzzle
SMALL = "I2:any V3:any L4:any Z4:any"
# Each name starts with the method that its sample is in the middle of.
COUNTS = FIRST_COUNTS | {
    "bitset+colored": queens(12, colored=True).count,
    "bitset+idle-options": lambda **how: with_idle_options(queens(12, colored=True)).count(**how),
    "bitset+restricted": lambda **how: queens(13, colored=True).restrict([3], [20, 41]).count(**how),
    "sparse+colored": queens(11, colored=True, lone_items=6000).count,
    "scan+holes": tiling(lopsided(9, 4, 16, holes=4), "pentominoes"),
    "branches+idle-options": lambda **how: with_idle_options(queens(12)).count(**how),
    "branches+restricted": lambda **how: queens(14).restrict([3], [20, 41]).count(**how),
    "merge+holes": tiling(lopsided(1, 5, 14, holes=2), "tetrominoes:any"),
    "merge+solid": tiling(lopsided(1, 3, 3, 8, holes=3), "V3:any"),
    "merge+mirrored": tiling(lopsided(7, 10, 8, holes=2), SMALL, rotate=False, **MIRRORED),
    "merge+flipped": tiling(lopsided(8, 10, 8, holes=2), SMALL, rotate=False, flip=True),
    "merge+as-drawn": tiling(lopsided(7, 14, 6, holes=2), f"{SMALL} O1:any", rotate=False, flip=False),
    "merge+islands": tiling(
        islands(lopsided(1, 5, 10, holes=2), fp.rect(5, 12), fp.rect(4, 5)), "tetrominoes:any"
    ),
    "merge+wrapped": tiling(fp.Board(lopsided(2, 5, 16, holes=4), wrap=(0,)), "tetrominoes:any"),
    "merge+classes": tiling(fp.rect(7, 12), "trominoes:any", classes=True),
    "merge+restricted": lambda **how: (
        fp.Tiling(fp.rect(7, 9), "trominoes:any")
        .restrict(require=[[(1, 1), (1, 2), (2, 1)]], forbid=[[(4, 4), (4, 5), (4, 6)]])
        .count(**how)
    ),
    "bitset+two-covers": lambda **how: twice(queens(11, colored=True)).count(**how),
    "stages+bounded": lambda **how: fp.ExactCover(
        [[n, n + step] for n in range(40) for step in (1, 3, 7) if n + step < 40],
        dict.fromkeys(range(40), (1, 2)),
    ).count(**how),
    "branches+queens": queens(12).count,
    "scan+solid": tiling(fp.box(2, 3, 10), "pentominoes"),
    "scan+classes": tiling(fp.rect(6, 10), "pentominoes", classes=True),
    "branches+merging": tiling(fp.Board(fp.rect(6, 6), wrap=(0, 1)), "tetrominoes:any"),
    "branches+torus": tiling(fp.Board(fp.rect(6, 6), wrap=(0, 1)), "L4:any T4:any"),
    "scan+islands": tiling(islands(fp.rect(5, 7), fp.rect(5, 5)), "pentominoes"),
    "determinant+notched": tiling(fp.rect(20, 26) - [(0, 0), (0, 1), (5, 3), (6, 3)], "I2:any"),
    "determinant+islands": tiling(islands(fp.rect(20, 18), fp.rect(22, 16) - [(0, 0), (0, 1)]), "I2:any"),
    "strip+fixed": partial(fp.count_polyominoes, 18, "fixed"),
    "halves+free": partial(fp.count_polyominoes, 21),
    "halves+one-sided": partial(fp.count_polyominoes, 22, "one-sided"),
    "redelmeier+fixed": partial(fp.count_polyominoes, 11, "fixed"),
    "polyforms+cubic": lambda **how: fp.count_polyforms(10, "cubic", "fixed", **how),
    "polyforms+hex": lambda **how: fp.count_polyforms(11, "hex", **how),
    "polyforms+triangle": lambda **how: fp.count_polyforms(17, "triangle", "one-sided", **how),
    "polyforms+no-holes": lambda **how: fp.count_polyforms(10, holes=False, **how),
    "sweep+wide": partial(fillomino.sweep, 2, 4),
    "sweep+tall": partial(fillomino.sweep, 5, 2, [1, 2, 3, 5]),
    "frontier+capped": partial(fillomino.count, 4, 7, [1, 2, 4]),
    "signed+wide": partial(fillomino.count, 3, 6),
    "signed+square": partial(fillomino.count, 4, 4),
    "fillomino-path+clues": fillomino.Puzzle([[0] * 5, [0, 3, 0, 0, 0], [0] * 5]).count,
    "fillomino-path+parts": lambda **how: two_rooms().count(**how),
}


def first_objects():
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
        "tiling-gaps": fp.Tiling(fp.rect(3, 4), "T4:any", gaps=True, rotate=False, **MIRRORED),
        "tiling-mirrors": fp.Tiling(fp.box(2, 2, 4), "##/#.//.#/..:any", flip=True),
        "tiling-position": fp.Tiling.from_position("AA../..../..BB", "I2:any"),
        "tiling-solid": fp.Tiling(fp.box(3, 3, 3), "soma"),
        "tiling-unturned": fp.Tiling(fp.rect(4, 4), "L4:any I2:any", flip=True, rotate=False),
    }


def objects():
    """One or more of every class that can be pickled."""
    puzzle = fillomino.Puzzle([[1, 0, 0], [0, 0, 2], [4, 0, 0]], 4)
    dominoes, chiral = fp.Tiling(fp.rect(2, 4), "I2:any"), "L4:any Z4:any O1:any"
    painted = fp.Shape("##", colors={(0, 0): 0, (0, 1): 1})
    hexagons = fp.Tiling(fp.hexagon(2), {shape: (0, 3) for n in (1, 3) for shape in fp.polyforms(n, "hex")})
    hooks = {shape: (0, 7) for n in (1, 4) for shape in fp.polyforms(n, "hex")}
    return first_objects() | {
        "board-marked": fp.Board(fp.rect(2, 3), colors={(0, 1): "red"}, wrap=(1,), optional=[(1, 2)]),
        "board-hex": fp.hexagon(2),
        "board-triangle": fp.triangle(3),
        "board-balls": [fp.pyramid(2), fp.tetrahedron(2)],
        "cover-restricted": queens(6).restrict(require=[1], forbid=[7]),
        "cover-idle-options": with_idle_options(queens(5)),
        "fillomino-puzzle-rules": fillomino.Puzzle([[2, 0, 0], [0, 0, 4]], hidden_regions=False),
        "fillomino-step": fillomino.Puzzle([[3, 0], [1, 0]]).hint(),
        "fillomino-verdict": puzzle.check([[1, 1, 2], [3, 3, 2], [4, 4, 4]]),
        "optimum": fp.Tiling(fp.rect(2, 2), "O4 O1:0-3", gaps=True).maximize("cells"),
        "optimum-cover": fp.ExactCover(["ab", "a", "b"]).maximize({0: 1, 1: 2, 2: 2}),
        "progress-bounded": fp.Progress(0.5, 2.0, 7, 9),
        "regions": fp.regions([[1, 1, 0], [2, 0, 3], [2, 2, 3]]),
        "shape-painted": painted,
        "shape-triangle": fp.Shape("^v^", lattice="triangle"),
        "sheet": fp.sheet([fp.Shape("F5"), dominoes.board, puzzle], captions=["a", "b", "c"], title="Three"),
        "solution-hex": fp.Tiling(fp.hexagon(2), [fp.Shape(fp.hexagon(2))]).solve(),
        "tiling-mirrored": fp.Tiling(lopsided(3, 4, 4, holes=2), chiral, rotate=False, **MIRRORED),
        "tiling-mirrored-hex": fp.Tiling(fp.hexagon(2) - [(0, 1)], hooks, rotate=False, **MIRRORED),
        "tiling-as-drawn": fp.Tiling(lopsided(3, 4, 4, holes=2), chiral, rotate=False, flip=False),
        "tiling-unturned-solid": fp.Tiling(fp.box(2, 2, 3), "L4:any V3:any O1:any", rotate=False),
        "tiling-hex": hexagons,
        "tiling-painted": fp.Tiling(checkered(fp.rect(3, 4)), {painted: fp.ANY}),
        "tiling-wrapped": fp.Tiling(fp.Board(fp.rect(3, 3), wrap=(0, 1), optional=[(1, 1)]), "I2:any"),
        "tiling-restricted": dominoes.restrict([[(0, 0), (1, 0)]], [[(0, 1), (1, 1)]]),
        "tiling-clash": dominoes.restrict([[(0, 0), (1, 0)], [(0, 0), (0, 1)]]),
        "tiling-burrtools": fp.Tiling.from_burrtools(fp.Tiling(fp.box(2, 2, 3), "V3:4").to_burrtools()),
        "tiling-as-cover": dominoes.to_cover(),
    }


def begun(checkpoint):
    """The methods of the jobs that the bytes of a checkpoint are in the middle of."""
    jobs = json.loads(checkpoint.partition(b"\0")[0])["jobs"]
    units = [(job["method"].partition(" ")[0], task["unit"].split()) for job in jobs for task in job["tasks"]]
    return {method for method, unit in units if unit[2 * (method == "branches-1") :]}


def halt(run, path, method):
    """Count slice by slice, and keep the middle one of the small files that catch the method at work."""

    def stop(progress):
        if 0 < progress.fraction < 1:
            raise fp.SearchTimeout

    caught = []
    for _ in range(100):
        try:
            run(checkpoint=path, **({"progress": stop} if method == "fillomino-path" else {"timeout": 0}))
            break
        except fp.SearchTimeout:
            saved = path.read_bytes()
            caught += [saved] if len(saved) < 40_000 and f"{method}-1" in begun(saved) else []
    path.write_bytes(caught[len(caught) // 2])


def store(folder):
    folder.mkdir(exist_ok=True)
    totals = {}
    for name, run in COUNTS.items():
        if name not in FIRST_COUNTS:
            totals[name], path = run(), folder / f"{name}.checkpoint"
            if not path.exists():
                halt(run, path, name.partition("+")[0])
    things = objects()
    totals |= {name: thing.count() for name, thing in things.items() if isinstance(thing, PROBLEMS)}
    (folder / "totals.json").write_text(json.dumps(totals, indent=1) + "\n")
    # As text, so that what a pickle names can be read, and no binary file is needed.
    pickles = {name: repr(pickle.dumps(thing, protocol=4)) for name, thing in things.items()}
    (folder / "pickles.json").write_text(json.dumps(pickles, indent=1) + "\n")


if __name__ == "__main__":
    store(Path(sys.argv[1]))
