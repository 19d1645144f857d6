"""A file of pieces: drawings with their captions, and lines of pieces as in a string."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, pairwise
from typing import Literal

from fastpoly import _text
from fastpoly._text import Line, ambiguous
from fastpoly.errors import InputError
from fastpoly.shapes import Shape, geometry, layout_of, names
from fastpoly.shapes.connectivity import is_connected
from fastpoly.tiling.readers.captions import PROPERTY, check_prose, read_caption
from fastpoly.tiling.readers.strings import Listed, check_length, counted, is_drawn, read_pieces

_FRAMED = r"\s*(?:[\[{|\u2500-\u257f](?![A-Z][a-z]+[\] ])|\+[-=+]|\(\s*[\[(\d].*,|[\w.]*array\()"
_LAYER = re.compile(r"(?i)\s*layer ?(\d{1,9})")
_LAYER_WORD = r"(?i)\b(layer|level|floor|slice|bottom|lower|upper|back|z ?= ?\d)"


def read_file(text: str, lattice: str, is_solid: bool) -> list[Listed]:
    """`is_solid` says whether the board has layers, and so whether drawings could be the layers of one piece."""
    check_length(text)
    lines = _text.lines(_text.as_typed(text))
    file = _PieceFile(lines, lattice, is_solid)
    if not (entries := list(read_pieces(file.entries()))):
        raise InputError("it holds no piece")
    for number, title, members in file.titles:
        if sorted(len(entry.piece) for entry in members) != sorted(len(entry.piece) for entry in entries):
            raise ambiguous(number, "a title or a set of pieces", f"remove it, or write {title}:1")
    return entries


class _PieceFile:
    def __init__(self, lines: list[Line], lattice: str, is_solid: bool) -> None:
        self._lattice, self._is_solid = lattice, is_solid
        by_role = groupby(zip(_roles(lines, lattice), lines, strict=True), lambda pair: pair[0])
        self._runs = [(role, [line for _, line in run]) for role, run in by_role]
        drawings = [run for role, run in self._runs if role == "row"]
        self._drawings = len(drawings)
        self._have_lone_tops = all(len(run[0][1].strip()) == 1 for run in drawings)
        self._stems: list[str] = []  # of the captions so far
        self._frame = (0, 0), True  # the size of the last drawing, and whether it is plainly whole
        self.titles: list[tuple[int, str, list[Listed]]] = []  # that name a set, which must then be drawn

    def entries(self) -> Iterator[Listed]:
        roles = ["blank", *(role for role, _ in self._runs)]
        caption, is_top, has_comment = None, True, False
        for index, (role, run) in enumerate(self._runs):
            before, after = roles[index], roles[index + 2 : index + 4]
            for rows in _between_pieces(run) if role == "row" else ():
                yield from self._drawn(rows, caption)
                caption, is_top, has_comment = None, False, caption is not None and caption[1][0] == "#"
            if role == "words":
                first = re.split("[ :]", run[0][1].strip())[0]
                if before == "row" and not has_comment and not first.strip("#.") and first:
                    raise ambiguous(run[0][0], "a row or a line of its own", "put a blank line above it")
                is_label = after == ["blank", "row"] and len(run[-1][1].strip()) == 1
                caption = run[-1] if is_label or after[:1] == ["row"] else None
                for number, line in run[: -1 if caption else None]:
                    yield from (entries := self._written(number, " ".join(line.split()).strip(" ,;"), is_top))
                    is_top = is_top and not entries

    def _written(self, number: int, text: str, is_top: bool) -> list[Listed]:
        """The pieces that a line lists, perhaps after a name. Any other line is a comment or a title."""
        if re.match(r"//\s*\w|# +.*[^\W\d_]{2}", text):
            return []
        if (name := text.rpartition(": ")[2].lower()) in names.PIECE_SETS and is_top and self._drawings:
            self.titles.append((number, text, self._listed(name)))
            return []
        if entries := self._listed(re.sub(r": +(?=\d|any)", ":", text)):
            if re.match(r"([#*]|1\.) \w", text):
                raise ambiguous(number, "a comment or pieces", "start a comment with //, or write O1")
            return entries
        label, listed = [*re.split(" *[:=] *", text, maxsplit=1), ""][:2]
        is_property = listed[:1].isdigit() and (listed.isdigit() or re.search(rf"{PROPERTY}$", label))
        entries = [] if is_property or self._listed(label) else self._listed(listed)
        if len(entries) == 1:
            piece, bounds = read_caption(number, label, entries[0].piece, self._stems)
            return list(counted([entries[0]._replace(piece=piece)], bounds, text))
        try:
            check_prose(number, f"{label}:" if entries else text, self._lattice, is_top, self._drawings)
        except InputError:
            if " " not in text or self._listed(text.split()[0]):  # a misspelt piece has a better error
                self._shapes(number, text)
            raise
        return entries

    def _listed(self, text: str) -> list[Listed]:
        with suppress(InputError):
            return list(read_pieces(text, self._lattice))
        return []

    def _shapes(self, number: int, pieces: str | list[list[str]]) -> list[Shape]:
        _text.check_decoded(number, "".join(map("".join, pieces)))
        try:
            return [entry.piece for entry in read_pieces(pieces, self._lattice)]
        except InputError as error:
            raise InputError(f"in the pieces from line {number}: {error}") from None

    def _drawn(self, rows: list[Line], caption: Line | None) -> Iterator[Listed]:
        """The drawings that stand side by side in `rows`."""
        number, (at, text) = rows[0][0], caption or (0, "")
        drawings = _side_by_side([line for _, line in rows], self._lattice == "hex")
        shapes = self._shapes(number, drawings)
        splits = [text], re.split(r"\s{2,}|\t", text.strip()), text.split()
        captions = next((parts for parts in splits if len(parts) == len(shapes)), [])
        frames = [(len(rows), max(len(line.strip()) for line in lines)) for lines in drawings]
        is_tight = frames == [geometry.extents(layout_of(shape).form)[1:] for shape in shapes]
        is_layer = re.search(_LAYER_WORD, text)
        are_alike = len(set(frames)) == 1 and rows[1:]
        is_abreast = (is_layer and shapes[1:]) or (not captions and (caption or are_alike))
        is_loose = not caption and not (is_tight and self._frame[1])
        is_stacked = frames[0] == self._frame[0] and (is_layer or is_loose)
        if (self._is_solid and (is_abreast or is_stacked)) or (is_abreast and len(text.strip()) == 1):
            remedy = "give each piece a caption, and put a line // between layers"
            raise ambiguous(number, "the top of separate pieces or of the layers of one", remedy)
        if caption and not captions:
            check_prose(at, text, self._lattice, not self._stems, len(shapes))
        self._frame = frames[-1], is_tight and len(text.strip()) != 1
        for lines, shape, label in zip(drawings, shapes, captions or [""] * len(shapes), strict=True):
            if not caption and self._may_be_label(lines, shape, bool(shapes[1:])):
                remedy = "end a caption with a colon, above its drawing, or draw the cells as #"
                raise ambiguous(number, f"the caption {lines[0].strip()} or a cell", remedy)
            columns = sorted({cell[-1] for cell in shape.cells})
            if rows[1:] and self._lattice == "square" and any(b - a > 1 for a, b in pairwise(columns)):
                remedy = "put a blank line between pieces, or write one like #.#/#.#"
                raise ambiguous(number, "the top of one piece in parts or of several", remedy)
            yield Listed(*read_caption(at, label, shape, self._stems))

    def _may_be_label(self, lines: list[str], shape: Shape, has_neighbours: bool) -> bool:
        """Whether a letter that is alone in the first row could name the rest, or a drawing beside it."""
        top, ink = "".join(lines[:1]).strip(), "".join(lines[1:]).strip()
        if len(top) != 1 or not top.isalnum() or top == "v":
            return False
        if not ink:
            return has_neighbours and top not in "xXoO"
        is_padded = bool(set(ink) & set(".0")) and len(lines[0]) < len(lines[1])
        if is_padded or not is_connected(shape.cells, layout_of(shape).lattice.neighbours):
            return True
        initials = "LJ" if top in "LJlj" else top.upper()
        both = shape, Shape(lines[1:], self._lattice)
        whole, rest = ((piece.name or " ")[0] in initials for piece in both)
        return not whole and (rest or (self._have_lone_tops and top not in "xXoO"))


def _roles(lines: list[Line], lattice: str) -> Iterator[Literal["blank", "row", "words"]]:
    """A blank line within a list, or before a further layer, is a row of its drawing."""
    texts = ["", *(line.strip(' ,;\t"') for _, line in lines), "", ""]
    depth, layer, is_row = 0, None, False
    for above, text, below, further in zip(texts, texts[1:-2], texts[2:], texts[3:], strict=False):
        words = re.sub(r'[,;"\t]', " ", text).split()
        if found := _LAYER.match(text):
            is_row, layer = True, int(found[1])
        elif depth > 0 or text == "//" or re.match(_FRAMED, text):
            is_row, depth = True, depth + sum(map(text.count, "[{")) - sum(map(text.count, "]}"))
        elif not text.strip("-=_~ "):
            goes_on = layer is not None and (found := _LAYER.match(below)) and int(found[1]) > layer
            is_row = bool(goes_on or (is_row and "-" in text and "-" in above + below))
        elif re.fullmatch(r"([A-Za-z])\1[A-Za-z]+", text) and text[0] in above * is_row + below[:1]:
            is_row = True  # of pieces that touch, which is no caption
        elif re.search(r"/|^(#\d+|\w\))$| = ", text) or not all(
            len(w) == 1 or _text.as_bit(w) != w or is_drawn(w, lattice) for w in words
        ):
            is_row = False
        elif text == "1." or all(len(word) == 1 and word.isalnum() for word in words):
            # Letters or digits that the drawing does not use are its labels.
            marks = above * is_row + below + further * bool(below) + "0" + "v" * (lattice == "triangle")
            is_lone = not below and (is_row or len(set(words)) == 1 < len(words))
            is_row = is_lone or any(word[0] in marks for word in words)
        else:
            is_row = True
        layer = layer if is_row else None
        yield "row" if is_row else "words" if text.strip("-=_~ ") else "blank"


def _between_pieces(rows: list[Line]) -> list[list[Line]]:
    """A list may stand on each line, and the numbers of the layers start again with each piece."""
    if all(line.lstrip()[:2] in ("[[", "{{") and line.rstrip(",")[-2:] in ("]]", "}}") for _, line in rows):
        return [[(number, line.rstrip(","))] for number, line in rows]
    layers = [(index, int(found[1])) for index, (_, line) in enumerate(rows) if (found := _LAYER.match(line))]
    starts = [index for (_, last), (index, layer) in pairwise(layers) if layer <= last]
    return [rows[start:stop] for start, stop in pairwise([0, *starts, len(rows)])]


def _side_by_side(lines: list[str], is_staggered: bool) -> list[list[str]]:
    """The drawings in `lines`, which columns of spaces separate. In "# # #" it takes more than one such column."""
    text = "\n".join(lines)
    if re.search(rf"{_text.CAPTION}|[,;/\t]|(?i:true|false)|1\.0+\b", text) or re.match(_FRAMED, text):
        return [lines]
    inked = {col for line in lines for col, mark in enumerate(line) if mark != " "}
    is_spaced = is_staggered and re.search(r"\S \S", text)
    step = 1 if not is_spaced and any(col + 1 in inked for col in inked) else 2
    starts = sorted(col for col in inked if inked.isdisjoint(range(col - step, col)))
    return [[line[start:stop].rstrip() for line in lines] for start, stop in pairwise([*starts, None])]
