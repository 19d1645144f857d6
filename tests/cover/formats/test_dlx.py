import pytest

import fastpoly as fp
from fastpoly import Colored, ExactCover, InputError

COLORED = "a b c | x y z\na x y\nc x:A\na x:A z\nc x:B\na y:A\na b\na x:A\na b x:B y z\nb x:B\n"


def test_a_memo_remembers_colours():
    problem = ExactCover.from_dlx(COLORED)
    assert problem.count() == len(list(problem.solutions())) == 4
    assert problem.to_dlx() == COLORED


@pytest.mark.parametrize(
    "saved",
    [
        COLORED.replace("\n", "\r\n").encode("utf-8-sig"),
        COLORED.encode("utf-16"),
        COLORED.rstrip(),
        COLORED.replace("\n", "  \n\n   "),
        COLORED.replace(" ", "\t"),
        COLORED.replace(" ", ","),
        "| a title\n" + COLORED.replace("a b\n", "a b\n  | a comment\n"),
    ],
)
def test_files_as_people_save_them(saved):
    assert ExactCover.from_dlx(saved).to_dlx() == COLORED


def test_bounds_and_equal_lines():
    problem = ExactCover.from_dlx("2|a 0:1|long-name\na\na\na long-name\n")
    assert problem.primary == {"a": (2, 2), "long-name": (0, 1)}
    assert sorted(problem.solutions()) == [(0, 1), (0, 2), (1, 2)]


def test_an_option_with_no_primary_item_keeps_its_number():
    assert ExactCover.from_dlx("a | x\nx\na\n").options == {0: ("x",), 1: ("a",)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("| only a comment", "no line of items"),
        ("a b\na\n\nb c", "line 4: the item 'c' is unknown"),
        ("a b\na a", "line 2: the item 'a' is repeated"),
        ("a | x\na x x:1", "line 2: the item 'x' is repeated"),
        ("a b a", "line 1: the item 'a' is declared twice"),
        ("a | x | y", "line 1: only one"),
        ("a\na:1", "line 2: 'a:1' gives a colour to a primary item"),
        ("a | x\na x:", "line 2: 'x:' has no colour"),
        ("3:2|a", "line 1: the lower bound"),
        ("1-2|a", "line 1: cannot read the bounds"),
        ("a | 2|x", "line 1: '2|x' is no name"),
    ],
)
def test_an_error_names_its_line(text, message):
    with pytest.raises(InputError, match=message):
        ExactCover.from_dlx(text)


def test_any_item_is_written_as_knuth_s_programs_need():
    items = ["a b", "a\nb", "", "|", "much too long", 1, "1", (0, 0), "i0", "é"]
    options = [[item, Colored("x:y", index // 2 or "a long colour")] for index, item in enumerate(items)]
    problem = ExactCover(options, dict.fromkeys(items, fp.ANY), ["x:y"])
    text = problem.to_dlx()
    assert text.isascii() and text.endswith("\n")
    again = ExactCover.from_dlx(text)
    assert all(len(name) <= 8 for name in [*again.primary, *again.secondary])
    assert all(len(option[1].color) == 1 for option in again.options.values())
    assert sorted(again.solutions()) == sorted(problem.solutions())
    assert again.count() == 1 + 5 * 3


def test_the_writer_refuses_what_the_format_cannot_hold():
    with pytest.raises(InputError, match="no primary item"):
        ExactCover([]).to_dlx()
    with pytest.raises(InputError, match="200 colours"):
        ExactCover([["a", Colored("x", n)] for n in range(200)], secondary=["x"]).to_dlx()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("My problem\na b\na\nb", "'a' is unknown; the items are those of line 1, 'My problem'"),
        ("| note\na, b\na\nb", "the items are those of line 2, 'a, b'"),
    ],
)
def test_a_slip_in_the_line_of_items_is_shown(text, cause):
    with pytest.raises(InputError, match=cause):
        ExactCover.from_dlx(text)
