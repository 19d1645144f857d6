from pathlib import Path

import pytest
from pypdf import PdfReader

from fastpoly import fillomino
from fastpoly.fillomino.formats import FORMATS


def test_check_names_each_wrong_region(run):
    assert run("fillomino check 13/33") == (0, "valid\n", "")
    status, out, _ = run("fillomino check -", "1 3 3\n1 . 3\n")
    assert status == 1
    assert out.splitlines() == [
        "invalid",
        "the region of 1s at (0, 0) has 2 cells, not 1",
    ]
    report = run("fillomino check 11/22 --json").json()
    assert report["valid"] is False
    assert [(fault["value"], fault["cells"]) for fault in report["violations"]] == [(1, [[0, 0], [0, 1]])]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("fillomino/2/1/22g", "wall between (0, 0) and (0, 1)"),
        ("fillomino/t/2/2/4444", "largest region allowed, 3"),
        ("13/33 --max-region 2", "largest region allowed, 2"),
    ],
)
def test_check_honours_walls_and_caps(run, source, cause):
    status, out, _ = run(f"fillomino check {source}")
    assert status == 1
    assert cause in out


def test_a_link_is_enough_for_a_drawn_solution(run):
    drawn = str(fillomino.Puzzle([[1, 0], [0, 0]]).solve())
    assert run("fillomino solve https://puzz.link/p?fillomino/2/2/1i") == (0, drawn + "\n", "")


def test_the_verbs_of_solve(run):
    everything = run("fillomino solve 3.3/... --all --json").json()
    assert everything["finished"] is True
    assert sorted(everything["solutions"]) == [[[3, 3, 3], [1, 2, 2]], [[3, 3, 3], [2, 2, 1]]]
    assert len(run("fillomino solve .../... --limit 5 --json").json()["solutions"]) == 5
    assert run("fillomino solve .../... --count") == (0, "33\n", "")
    assert run("fillomino solve 1./.. --plain") == (0, "1 3\n3 3\n", "")


def test_unique(run):
    assert run("fillomino solve 1./.. --unique --plain") == (
        0,
        "1 3\n3 3\n",
        "fastpoly: the solution is unique\n",
    )
    status, out, err = run("fillomino solve 3.3/... --unique --plain")
    assert (status, sorted(out.strip().split("\n\n"))) == (1, ["3 3 3\n1 2 2", "3 3 3\n2 2 1"])
    assert "first differ at (1, 0)" in err


@pytest.mark.parametrize("source", ["11/..", "1./.. --no-hidden-regions", "1./.. --max-region 2"])
def test_no_solution(run, source):
    assert run(f"fillomino solve {source}") == (1, "", "fastpoly: no solution\n")
    assert run(f"fillomino solve {source} --unique").status == 1
    assert run(f"fillomino solve {source} --json").json() == {"solutions": [], "finished": True}
    assert run(f"fillomino solve {source} --count") == (0, "0\n", "")


def test_a_saved_spreadsheet(run):
    Path("sheet.csv").write_bytes("Monday\r\n1\t\r\n\t3\r\n".encode("utf-16"))
    assert run("fillomino solve sheet.csv --plain") == (0, "1 3\n3 3\n", "")


def test_an_ambiguous_file_asks_for_its_format(run, refused):
    Path("grid.txt").write_text("2 2\n1 3\n3 3\n")
    refused("fillomino check grid.txt", "grid.txt: line 1")
    assert run("fillomino check grid.txt --format janko").status == 0


def test_sweep_and_count(run):
    assert run("fillomino sweep 2x3") == (0, "33\n", "fastpoly: 46,656 grids examined\n")
    assert run("fillomino sweep 3X3 --candidates 1-3,6 --json").json() == {"valid": 118, "examined": 4**9}
    assert run("fillomino count 4×4") == (0, "259728\n", "")
    assert run("fillomino count 3x3 --candidates 1,8 --memory 1M --json").json() == {"count": 9}


