"""`fastpoly strip` and `fastpoly plane`."""

from pathlib import Path

import pytest


def test_terms_and_recurrence(run):
    assert run("strip 4 I2:any --terms 5").out.splitlines() == [
        "terms from n = 1: 1, 5, 11, 36, 95",
        "recurrence for n > 4: a(n) = a(n-1) + 5*a(n-2) + a(n-3) - a(n-4)",
    ]
    assert (
        run("strip 2 X5:any --show recurrence,lengths").out
        == "recurrence for n > 0: a(n) = 0\nlengths: none\n"
    )
    assert run("strip 3 I2:any --show function").out.endswith("(1 - x^2) / (1 - 4*x^2 + x^4)\n")
    assert run("strip 2x2 I2:any --terms 3 --json").json() == {"terms": [2, 9, 32], "recurrence": [3, 3, -1]}
    assert run("strip 2 '##:any' --lattice hex --no-rotate --length 6").out == "1\n"
    assert run("fillomino strip 2 --candidates 1-4 --length 4 --json").json() == {"count": 69}


def test_b_files(run):
    assert run("strip 2 I2:any --terms 3 --b-file - --offset 0").out == "0 1\n1 1\n2 2\n3 3\n"
    assert run("strip 3 I2:any --terms 2 --b-file b.txt") == (0, "", "")
    assert Path("b.txt").read_bytes() == b"1 0\n2 3\n"
    assert run("strip 30 pentominoes:any --b-file b.txt --memory 1M").status == 3
    assert Path("b.txt").read_bytes() == b"1 0\n2 3\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("strip 4 T4", "T4:any"),
        ("strip 2x2x2 I2:any", "a section is"),
        ("strip 4 I2:any --show all", "must be some of"),
        ("strip 4 I2:any --length 4 --terms 5", "does not go with --length"),
        ("strip 4 I2:any --offset 0", "add --b-file"),
        ("strip 4 I2:any --terms 4 --show lengths", "no effect"),
        ("strip 4 I2:any --b-file - --json", "into the file"),
        ("strip 4 I2:any --b-file nowhere/b.txt", "no folder"),
        ("fillomino strip 2", "--candidates"),
        ("plane pentominoes -o all.svg", "one shape"),
        ("plane tetracubes", "flat"),
        ("plane pentominoes --timeout -1", "timeout"),
    ],
)
def test_refusals(refused, line, cause):
    refused(line, cause)


def test_one_shape(run):
    result = run("plane X5 -o x.svg")
    assert result.status == 0 and result.out.endswith("1 copy in a period, shifted by (1, 2) and (2, -1)\n")
    assert "<svg" in Path("x.svg").read_text()
    result = run("plane '#...#/#####' --json")
    assert (result.status, result.json()["tiles"], result.json()["heesch"]) == (1, False, 1)
    assert run("plane '^v^' --lattice triangle --no-flip").status == 0


def test_a_file_of_shapes_gives_the_same_on_processes(run):
    Path("shapes.txt").write_text(run("polyominoes 7").out)
    alone = run("plane shapes.txt --workers 1")
    assert (alone.status, len(alone.out.splitlines())) == (0, 108)
    assert "104 tile, 4 do not, 0 are unsettled" in alone.err
    assert run("plane shapes.txt --workers 2") == alone


def test_an_unsettled_shape_does_not_hold_up_the_rest(run):
    result = run("plane - --json --memory 20K", "#...#/#####\nX5\n")
    assert result.status == 3 and [shape["tiles"] for shape in result.json()["shapes"]] == [None, True]
