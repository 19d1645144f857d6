import contextlib
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastpoly import FastpolyError, InputError, LimitError, _text
from fastpoly._text import check_decoded, decode, lines, table
from fastpoly._text.tokens import Alphabet, tokenize

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


PICTURE = Alphabet({*"#.ox"}.__contains__, ".", is_picture=True)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("end", ["", "\n", "\n \n", "\n\x1a"])
def test_encodings_and_line_ends(encoding, newline, end):
    text = ("é€ #\n\n.#" + end).replace("\n", newline)
    assert lines(text.encode(encoding)) == [(1, "é€ #"), (2, ""), (3, ".#")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \n\t\n", []),
        ("\n\n    #  \n   ##\t\n", [(3, " #"), (4, "##")]),
        ("\t#.\t\n\t##\t", [(1, "#."), (2, "##")]),
        ("\t #\n  #", [(1, "\t #"), (2, "  #")]),
        ("\ufeffa\n\ufeffb\xa0c\u200b", [(1, "a"), (2, "b c")]),
        ("```text\n#\n```\n", [(2, "#")]),
        ("a\x0cb\nc", [(1, "a\x0cb"), (2, "c")]),
        ("\t\t\n\t#\t#\n\t#\t \n", [(1, "\t\t"), (2, "\t#\t#"), (3, "\t#\t")]),
        ("\t#\n#\t", [(1, "\t#"), (2, "#\t")]),
    ],
)
def test_only_space_that_means_nothing_is_dropped(text, expected):
    assert lines(text) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04\x14\x00", "save the sheet as CSV"),
        (b"\x89PNG\r\n\x1a\n\x00 and so on", "binary"),
        ("##".encode("utf-16")[:-1], "damaged"),
        ("a\0b", "NUL"),
        (None, "expected text"),
    ],
)
def test_what_is_not_text_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        decode(data)


@pytest.mark.parametrize(("title", "encoding"), [("Rätsel", "cp1252"), ("Пол", "cp1251"), ("第一关", "gbk")])
def test_bytes_that_are_not_utf_8_do_no_harm_in_a_title(title, encoding):
    assert tokenize(f"{title}\n###".encode(encoding), PICTURE).rows == [(2, "###")]
    with pytest.raises(InputError, match=r"line 2 .* save the file as UTF-8"):
        tokenize(f"###\n{title}".encode(encoding), PICTURE)
    with pytest.raises(InputError, match="UTF-8"):
        check_decoded(1, title.encode(encoding).decode(errors="replace"))


@pytest.mark.parametrize("row", ["…", "···", "#·#"])
def test_a_row_that_is_not_utf_8_is_no_title(row):
    with pytest.raises(InputError, match=r"line 1 .* UTF-8"):
        tokenize(f"{row}\n###".encode("cp1252"), PICTURE)


def test_limits(monkeypatch):
    with pytest.raises(LimitError, match="lines"):
        lines("\n" * (_text.MAX_LINES + 1))
    monkeypatch.setattr(_text, "MAX_BYTES", 3)
    assert decode(b"###") == "###"
    with pytest.raises(LimitError, match="bytes"):
        decode(b"####")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A board\nby Ann\n\n  ##\n   #", [(4, "##"), (5, " #")]),
        ("A\tboard\n\t##\n\t#.", [(2, "##"), (3, "#.")]),
        ("A board\t\n\t#\n#\t#", [(2, ["", "#"]), (3, ["#", "#"])]),
        ("A board\n#\t\n\t#", [(2, ["#", ""]), (3, ["", "#"])]),
        ("oo#\n###", [(1, "oo#"), (2, "###")]),
        ("x.x\n###", [(1, "x.x"), (2, "###")]),
        ("only words", [(1, "only words")]),
    ],
)
def test_a_title_goes_only_where_it_cannot_be_a_row(text, expected):
    assert tokenize(text, PICTURE).rows == expected


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_keeps_its_empty_cells(separator):
    text = '|"1"| 2\n\n3 ||\n||'.replace("|", separator)
    assert table(lines(text)) == [(1, ["", "1", "2"]), (2, []), (3, ["3", "", ""]), (4, ["", "", ""])]


def test_other_tables():
    assert table(lines("1 2\n3 4")) is None
    assert table(lines('"10"\n""')) == [(1, ["10"]), (2, [""])]
    assert table(lines("1,5;2")) == [(1, ["1,5", "2"])]
    with pytest.raises(InputError, match="line 2"):
        table(lines('1,2\n"3,4'))


@given(st.binary() | st.text() | st.text('#ab ,;"\t\r\n'))
def test_any_input_is_read_or_refused(data):
    with contextlib.suppress(FastpolyError):
        rows = lines(data)
        assert all(a[0] + 1 == b[0] for a, b in pairwise(rows))
        table(rows)
        tokenize(data, PICTURE)


@pytest.mark.parametrize("name", ["queens.dlx", "../my boards/1.txt", r"C:\grids\a.csv", Path("board")])
def test_the_name_of_a_file_is_not_its_content(name):
    with pytest.raises(InputError, match="name of a file"):
        decode(name)
    assert decode(f"{name}\n") == f"{name}\n"
