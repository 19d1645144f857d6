"""BurrTools files, against a count of assemblies that shares no geometry with fastpoly."""

import gzip
import pickle
import random
from collections import Counter
from itertools import permutations, product

import pytest

import fastpoly as fp
from fastpoly import InputError, LimitError, Tiling
from fastpoly.cli import main
from tests.reference import sliding

pytestmark = pytest.mark.filterwarnings("error")

SCREW = "##/#.//.#/.."


def voxel(marks):
    """From {(x, y, z): mark}."""
    x, y, z = (max(axis) + 1 for axis in zip(*marks, strict=True))
    text = "".join(marks.get(spot[::-1], "_") for spot in product(range(z), range(y), range(x)))
    return f'<voxel x="{x}" y="{y}" z="{z}" type="0">{text}</voxel>'


def row(*marks):
    return {(x, 0, 0): mark for x, mark in enumerate(marks)}


def puzzle(result, pieces, pairs=None, grid=0, problem=""):
    """`pieces` has (marks, low, high), and `pairs` the colours that may meet, as the voxels number them."""
    shapes = "".join(f'<shape id="{n}" min="{p[1]}" max="{p[2]}"/>' for n, p in enumerate(pieces, 1))
    bitmap = "".join(f'<pair piece="{upper - 1}" result="{lower - 1}"/>' for upper, lower in pairs or ())
    colors = "" if pairs is None else '<color red="1" green="2" blue="3"/>' * 2
    return (
        f'<?xml version="1.0"?>\n<puzzle version="2"><gridType type="{grid}"/><colors>{colors}</colors>'
        f"<shapes>{voxel(result)}{''.join(voxel(piece[0]) for piece in pieces)}</shapes>"
        f'<problems><problem {problem}><shapes>{shapes}</shapes><result id="0"/><bitmap>{bitmap}</bitmap>'
        "</problem></problems><comment>Würfel</comment></puzzle>"
    ).encode("latin-1")


MOTIONS = list(product(permutations(range(3)), product((1, -1), repeat=3)))


def is_rotation(motion):
    (a, b, c), signs = motion
    return (b - a) * (c - a) * (c - b) * signs[0] * signs[1] * signs[2] > 0


def moved(marks, motion):
    def turn(spot):
        return [spot[axis] * sign for axis, sign in zip(*motion, strict=True)]

    low = [min(axis) for axis in zip(*map(turn, marks), strict=True)]
    return {tuple(a - b for a, b in zip(turn(spot), low, strict=True)): mark for spot, mark in marks.items()}


def assemblies(result, pieces, pairs, most_holes):
    """All of them, and their classes. Every piece here is flat, and so its own mirror image."""
    placements = set()
    for (number, piece), motion, shift in product(
        enumerate(pieces), filter(is_rotation, MOTIONS), product(range(3), repeat=3)
    ):
        cells = {tuple(map(sum, zip(s, shift, strict=True))): m for s, m in moved(piece[0], motion).items()}
        if cells.keys() <= result.keys():
            meeting = [(int(m[1:] or 0), int(result[s][1:] or 0)) for s, m in cells.items()]
            if pairs is None or all(0 in pair or pair in pairs for pair in meeting):
                placements.add((number, frozenset(cells)))

    def fill(free, chosen, holes):
        counts = [sum(number == n for number, _ in chosen) for n in range(len(pieces))]
        if holes > most_holes or any(count > p[2] for count, p in zip(counts, pieces, strict=True)):
            return
        if not free:
            yield from [chosen] * all(count >= p[1] for count, p in zip(counts, pieces, strict=True))
            return
        if result[first := min(free)][0] == "+":
            yield from fill(free - {first}, chosen, holes + 1)
        for placement in placements:
            if first in (cells := placement[1]) and cells <= free:
                yield from fill(free - cells, chosen | {placement}, holes)

    found = list(fill(set(result), frozenset(), 0))
    keeping = [motion for motion in MOTIONS if moved(result, motion) == result]
    group = [moved({spot: spot for spot in result}, motion) for motion in keeping]
    classes = {
        frozenset(frozenset((n, frozenset(map(g.get, p))) for n, p in each) for g in group) for each in found
    }
    return len(found), len(classes)


def counts_of(tiling):
    return tiling.count(), tiling.count(up_to_symmetry=True)


def round_trip(tiling):
    """The counts of what is written, or what it is refused for."""
    try:
        data = tiling.to_burrtools()
    except InputError as error:
        return str(error).removeprefix("a BurrTools file cannot hold the ").split()[0]
    return counts_of(Tiling.from_burrtools(data))


