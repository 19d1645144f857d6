"""`fastpoly tile` for physical puzzles, with rules, and with --unique."""

import gzip
from itertools import product
from pathlib import Path

import pytest

import fastpoly as fp
from tests.reference import sliding

TRAY = "'#####/.####/.####/#####/#####' '#####/....#/....#/#...#/#####' T4 V3 --gaps"


def boxed(slots):
    """A closed box with room for 1x2x3 cells, two dominoes in it, and a hole for each slot."""
    inside = set(product([1], (1, 2), (1, 2, 3)))
    whole = set(product(range(3), range(4), range(5))) - slots
    tiling = fp.Tiling(fp.Board(whole, optional=inside), {fp.Shape(whole - inside): 1, "I2": 2})
    Path("box.xmpuzzle").write_bytes(tiling.to_burrtools())
    return fp.Tiling.from_burrtools(tiling.to_burrtools())


def test_a_file_shows_what_can_be_built(run):
    tiling = boxed({(1, 1, 0)})
    status, out, err = run("tile box.xmpuzzle")
    assert (status, err) == (0, "")
    assert "Level 1, in " in out
    assert "out west" in out
    for line, number in ("", 1), ("--seed 3", 1), ("--separable --all", 4), ("--separable --sample 2", 2):
        found = run(f"tile box.xmpuzzle --json {line}").json()
        assert len(found["solutions"]) == number
        for placements, plan in zip(found["solutions"], found["disassemblies"], strict=True):
            solution = tiling.solution([list(map(tuple, each["cells"])) for each in placements])
            moves = [fp.Move(tuple(m["pieces"]), tuple(m["shift"]), m["frees"]) for m in plan["moves"]]
            assert sliding.replay(solution, fp.Disassembly(solution, plan["level"], moves)) == []


def test_other_questions_are_about_all_assemblies(run):
    boxed({(1, 1, 0)})
    assert run("tile box.xmpuzzle --count") == (0, "11\n", "")
    assert run("tile box.xmpuzzle --count --separable") == (0, "4\n", "")
    listed = run("tile box.xmpuzzle --all --json")
    assert len(listed.json()["solutions"]) == 11
    assert "--separable" in listed.err


def test_a_file_that_cannot_be_built(run):
    boxed(set())
    assert run("tile box.xmpuzzle") == (
        1,
        "",
        "fastpoly: no tiling: a complete search found none that can be taken apart\n",
    )


def test_what_cannot_be_analysed_says_so(run, refused):
    assert run("tile tetrahedron:4 I4:2 2x3:2 -o balls.xmpuzzle").status == 0
    status, out, err = run("tile balls.xmpuzzle")
    assert (status, bool(out)) == (0, True)
    assert "not analysed: pieces on the ball lattice" in err
    refused("tile balls.xmpuzzle --separable", "ball lattice")


def test_flat_puzzles_and_steps(run):
    assert run(f"tile {TRAY} --separable --count").out == "8\n"
    assert run(f"tile {TRAY} --separable --no-lift --count").out == "2\n"
    assert run(f"tile {TRAY} --separable --no-lift --steps -o steps.svg").status == 0
    assert "out west" in Path("steps.svg").read_text("utf-8")
    assert len(run(f"tile {TRAY} --separable --no-lift --hint --json").json()["forced"]) == 1


def test_writing_a_file(run, refused):
    assert run("tile 3x3x3 soma -o soma.XMPUZZLE").status == 0
    assert run("tile soma.XMPUZZLE --count --up-to-symmetry").out == "240\n"
    before = Path("soma.XMPUZZLE").read_bytes()
    refused("tile soma.XMPUZZLE -o ./soma.XMPUZZLE", "over itself")
    refused("tile 2x4 I2:4 --wrap 1 -o soma.XMPUZZLE", "wraps")
    refused("tile 4x4 I2:8 --no-crossroads -o soma.XMPUZZLE", "no_crossroads")
    assert Path("soma.XMPUZZLE").read_bytes() == before
    assert run("tile 2x2 I2:2 -o soma.XMPUZZLE").status == 0
    assert run("tile soma.XMPUZZLE --count").out == "2\n"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</problems>", "<problem/></problems>", "several problems"),
        ("<shapes>", '<shapes><voxel x="1" y="1" z="1">#</voxel>', "shapes that no problem uses"),
        ("<comment />", "<comment>A year of work</comment>", "a comment"),
        ("</problem>", "<solutions><solution/></solutions></problem>", "saved solutions"),
    ],
)
def test_a_file_that_holds_more_is_not_written_over(refused, old, new, cause):
    text = gzip.decompress(fp.Tiling("##", "I2").to_burrtools()).decode().replace(old, new, 1)
    Path("mine.xmpuzzle").write_text(text, "utf-8")
    refused("tile 3x3x3 soma -o mine.xmpuzzle", cause)
    assert Path("mine.xmpuzzle").read_text("utf-8") == text


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("3x3 O1:2 --gaps --apart", 24),
        ("3x3 O1:2 --gaps --apart --corners", 16),
        ("1x3 O1:2 --gaps --apart", 1),
        ("1x4 O1:2 I2 --apart --alike", 1),
        ("3x3 O1:2 --gaps --connected", 12),
        ("3x3 I3 --gaps --connected-empty", 4),
        ("4x4 --no-crossroads I2:any", 2),
        ("3x3x3 soma --up-to-rotation", 480),
    ],
)
def test_rules(run, line, count):
    assert run(f"tile {line} --count") == (0, f"{count}\n", "")


@pytest.mark.parametrize(
    ("line", "status", "shown", "remark"),
    [
        ("1x4 I2:2", 0, 1, "the tiling is unique"),
        ("2x2 I2:2", 1, 2, "the tiling is not unique"),
        ("2x2 I2:2 --up-to-symmetry", 0, 1, "the class of tilings is unique"),
        ("1x3 I2:2", 1, 0, "no tiling"),
        (f"{TRAY} --separable --no-lift", 1, 2, "the tiling is not unique"),
    ],
)
def test_unique(run, line, status, shown, remark):
    result = run(f"tile {line} --unique --json")
    assert (result.status, len(result.json()["solutions"])) == (status, shown)
    assert remark in result.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--no-lift", "add --separable"),
        ("--steps -o a.svg", "add --separable"),
        ("--separable --steps", "add --output"),
        ("--separable --steps --most -o a.svg", "--most"),
        ("-o a.xmpuzzle --view solid", "--view is for a picture"),
        ("-o nowhere/a.xmpuzzle", "cannot write"),
        ("--corners", "is for --apart"),
        ("--unique --limit 3", "--limit"),
        ("--unique --seed 0", "--seed"),
    ],
)
def test_flags_that_would_be_ignored(refused, line, cause):
    refused(f"tile 2x2 I2:2 {line}", cause)
