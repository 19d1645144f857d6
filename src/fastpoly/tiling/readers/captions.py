"""The words in a file of pieces. None is dropped, or taken for a count, unless it plainly is a name or a count."""

import re

from fastpoly._text import ambiguous
from fastpoly.cover.bounds import Bounds
from fastpoly.shapes import Shape, geometry, layout_of, names
from fastpoly.tiling.readers.strings import is_drawn, read_count

# A number after one of these words is no count.
PROPERTY = (
    r"(?i:\b(?:no|nr|number|id|index|type|set|puzzle|problem|level|page|year|version|title|name|"
    r"board|grid|box|size|area|volume|cells|squares|cubes|order|width|height|length|depth|perimeter|rows|cols|"
    r"colou?r|weight|worth|value|cost|price|score|points|difficulty|rotations|orientations|symmetry|symmetries|"
    r"scale|zoom|factor|unit|mm|thickness|angle|dimensions?|layers|columns|holes|edges|sides|corners|vertices|"
    r"rank|priority|group|row|column|seed|solutions))"
)
_NOUN = r"(?i)\b(number|piece|shape|box|squares|cubes) ?[:=] ?(?=\d+$)"  # after these it may be either
_NUMBERING = (
    rf"(?:(?:{PROPERTY}|(?i:piece|shape|tile|part|block))[.:]?[ _-]?#?|#|[^\W\d_][-_]?)\d+\b|^\d+[.)]"
)
_AMOUNT = r"(\d+(?:-(?:\d+|any))?|any)(?!\.?\d)"
_COUNT = rf"(?i:\b(?:count|copies|quantity|qty)[ :=]*{_AMOUNT}|\b{_AMOUNT} ?(?:copies|copy|times|pcs)\b)"
_COUNT += rf"|(?<![^\s(,;])(?:(?:[x×] ?|X(?!5)){_AMOUNT}\b|{_AMOUNT} ?[x×](?![^\s)]))|: ?{_AMOUNT}$"
_NUMBER = (
    r"(?i)[\d∞²³②-⑳]|: ?\*|\b(two|three|four|five|six|seven|eight|nine|ten|dozen|twice|times|copies|pair|"
    r"both|any|many|inf|infinite|unlimited|optional)\b"
)
_SIZE = r"\b\d{1,9}(?:(?:[xX×*]| (?:[xX×*]|by) )\d{1,9}){1,2}\b"
_FAMILY = r"(?i)omino|[ai]cubes|hexes|iamonds|\b(?:soma|kanoodle|tetris)\b"


def read_caption(number: int, text: str, shape: Shape, stems: list[str]) -> tuple[Shape, Bounds | None]:
    """The named piece and its count. `stems` has the captions so far, less the numbers of their places."""
    text = re.sub(r"^(#|//) +(?=.*[^\W\d_]{2})", "", " ".join(text.split()).strip(' ,;"'))
    extents = sorted(geometry.extents(layout_of(shape).form))
    sizes = re.findall(rf"{_SIZE}|^\d{{1,9}}[ ,;]\d{{1,9}}$", text)
    if any(sorted([1, *map(int, re.findall(r"\d+", size))][-3:]) != extents for size in sizes):
        raise ambiguous(number, "a size that the drawing has not or a count", "write a count like :2")
    if re.fullmatch(r"(?i)(the )?(board|target|goal):?", text):
        raise ambiguous(
            number, "the caption of the board or of a piece", "give the board in a file of its own"
        )
    rest = re.sub(_NOUN, r"\1 = ", text)
    rest = re.sub(rf"(?i){PROPERTY}(: ?| ?=)\d+$|\b{len(shape)}[ -]?(cell|square|cube)s?\b", "", rest)
    rest = rest.replace(sizes[0], "") if sizes else rest
    found, bounds = re.search(_COUNT, rest), None
    if found and not (found[0] == "x5" and shape.name == "X5"):
        bounds = read_count(next(filter(None, found.groups())), f"line {number}")
        text, rest = text.replace(found[0], "", 1), rest.replace(found[0], "", 1)
    for word in _pieces_in(rest, shape.lattice):
        if not names.named_form(word) or Shape(word).canonical() != Shape(shape.cells).canonical():
            raise ambiguous(number, "a caption or more pieces", "reword it, or put a blank line below it")
    doubtful = re.sub(_NUMBERING, "", rest)
    stems.append(re.sub(rf"\b{len(stems) + 1}\b", "\0", doubtful, count=1))
    if re.search(_COUNT, rest) or re.search(_NUMBER, stems[-1] if stems[-1] == stems[0] else doubtful):
        raise ambiguous(number, "a name with a number or a count", "write a count like :2, a number like #2")
    name = " ".join(re.sub(r"\( *\)", "", text).split()).strip(" ,;:")
    return Shape(shape, name=name if name.isprintable() and 0 < len(name) <= 100 else None), bounds


def check_prose(number: int, text: str, lattice: str, is_title: bool, drawings: int) -> None:
    """Refuse words that belong to no drawing, if they may hold a piece or a count."""
    name = rf"(?:(?i:box)|(?!{PROPERTY}|(?i:for))\w+)" if is_title else r"(?!(?i:board|grid))\w+"
    is_named = re.fullmatch(rf"(?:{name}[ :=]+)?{_SIZE}|{name}[:=] *[A-Za-z]\d+", text.strip())
    text = re.sub(rf"{_SIZE}|{PROPERTY}: ?\d+$", "size", text.strip(' ,;\t"'))
    words = re.split(r"[\s,;:()=]+", text)
    letters = sum(len(word) == 1 and word.isupper() for word in words)
    has_piece = is_named or _pieces_in(text, lattice) or letters > (len(words) > 1 and ":" not in text)
    is_lone = not words[1:] and not (is_title or drawings)
    has_set = re.search(_FAMILY, text) and not (drawings and is_title and words[1:])
    has_count = re.search(rf"{_COUNT}|\(\d+\)|^(?!{drawings} )\d+( |$)", text)
    may_count = not is_title or re.search(r"(?i)\b(each|every|twice|copies|times)\b", text)
    has_number = may_count and re.search(_NUMBER, re.sub(_NUMBERING, "", text))
    if has_piece or is_lone or has_set or has_count or has_number:
        remedy = (
            "start a comment with //, write pieces like V3:2, and put a caption directly above its drawing"
        )
        raise ambiguous(number, "a title or pieces" if has_piece or is_lone else "a title or a count", remedy)


def _pieces_in(text: str, lattice: str) -> list[str]:
    words = [text] if text.lower() in names.PIECE_SETS else []
    return words + [
        word
        for word in re.split(r"[\s,;:()=]+", text)
        if names.named_form(word)
        or (re.search(r"[#^■█]|../", word) and word != "#1" and is_drawn(word, lattice))
    ]
