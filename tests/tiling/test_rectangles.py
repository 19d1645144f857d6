import pytest

import fastpoly as fp
from fastpoly.tiling import enigma

PAIRS = ["Z4 L4", "Z4 P5", "L4 P5"]
ACHIRAL = ["O1", "I2", "I3", "V3", "O4", "T4", "U5"]
# By the achiral piece that is left out, and then by the chiral pair: the tilings of each rectangle.
ENIGMA = {
    "T4": [{(2, 13): 288}, {(3, 9): 6076}, {(3, 9): 34028}],
    "O4": [{(2, 13): 192}, {(3, 9): 19416}, {(3, 9): 92500}],
    "V3": [{(3, 9): 6888}, {(2, 14): 96, (4, 7): 4140}, {(2, 14): 288, (4, 7): 12224}],
    "I3": [{(3, 9): 5704}, {(2, 14): 672, (4, 7): 6512}, {(2, 14): 768, (4, 7): 15248}],
    "I2": [{(2, 14): 96, (4, 7): 3048}, {}, {}],
    "O1": [{}, {(3, 10): 2600, (5, 6): 7996}, {(3, 10): 16824, (5, 6): 26816}],
    "U5": [{(5, 5): 17944}, {(2, 13): 2064}, {(2, 13): 4800}],
}
SETS = [
    ([*(name for name in ACHIRAL if name != absent), *pair.split()], counts)
    for absent, row in ENIGMA.items()
    for pair, counts in zip(PAIRS, row, strict=True)
]


def free_shapes(pieces):
    return frozenset(fp.Shape(piece).canonical() for piece in pieces)


@pytest.mark.parametrize(("pieces", "counts"), SETS)
def test_each_enigma_set(pieces, counts, cpu_path):
    assert fp.rectangles(pieces) == list(counts)
    assert {size: fp.Tiling(fp.rect(*size), pieces).count() for size in counts} == counts


def test_the_enigma():
    result = enigma.solve()
    assert len(result.pieces) == 10
    assert free_shapes(result.pieces) == free_shapes([*ACHIRAL, "Z4", "L4", "P5"])
    assert free_shapes(piece for piece in result.pieces if piece.is_chiral) == free_shapes(["Z4", "L4", "P5"])
    assert {free_shapes(pieces): sizes for pieces, sizes in result.sets} == {
        free_shapes(pieces): list(counts) for pieces, counts in SETS if "U5" in pieces
    }
    assert {size: len(sets) for size, sets in result.answers.items()} == {(3, 9): 6, (2, 13): 2}
    assert sum(sizes == [(2, 14), (4, 7)] for _, sizes in result.sets) == 5
    for absent in map(fp.Shape, ["I3", "V3"]):
        rescued = [s for s in result.sets if absent.canonical() not in free_shapes(s.pieces)]
        assert [sizes for _, sizes in rescued if len(sizes) == 1] == [[(3, 9)]]


@pytest.mark.parametrize(
    ("pieces", "rules", "sizes"),
    [
        ("pentominoes", {}, [(3, 20), (4, 15), (5, 12), (6, 10)]),
        ("I2:0-3", {}, [(1, 2), (1, 4), (1, 6), (2, 2), (2, 3)]),
        ("I2:2", {"rotate": False}, [(1, 4), (2, 2)]),
        (["#/#", "#/#"], {"rotate": False}, [(2, 2), (4, 1)]),
        ("L4 J4", {"flip": False}, []),
        ("tetrominoes", {}, []),
    ],
)
def test_rectangles(pieces, rules, sizes):
    assert fp.rectangles(pieces, **rules) == sizes


def test_rectangles_refuses_unbounded_counts():
    with pytest.raises(fp.InputError, match="Y5 is unbounded"):
        fp.rectangles("Y5:any")


@pytest.mark.parametrize(
    ("pieces", "max_area", "size"),
    [("Y5:any", 200, (5, 10)), ("Y5:any", 49, None), ("T4:any", None, (4, 4)), ("S4:any", 100, None)],
)
def test_smallest_rectangle(pieces, max_area, size):
    assert fp.smallest_rectangle(pieces, max_area=max_area) == size


def test_an_endless_search_times_out():
    with pytest.raises(fp.SearchTimeout):
        fp.smallest_rectangle("S4:any", timeout=0.05)
