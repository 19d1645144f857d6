"""Exact covers as other programs write and read them."""

import re
import tracemalloc
import warnings

import pytest

from fastpoly import ExactCover, InputError, LimitError
from fastpoly.cli import main

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("items", ["a 2|b |x y", "a 2|b| x y", "a 2|b|x y", "a 2|b | x y // the items"])
def test_comments_and_a_bar_without_spaces(items):
    text = f"// a title\n{items}\n  // an option\na b x:1 // and more\nb y\n"
    assert ExactCover.from_dlx(text).to_dlx() == "a 2|b | x y\na b x:1\nb y\n"


def test_an_item_may_still_look_like_a_comment():
    problem = ExactCover.from_dlx("a //b\n//b a\n")
    assert problem.count() == ExactCover.from_dlx(problem.to_dlx()).count() == 1


@pytest.mark.parametrize("bounds", [0, (0, 0), (1, 10**9), (0, 10**12), 10**9, (10**8, None), 2])
def test_bounds_are_written_as_dlx3_reads_them(bounds):
    problem = ExactCover([["a"], ["a", "b"], ["b"]], {"a": 1, "b": bounds})
    warnings.filterwarnings("ignore", ".*never chosen")
    text = problem.to_dlx()
    assert re.search(r"(?m)^a (([0-4]:)?[1-4]\||\| )?b\na$", text)
    assert sorted(ExactCover.from_dlx(text).solutions()) == sorted(problem.solutions())
    assert ExactCover.from_dlx(ExactCover([["b"]], {"b": 0}).to_dlx()).count() == 1


@pytest.mark.parametrize(
    "text",
    [
        "1 0 0\n0 1 1\n1 1 1\n",
        "100\r\n011\r\n111",
        "My problem\n\n1,0,0\n0,1,1\n1,1,1",
        "A;B;C\n1;;\n;1;1\n1;1;1",
        "1,0,0,\n0,1,1,\n1,1,1,",
        ",a,b,c\n0,1,0,0\n1,0,1,1\n2,1,1,1",
        ",0,1,2\n0,1,0,0\n1,0,1,1\n2,1,1,1",
        "   a  b  c\n0  1  0  0\n1  0  1  1\n2  1  1  1",
        "name,a,b,c\np,1,0,0\nq,0,1,1\nr,1,1,1",
        *["  1 2 3\nA 1 0 0\nB 0 1 1\nC 1 1 1", "A: 1 0 0\nB: 0 1 1\nC: 1 1 1", "A 100\nB 011\nC 111"],
        *["1 2 3\n1 0 0\n0 1 1\n1 1 1", "set,1,2,3\nA,1,0,0\nB,0,1,1\nC,1,1,1", "3 3\n1 0 0\n0 1 1\n1 1 1"],
        *[
            "first 1 0 0\nsecond 0 1 1\nthird 1 1 1",
            "{{1,0,0},{0,1,1},{1,1,1}}",
            "TRUE,FALSE,FALSE\n0,1,1\n1,1,1",
        ],
        "A B C\n1 0 0\n0 1 1\n1 1 1",
        "1.0\t0.0\t0.0\n0.0\t1.0\t1.0\n1.0\t1.0\t1.0",
        "[[1 0 0]\n [0 1 1]\n [1 1 1]]",
        "[[true, false, false], [false, true, true], [true, true, true]]",
    ],
)
def test_a_matrix(text, tmp_path, capsys):
    assert sorted(ExactCover.from_matrix(text).solutions()) == [(0, 1), (2,)]
    (path := tmp_path / "matrix").write_bytes(text.encode())
    assert main(["cover", str(path), "--count"]) == 0
    assert capsys.readouterr() == ("2\n", "")


def test_the_index_of_a_table_is_no_column():
    assert ExactCover.from_matrix(",a,b\n0,1,1\n1,1,1").count() == 2


@pytest.mark.parametrize("header", ["3 1", "3 0", "3 2"])
def test_a_count_of_secondary_columns_is_no_title(header):
    with pytest.raises(InputError, match="line 1 gives the size"):
        ExactCover.from_matrix(f"{header}\n0 1 1")


def test_a_narrow_matrix_could_be_dlx_text(tmp_path, capsys):
    (path := tmp_path / "matrix").write_text("0 1\n1 0\n0 1\n1 0\n")
    assert main(["cover", str(path), "--count"]) == 2
    assert "--format dlx or --format matrix" in capsys.readouterr().err
    for format, count in ("dlx", 3), ("matrix", 4):
        assert main(["cover", str(path), "--count", "--format", format]) == 0
        assert int(capsys.readouterr().out) == count


def test_bytes_that_are_not_utf_8_may_stand_only_in_comments():
    assert ExactCover.from_dlx("| café\na // é\na // é".encode("cp1252")).count() == 1
    for text in "\u0436\u0443\u043a\n\u0436\u0443\u043a", "a | x\na x:я":
        with pytest.raises(InputError, match="save the file as UTF-8"):
            ExactCover.from_dlx(text.encode("cp1251"))


def test_a_ragged_matrix_is_refused():
    with pytest.raises(InputError, match=r"line 2.*ragged"):
        ExactCover.from_matrix("1 0 0\n0 1")


def test_a_stray_entry_is_named(tmp_path, capsys):
    (path := tmp_path / "matrix").write_text("a,b,c\n1,NaN,0\n0,1,1")
    assert main(["cover", str(path)]) == 2
    assert "line 2: a matrix holds only 0 and 1, not 'NaN'" in capsys.readouterr().err


def test_a_column_is_never_lost():
    with pytest.raises(InputError, match="line 2: a matrix holds only 0 and 1"):
        ExactCover.from_matrix("a,b,c\nNaN,0,0\n0,1,1\n1,1,1")
    assert ExactCover.from_matrix("a,b,c\n1,0,\n0,1,").count() == 0


def test_a_damaged_first_row_is_no_title():
    with pytest.raises(InputError, match="only 0 and 1"):
        ExactCover.from_matrix("about 1,0,0\n0,1,1")
    with pytest.raises(InputError, match="only 0 and 1"):
        ExactCover.from_matrix("1..\n.11")


def test_a_colour_written_as_text_is_refused():
    with pytest.raises(InputError, match=r"Colored\('x', 'R'\)"):
        ExactCover([["a", "x:R"]], secondary=["x"])
    with pytest.raises(InputError, match=r"Colored\('x', 'R'\)"):
        ExactCover([["a", ("x", "R")]], secondary=["x"])
    with pytest.raises(InputError, match=r"Colored\('x', 'R'\)"):
        ExactCover([["a", "x:R"]], ["a"], ["x"])
    assert ExactCover([["a", "y:R"]], secondary=["x"]).count() == 1


@pytest.mark.parametrize(
    "options", [[range(2**24 + 1)], [range(2**23), range(2**23, 2**25)], [range(10**30)]]
)
def test_too_many_items_are_refused_before_the_memory_is_taken(options):
    tracemalloc.start()
    try:
        with pytest.raises(LimitError):
            ExactCover(options)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("top", ["% c", "A B"])
def test_too_few_names_take_no_column_away(top):
    with pytest.raises(InputError, match="line 1"):
        ExactCover.from_matrix(f"{top}\n1 0 0\n0 1 1\n1 1 0")


def test_a_comment_of_another_format_is_no_item():
    with pytest.raises(InputError, match="a comment after # or items"):
        ExactCover.from_dlx("a b # items\na\nb")
    assert ExactCover.from_dlx("a #\na\n#").count() == 1
