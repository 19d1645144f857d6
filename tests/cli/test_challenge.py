"""`fastpoly challenge`, and the flags for pictures."""

import re
from pathlib import Path

import pytest
from pypdf import PdfReader

import fastpoly as fp


def test_a_card_can_be_piped_to_the_solver(run):
    card = run("challenge 5x11 kanoodle --seed 1 -o card.svg")
    assert (card.status, card.err) == (0, "")
    assert run("tile - kanoodle --position --count", card.out).out == "1\n"
    assert Path("card.svg").read_text() == fp.Tiling(fp.rect(5, 11), "kanoodle").challenge(1).to_svg()


def test_a_new_seed_is_told(run):
    first = run("challenge 3x3x3 soma --placed 4 --json")
    [seed] = re.findall(r"--seed (\d+)", first.err)
    assert run(f"challenge 3x3x3 soma --placed 4 --json --seed {seed}").out == first.out
    assert (len(first.json()["placed"]), len(first.json()["solution"])) == (4, 7)


def test_a_booklet_goes_from_easy_to_hard_with_the_answers_at_the_back(run):
    result = run("challenge 5x11 kanoodle --puzzles 12 --seed 1 --title Łódź -o book.pdf --json --workers 1")
    puzzles = result.json()["puzzles"]
    left = [12 - len(puzzle["placed"]) for puzzle in puzzles]
    assert left == sorted(left) and left[0] == 2 and left[-1] >= 7 and len(set(left)) >= 6
    assert len({puzzle["position"] for puzzle in puzzles}) == 12
    for puzzle in puzzles:
        position = fp.Tiling.from_position(puzzle["position"], "kanoodle")
        assert list(position.solutions()) == [position.solution(puzzle["solution"])]
    pages = [page.extract_text() for page in PdfReader("book.pdf").pages]
    assert [page.split()[0] for page in pages] == ["Łódź"] * (len(pages) - 1) + ["Solutions"]
    assert re.findall(r"(\d+) \((\d+) to place\)", "".join(pages)) == [
        (str(n), str(k)) for n, k in enumerate(left, 1)
    ]


def test_what_cannot_be_set(run, refused):
    assert run("challenge 3x3 I2:any").status == 1
    assert len(run("challenge 2x2 I2:2 --puzzles 4 --seed 1 --json").json()["puzzles"]) == 4
    refused("challenge 2x2 I2:2 --puzzles 5 --seed 1", "--puzzles 5 is too many")
    refused("challenge 5x11 kanoodle --placed 13", "cannot be met")
    refused("challenge 5x11 kanoodle --title A", "--title is for a booklet")
    refused("challenge 12x12 I2:any --placed 4 --timeout 0.05", "did not finish", status=3)


@pytest.mark.parametrize(
    ("name", "flags", "options"),
    [
        (
            "a.svg",
            "--view solid --color V=navy --color 'L=#0f0'",
            {"view": "solid", "colors": {"V": "navy", "L": "#0f0"}},
        ),
        ("a.png", "--no-labels --no-colors --cell-mm 5", {"labels": False, "colors": False, "cell_mm": 5}),
        ("a.pdf", "--view cut --gap-mm 0", {"view": "cut", "gap_mm": 0}),
        ("a.stl", "--cell-mm 12 --gap-mm 0.4", {"cell_mm": 12, "gap_mm": 0.4}),
    ],
)
def test_picture_flags_are_the_keywords_of_save(run, name, flags, options):
    assert run(f"tile ####/#.## V3 L4 -o {name} {flags}").status == 0
    fp.Tiling("####/#.##", "V3 L4").solve().save(f"b{name}", **options)
    assert Path(name).read_bytes() == Path(f"b{name}").read_bytes()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--view solid", "--view is for a picture"),
        ("--gap-mm 0", "--gap-mm is for a picture"),
        ("-o a.svg --color red", "a piece and its colour"),
        ("-o a.svg --color I=reddish", "no colour"),
        ("-o a.svg --color I=red --no-colors", "does not go with"),
        ("-o a.stl --view cut", "an STL file holds solids"),
        ("-o a.png --font missing.ttf", "cannot read the font"),
    ],
)
def test_bad_picture_flags_are_refused_before_the_search(refused, flags, cause):
    refused(f"tile 2x2 I2:2 {flags}", cause)