@pytest.mark.parametrize("format", FORMATS)
def test_a_generated_puzzle_can_be_piped_to_solve(run, format):
    status, text, _ = run(f"fillomino generate 4x5 --seed 3 --difficulty easy --format {format}")
    assert status == 0
    made = fillomino.generate(
        4, 5, seed=3, difficulty="easy", sizes=range(1, 6) if format == "tatham" else None
    )
    assert fillomino.Puzzle.parse(text).clues == made.clues
    assert run("fillomino solve - --unique", text).status == 0


def test_generate_tells_the_seed_that_it_chose(run):
    made = run("fillomino generate 4x4 --no-symmetry --json")
    assert f"--seed {made.json()['seed']} " in made.err
    assert (
        run(f"fillomino generate 4x4 --no-symmetry --seed {made.json()['seed']}").out == made.json()["text"]
    )


@pytest.mark.parametrize(
    ("line", "cause", "status"),
    [
        ("solve missing.txt", "cannot read missing.txt", 2),
        ("solve fillomino/missing.txt", "cannot read", 2),
        ("solve 001", "cannot read 001", 2),
        ("solve .", "cannot read .", 2),
        ("solve -", "standard input: there is no puzzle", 2),
        ("solve https://puzz.link/p?nurikabe/2/2/1i", "nurikabe", 2),
        ("solve 1./.. --unique --limit 3", "--limit", 2),
        ("solve https://puzz.link/p?fillomino/1000000/1000000/1", "limit", 3),
        ("sweep 3", "ROWSxCOLS", 2),
        ("sweep 0x3", "at least 1", 2),
        ("sweep 3x3 --candidates 3-1", "--candidates", 2),
        ("sweep 3x3 --candidates 1-99999999999", "too many candidates", 3),
        ("sweep 9x9", "count", 3),
        ("generate 5x5 --difficulty fiendish", "fiendish", 2),
    ],
)
def test_mistakes(refused, line, cause, status):
    refused(f"fillomino {line}", cause, status)


def test_a_grid_with_letters_is_no_missing_file(run, refused):
    assert run("fillomino solve a..../..... --count").out == "1\n"
    for name in "../a/1", "bad/1.dat", "5x5":
        refused(f"fillomino solve {name}", "or a grid such as")


def test_a_drawing_can_be_piped(run):
    assert run("fillomino check -", run("fillomino solve 1./..").out) == (0, "valid\n", "")


def test_check_takes_a_partly_filled_grid(run):
    assert run("fillomino check 13/..") == (0, "unfinished, and it can still be finished\n", "")
    assert run("fillomino check 13/.. --json").json() == {
        "valid": False,
        "state": "unfinished",
        "violations": [],
    }
    assert run("fillomino check 1./.. --filled .3/33").out == "valid\n"
    assert run("fillomino check 1./.. --filled .2/..") == (
        1,
        "invalid\nthe number 2 at (0, 1) cannot be met\n",
        "",
    )


def test_a_saved_game_holds_the_players_numbers(run):
    save = "pzprv3\nfillomino\n2\n2\n1 .\n. .\n. 3\n3 {}\n0\n0\n0 0\n"
    assert run("fillomino check -", save.format(3)) == (0, "valid\n", "")
    assert run("fillomino hint -", save.format(2)).out.startswith("(1, 1) = 3, mistake: ")
    assert run("fillomino hint -", save.format(3)).out == "the puzzle is solved\n"


def test_grade_hint_and_steps(run, refused):
    puzzle = fillomino.generate(5, 5, seed=1, difficulty="hard")
    assert run(f"fillomino grade {puzzle.to_url()}") == (0, "hard\n", "")
    assert run(f"fillomino grade {puzzle.to_url()} --json").json() == {"grade": "hard"}
    steps = run(f"fillomino steps {puzzle.to_url()} --json").json()["steps"]
    assert [tuple(step.values()) for step in steps] == [(list(cell), *rest) for cell, *rest in puzzle.steps()]
    assert run(f"fillomino hint {puzzle.to_url()} --json").json() == {"hint": steps[0]}
    assert len(run(f"fillomino steps {puzzle.to_url()}").out.splitlines()) == len(steps)
    for verb in "grade", "hint", "steps", "reduce":
        refused(f"fillomino {verb} 3.3/...", "more than one solution")