@pytest.mark.parametrize("seed", range(30))
def test_assemblies_of_cubes(seed):
    rng = random.Random(seed)
    colors = rng.choice([[""], ["", "", "1", "2"]])
    layers = [rng.choice("##+") + rng.choice(colors) for _ in range(3)]
    result = {
        spot: layers[spot[0]]
        for spot in product(range(rng.randint(2, 3)), range(2), range(rng.randint(1, 2)))
    }
    forms = [[(0, 0, 0), (1, 0, 0)], [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 0, 0), (0, 1, 0)]]
    pieces = [
        ({spot: "#" + rng.choice(colors) for spot in form}, rng.randint(0, 1), rng.choice([1, 1, 2]))
        for form in forms
    ]
    pairs = rng.choice([None, rng.sample(list(product((1, 2), repeat=2)), 2)])
    holes = rng.choice([1, 2, 99])
    tiling = Tiling.from_burrtools(puzzle(result, pieces, pairs, problem=f'maxHoles="{holes}"'))
    expected = assemblies(result, pieces, pairs, holes if any(p[1] < p[2] for p in pieces) else 99)
    assert counts_of(tiling) == expected
    assert round_trip(tiling) in (expected, "colours")


def test_triangles_point_as_their_spots_say():
    hexagon = {(x, y, 0): "#" for x in (1, 2, 3) for y in (0, 1)}
    hourglass = {(x, y, 0): "#" for x in (0, 1, 2) for y in (0, 1)}
    counts = [
        Tiling.from_burrtools(puzzle(b, [(row("#", "#"), 3, 3)], grid=1)).count()
        for b in (hexagon, hourglass)
    ]
    assert counts == [2, 0]


def test_spheres_touch_along_diagonals():
    tetrahedron = dict.fromkeys([(0, 0, 0), (1, 1, 0), (1, 0, 1), (0, 1, 1)], "#")
    tiling = Tiling.from_burrtools(puzzle(tetrahedron, [({(0, 0, 0): "#", (1, 1, 0): "#"}, 2, 2)], grid=2))
    assert (tiling.board.lattice, tiling.count(), tiling.count(up_to_symmetry=True)) == ("ball", 3, 1)


@pytest.mark.parametrize(
    "tiling",
    [
        Tiling(fp.box(3, 3, 3), "soma"),
        Tiling(fp.rect(3, 4) - [(0, 0)], "L4:any I3:0-1", gaps=True),
        Tiling(fp.rect(2, 2), "I2:2", flip=False),
        Tiling(
            fp.Board([(r, c) for r in (1, 2) for c in range(1, 7)], "triangle"),
            {fp.Shape("^v", "triangle"): 6},
        ),
        Tiling(
            fp.Board([(z, y, x) for z in range(3) for y in range(z + 1) for x in range(z + 1)], "ball"),
            {fp.Shape("I2", "ball"): 7},
        ),
        Tiling(
            fp.Board("###/###", colors={(r, c): "ab"[(r + c) % 2] for r in range(2) for c in range(3)}),
            {fp.Shape("##", colors={(0, 0): "a"}): 3},
        ),
        Tiling(fp.box(2, 2, 3), f"{SCREW}:any ##/.#//#./..:any V3:any"),
        Tiling(fp.box(2, 2, 3), f"{SCREW}:1 I2:any"),
    ],
)
def test_what_is_written_reads_back(tiling):
    again = Tiling.from_burrtools(data := tiling.to_burrtools())
    assert gzip.decompress(data).startswith(b"<?xml")
    assert again.count() == tiling.count() > 0
    assert again.count(up_to_symmetry=True) == tiling.count(up_to_symmetry=True)


@pytest.mark.parametrize(
    ("tiling", "rule"),
    [
        (Tiling(fp.rect(2, 2, lattice="hex"), {fp.Shape("##", "hex"): 2}), "hex lattice"),
        (Tiling(fp.rect(3, 4, wrap=1), "I2:6"), "wraps"),
        (Tiling(fp.rect(2, 4), "L4:2", flip=False), "flip=False"),
        (Tiling(fp.box(3, 3, 3), "soma", flip=True), "flip=True"),
        (Tiling(fp.rect(2, 2), "I2:2", rotate=False), "rotate=False"),
        (Tiling.from_position("AA/..", "I2:2"), "already placed"),
        (Tiling(fp.box(2, 2, 3), f"{SCREW}:any V3:any"), "range of the chiral piece"),
        (Tiling(fp.rect(2, 2), {fp.Shape("##", colors={(0, 0): "a"}): 2}), "colours of the piece I2"),
    ],
)
def test_a_rule_that_would_be_lost_is_refused(tiling, rule):
    with pytest.raises(InputError, match=rule):
        tiling.to_burrtools()


