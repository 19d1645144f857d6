"""Published counts, raw and up to symmetry."""

import pytest

import fastpoly as fp
from fastpoly import Tiling, box, rect
from tests.reference import tilings


def aztec_diamond(order):
    side = range(-order, order)
    return [(y, x) for y in side for x in side if abs(y + 0.5) + abs(x + 0.5) <= order]


BEDLAM = (
    "###/#..//#../... ###/#..//.#./... ###/#..//..#/... ###/.#.//.#./... ###/.#.//.../.#. ###/..#//.../..# "
    "##./#..//.##/... ##/#.//../#. F5 W5 X5 ##./.#.//.##/... ##./...//.#./.##"
)
KNOWN = [
    (rect(2, 30), "pentominoes", 0, 0),
    (rect(3, 20), "pentominoes", 8, 2),
    (rect(4, 15), "pentominoes", 1472, 368),
    (rect(5, 12), "pentominoes", 4040, 1010),
    (rect(6, 10), "pentominoes", 9356, 2339),
    (rect(10, 6), "pentominoes", 9356, 2339),
    (rect(8, 8) - [(3, 3), (3, 4), (4, 3), (4, 4)], "pentominoes", 520, 65),
    (rect(8, 8), "pentominoes O4", 129168, 16146),
    (rect(3, 30), "one-sided-pentominoes", 184, 46),
    (box(2, 3, 10), "pentominoes", 96, 12),
    (box(2, 5, 6), "pentominoes", 2112, 264),
    pytest.param(box(3, 4, 5), "pentominoes", 31520, 3940, marks=pytest.mark.slow),
    (box(3, 3, 3), "soma", 11520, 240),
    pytest.param(box(4, 4, 4), BEDLAM, 460464, 19186, marks=pytest.mark.slow),
    (rect(2, 2), "I2:any", 2, 1),
    (rect(3, 3), "I2:any", 0, 0),
    (rect(4, 4), "I2:any", 36, 9),
    (rect(6, 6), "I2:any", 6728, 930),
    (rect(6, 8), "I2:any", 167089, 42873),
    (rect(8, 8), "I2:any", 12988816, 1629189),
    (rect(12, 12), "I2:any", 53060477521960000, 6632560613086062),
    (rect(16, 16), "I2:any", 2444888770250892795802079170816, None),
    (box(4, 4, 4), "I2:any", 5051532105, None),
    (fp.Board(aztec_diamond(4)), "I2:any", 1024, 168),
    (fp.Board(aztec_diamond(8)), "I2:any", 68719476736, None),
    (rect(8, 8) - [(0, 0), (7, 7)], "I2:any", 0, 0),
    (rect(3, 3), "trominoes:any", 10, 2),
    (rect(6, 6), "trominoes:any", 80092, 10112),
    (rect(3, 5), "L3:any", 0, 0),
    (rect(6, 6), "L3:any", 162, 25),
    (rect(9, 9), "L3:any", 1193600, 149200),
    (rect(8, 8) - [(0, 0)], "I3:any", 0, 0),
    (rect(4, 4), "tetrominoes:any", 117, 22),
    (rect(4, 10), "tetrominoes:any", 796558, 200254),
    (rect(6, 6), "tetrominoes:any", 178939, 22516),
    (rect(8, 8), "tetrominoes:any", 19077209438, 2384735766),
    (rect(5, 5), "pentominoes:any", 4006, 515),
    (rect(6, 10), "pentominoes:any", 7845888732, 1961527604),
    (rect(4, 4), "T4:any", 2, 1),
    (rect(8, 8), "T4:any", 84, 15),
    (rect(10, 10), "T4:any", 0, 0),
    (rect(16, 16), "T4:any", 1668091536, 208523034),
    (rect(10, 10), "I4:any", 0, 0),
    (rect(8, 8), "L4:any", 141970, 17898),
    (rect(4, 5), "tetrominoes", 0, 0),
    (rect(4, 7), "tetris", 0, 0),
    (rect(5, 8), "tetrominoes:2", 3106, 783),
    (rect(5, 10), "Y5:any", 10, 4),
    (rect(15, 15), "Y5:any", 1696, 212),
    (rect(14, 15), "hexominoes", 0, 0),
    (rect(5, 3), "pentominoes:0-1", 28, 7),
]


@pytest.mark.parametrize(("board", "pieces", "raw", "classes"), KNOWN, ids=lambda value: repr(value)[:24])
def test_known_count(board, pieces, raw, classes):
    tiling = Tiling(board, pieces)
    assert tiling.count() == raw
    assert classes is None or tiling.count(up_to_symmetry=True) == classes
    assert (tiling.solve() is None) == (raw == 0)
    if raw < 12_000 and len(board) <= 64:
        assert len(set(tiling.solutions())) == raw
        assert len(list(tiling.solutions(up_to_symmetry=True))) == classes


@pytest.mark.parametrize("rows", [6, 7, 8, 9, 21, 22])
@pytest.mark.parametrize("turned", [False, True])
def test_boards_around_64_and_128_cells(rows, turned, cpu_path):
    """Dominoes on a strip three wide, from their recurrence; and on one two wide, Fibonacci numbers."""
    three, two = [1, 3], [1, 1]
    for _ in range(70):
        three.append(4 * three[-1] - three[-2])
        two.append(two[-1] + two[-2])
    for size, expected in ((3, 2 * rows), three[rows]), ((2, 3 * rows), two[3 * rows]):
        assert Tiling(rect(*size[:: -1 if turned else 1]), "I2:any").count() == expected


@pytest.mark.parametrize(
    ("board", "size", "copies"),
    [(rect(15, 15) - [(y, x) for y in range(6, 9) for x in range(5, 10)], 6, 1), (rect(15, 20), 5, 5)],
)
def test_first_solutions_of_large_boards(board, size, copies):
    pieces = list(fp.polyominoes(size))
    solution = Tiling(board, dict.fromkeys(pieces, copies)).solve(timeout=120)
    puzzle = tilings.Puzzle(board, [(piece.cells, copies, copies) for piece in pieces])
    assert puzzle.accepts([placement.cells for placement in solution.placements])