def test_forced(run):
    status, out, err = run("fillomino forced 3.3/... -o draft.svg")
    assert (status, out.count("?"), err) == (1, 2, "fastpoly: the solutions differ in 2 cells\n")
    assert Path("draft.svg").read_text().count(">?<") == 2
    assert run("fillomino forced 3.3/... --json").json() == {"forced": [[3, 3, 3], [0, 2, 0]]}
    assert run("fillomino forced 1./.. --plain")[:2] == (0, "1 3\n3 3\n")
    assert run("fillomino forced 11/..") == (1, "", "fastpoly: no solution\n")


def test_why_not_and_reduce(run):
    assert run("fillomino why-not 11/..") == (
        1,
        "The clues 1 at (0, 0) and 1 at (0, 1) cannot both be met.\n",
        "",
    )
    assert run("fillomino why-not 1./.. --json")[:2] == (0, '{"reason": null}\n')
    assert run("fillomino reduce 333/122") == (0, ". . .\n1 2 .\n", "fastpoly: 2 of 6 clues are left\n")
    assert (
        run("fillomino solve - --unique", run("fillomino reduce 333/122 --seed 1 --to url").out).status == 0
    )


def test_generate_reports_the_difficulty_that_it_reached(run, refused):
    made = run("fillomino generate 1x2 --seed 1 --json")
    assert made.json()["difficulty"] == "easy"
    assert "no medium puzzle" in made.err
    refused("fillomino generate 1x4 --difficulty hard", "no hard 1x4 puzzle")


def test_the_options_of_generate(run, refused):
    Path("mask.txt").write_text("#..#\n.##.\n....\n#..#\n")
    options = {"symmetric": "mirror", "sizes": range(1, 6), "hidden_regions": False}
    line = (
        "fillomino generate 4x4 --seed 1 --symmetry mirror --sizes 1-5 --no-hidden-regions --pattern mask.txt"
    )
    made = fillomino.generate(4, 4, seed=1, pattern="#..#/.##./..../#..#", **options)
    assert run(line).out == made.to_text()
    refused("fillomino generate 4x4 --format tatham --sizes 1-5", "more than 4 cells")
    refused("fillomino generate 4x4 --paper letter", "--puzzles")


def test_a_booklet_is_the_same_on_any_number_of_threads(run):
    line = "fillomino generate 5x5 --seed 1 --difficulty easy --puzzles 13"
    assert run(f"{line} --workers 1 -o one.pdf") == run(f"{line} --workers 3 -o three.pdf") == (0, "", "")
    assert Path("one.pdf").read_bytes() == Path("three.pdf").read_bytes()
    titles = [page.extract_text().split()[0] for page in PdfReader("one.pdf").pages]
    assert titles == sorted(titles) and set(titles) == {"Fillomino", "Solutions"}
    last = run(f"{line} --json").json()["puzzles"][-1]
    assert run(f"fillomino generate 5x5 --difficulty easy --seed {last['seed']}").out == last["text"]
    assert len(set(run(f"{line} --format url").out.splitlines())) == 13


def test_a_booklet_stops_at_its_timeout(refused):
    refused("fillomino generate 40x40 --puzzles 100 --timeout 0.05", "did not finish", 3)


def test_a_choice_may_be_in_either_case(run):
    line = "fillomino generate 4x4 --seed 1 --format URL --difficulty Easy"
    assert run(line) == run(line.lower())


def test_flags_with_no_effect_are_refused(refused):
    refused("fillomino solve 1./.. --plain --json", "--plain does not go with --json")
    refused("fillomino solve 1./.. --count --memory 1G", "--memory")
    refused("polyominoes 5 --memory 1G", "--memory")


def test_a_count_of_polyominoes_takes_memory(run):
    assert run("polyominoes 20 --kind fixed --count --memory 1M").out == "22964779660\n"