def random_problem(rng):
    lattice = rng.choice(["square", "square", "triangle", "ball"])
    sides = (
        (2, 2, 2) if lattice == "ball" else rng.choice([(3, 3), (1, 2, 3), (2, 2, 2), (2, 2, 3), (2, 2, 3)])
    )
    cells, shade = list(product(*map(range, sides))), rng.choice([0, 0, 0.4, 1])

    def paint(cells):
        return {cell: rng.choice("ab") for cell in sorted(cells) if rng.random() < shade}

    pieces = {}
    for size in rng.choice([1, 2]), 4, rng.choice([3, 4]):
        own = set(rng.sample(cells[:6] if size < 4 else cells, size))
        pieces[fp.Shape(own, lattice, paint(own))] = rng.choice([1, (0, 1), (0, 2), (1, 3), fp.ANY, fp.ANY])
    board = fp.Board(set(cells), lattice, paint(cells), optional={c for c in cells if rng.random() < 0.05})
    return Tiling(board, pieces, gaps=rng.random() < 0.2, flip=rng.choice([None] * 8 + [True, False]))


def test_a_writer_never_changes_the_problem():
    outcomes = Counter()
    for seed in range(250):
        found = round_trip(tiling := random_problem(random.Random(seed)))
        assert isinstance(found, str) or found == counts_of(tiling), seed
        outcomes[found if isinstance(found, str) else found > (0, 0)] += 1
    assert outcomes.keys() == {True, False, "colours", "range", "rule"}
    assert outcomes[True] > 50


def test_what_is_written_is_counted_alike_by_orientation():
    """BurrTools counts each orientation of a coloured piece, so none may share its cells with another."""
    for colors in product([None, "a", "b"], repeat=2):
        board = fp.Board("##", colors=dict(zip([(0, 0), (0, 1)], colors, strict=True)))
        ways = sum(all(c in (None, own) for c, own in zip(colors, way, strict=True)) for way in ("ab", "ba"))
        found = round_trip(Tiling(board, fp.Shape("##", colors={(0, 0): "a", (0, 1): "b"})))
        assert found == ("colours" if ways == 2 else (ways, ways))


def cages(groups):
    """Two closed cages side by side, each with a cube in it. `groups` is the XML for the cages and the cubes."""
    block = dict.fromkeys(product(range(6), range(3), range(3)), "#")
    cage = {spot: "#" for spot in product(range(3), repeat=3) if spot != (1, 1, 1)}
    data = puzzle(block, [(cage, 2, 2), (row("#"), 2, 2)])
    for text in groups:
        data = data.replace(b'max="2"/>', b'max="2"' + text.encode() + b"</shape>", 1)
    return Tiling.from_burrtools(data)


def listed(*pairs):
    return ">" + "".join(f'<group group="{group}" count="{count}"/>' for group, count in pairs)


@pytest.mark.parametrize(
    ("groups", "passes"),
    [
        ([], False),
        ([' group="1">', ' group="1">'], True),
        ([' group="1">', ' group="2">'], False),
        ([' group="0">', ' group="0">'], False),
        ([' group="1">', ">"], False),
        ([listed((1, 1), (2, 1)), listed((1, 1), (2, 1))], True),
        ([listed((1, 1), (2, 1)), listed((1, 2), (3, 2))], False),
        ([listed((1, 2), (2, 2)), listed((2, 2), (3, 1))], True),
        ([listed(*((g, 1) for g in range(1, 66))), listed((65, 1), (129, 1), (130, 1))], False),
    ],
)
def test_groups_are_kept_and_honoured(groups, passes):
    tiling = cages(groups)
    for each in tiling, pickle.loads(pickle.dumps(tiling)), Tiling.from_burrtools(tiling.to_burrtools()):
        solution = each.solve()
        for copy in solution, pickle.loads(pickle.dumps(solution)), each.solution(solution.placements):
            assert (copy.disassemble() is not None) == passes
    if passes:
        assert sorted(map(len, sliding.replay(solution, solution.disassemble()))) == [2, 2]


def test_the_heavier_side_stands_still():
    cup = {spot: "#" for spot in product(range(3), range(3), range(2)) if spot != (1, 1, 0)}
    data = puzzle(cup | {(1, 1, 0): "#"}, [(cup, 1, 1), (row("#"), 1, 1)])
    heavy = data.replace(b'z="1" type="0"', b'z="1" weight="2" type="0"')
    for given, size in (data, 1), (heavy, 17), (Tiling.from_burrtools(heavy).to_burrtools(), 17):
        solution = Tiling.from_burrtools(given).solve()
        (move,) = solution.disassemble().moves
        assert [len(solution.placements[piece].cells) for piece in move.pieces] == [size]


DOMINOES = puzzle(row(*"####"), [(row(*"##"), 2, 2)])


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(DOMINOES),
        DOMINOES.decode("latin-1"),
        DOMINOES.decode("latin-1").encode("utf-8-sig"),
        DOMINOES.replace(b'min="2" max="2"', b'count="2" group="1"').replace(
            b'<gridType type="0"/>', b"<new/>"
        ),
    ],
    ids=range(4),
)
def test_one_file_in_several_forms(data):
    assert Tiling.from_burrtools(data).count() == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'gridType type="0"', b'gridType type="3"', "rhombic"),
        (b'gridType type="0"', b'gridType type="4"', "tetrahedral"),
        (b'gridType type="0"', b'gridType type="2"', "where the grid has none"),
        (b'version="2"', b'version="3"', "version '3'"),
        (b">##<", b">#+<", "variable cells"),
        (b">##<", b">#<", "shape 1: it has 1 marks"),
        (b">##<", b"># #<", "cannot read ' '"),
        (b">##<", b">#64#<", "colour 64"),
        (b">##<", b">__<", "empty"),
        (b'id="1"', b'id="7"', "shape 7"),
        (b'min="2"', b'min="3"', "above its max"),
        (b'min="2"', b'min="2" group="x"', "group must be a whole number"),
        (b'x="2"', b'x="2" weight="heavy"', "weight must be a whole number"),
        (b'min="2"', b"", "min is missing"),
        (b'<result id="0"/>', b"", "no result"),
        (b"</puzzle>", b"", "damaged"),
        (b"\n", b'<!DOCTYPE puzzle [<!ENTITY a "b">]>', "entities"),
    ],
)
def test_refusals_name_the_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        Tiling.from_burrtools(DOMINOES.replace(old, new))


def test_other_refusals(monkeypatch):
    with pytest.raises(InputError, match="0 to 0"):
        Tiling.from_burrtools(DOMINOES, problem=1)
    with pytest.raises(InputError, match="cut off"):
        Tiling.from_burrtools(gzip.compress(DOMINOES)[:-20])
    with pytest.raises(LimitError, match="spots"):
        Tiling.from_burrtools(DOMINOES.replace(b'x="4"', b'x="4000000000"'))
    monkeypatch.setattr("fastpoly.tiling.burrtools.MAX_BYTES", 1000)
    with pytest.raises(LimitError, match="unpacks"):
        Tiling.from_burrtools(gzip.compress(DOMINOES + b" " * 1000))


def test_assemblies_merge_with_the_mirror_images_that_they_have():
    screw = dict.fromkeys([(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)], "#")
    block = dict.fromkeys(product(range(3), range(2), range(2)), "#")

    def classes(screws, most):
        pieces = [(screw, screws, most), (row(*"##"), 0, 6), (row(*"###"), 0, 4)]
        return Tiling.from_burrtools(puzzle(block, pieces)).count(up_to_symmetry=True)

    assert classes(0, 0) == Tiling(fp.box(3, 2, 2), "I2:any I3:any").count(up_to_symmetry=True)
    assert classes(0, 2) == classes(0, 0) + classes(1, 2) > classes(0, 0)


def test_orientations_that_differ_only_in_colour_are_one():
    domino, equal = [(row("#1", "#2"), 1, 1)], [(1, 1), (2, 2)]
    assert Tiling.from_burrtools(puzzle(row("#2", "#1"), domino, equal)).count() == 1
    assert Tiling.from_burrtools(puzzle(row("#", "#"), domino, equal)).count() == 1


def test_the_command_line(tmp_path, capsys):
    (path := tmp_path / "two.xmpuzzle").write_bytes(gzip.compress(DOMINOES))
    assert main(["tile", str(path), "--count", "--up-to-symmetry"]) == 0
    assert capsys.readouterr() == ("1\n", "")
    assert main(["tile", str(path), "--problem", "1"]) == 2
    assert "no problem 1" in capsys.readouterr().err


def test_pieces_keep_short_names_that_are_their_own():
    names = {"O1": "G", "I2": "x4", "I3": "x4", "V3": "the corner", "O4": None, "I4": "Lid"}
    tiling = fp.Tiling(fp.rect(1, 17), [fp.Shape(piece, name=name) for piece, name in names.items()])
    read = fp.Tiling.from_burrtools(tiling.to_burrtools())
    assert [piece.name for piece in read.pieces] == ["G", "I2", "I3", "V3", "O4", "Lid"]
    soma = fp.Tiling(fp.box(3, 3, 3), "soma")
    again = fp.Tiling.from_burrtools(soma.to_burrtools())
    assert list(map(repr, again.pieces))[:4] == list(map(repr, soma.pieces))[:4]
