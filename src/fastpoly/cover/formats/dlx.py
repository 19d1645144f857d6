"""Knuth's DLX text, as docs/formats.md describes it."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import count, dropwhile, takewhile
from typing import NamedTuple

from fastpoly import _text
from fastpoly._checks import show, within_limit
from fastpoly.cover.bounds import Bounds
from fastpoly.cover.colored import Colored
from fastpoly.cover.encoding import MAX_ITEMS, ONCE, SECONDARY, Encoding
from fastpoly.errors import InputError

_LONGEST_NAME = 8
_LONGEST_NUMBER = 18
_ALPHANUMERIC = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
_TOUCHING_BAR = re.compile(r"((?:[0-9:]+\|[^|]+)?|[^|]*[^|0-9:.-][^|]*)\|([^|]*)")
_LEGAL = _ALPHANUMERIC + "!#$%&'()*+-./<=>?@[\\]^_`{}~,;\""


class Parsed(NamedTuple):
    options: list[list[Hashable]]
    primary: dict[str, Bounds]
    secondary: list[str]


def read(text: str | bytes) -> Parsed:
    text = _text.decode(text)
    lines, has_comments = _words(text), "//" in text
    if not lines:
        raise InputError("the DLX text has no line of items")
    lines[0] = lines[0][0], _with_bar_spaced(list(takewhile("//".__ne__, lines[0][1])))
    _text.check_decoded(lines[0][0], "".join(lines[0][1]))
    primary, secondary = _read_items(*lines[0])
    terms: dict[str, tuple[str, Hashable]] = {name: (name, name) for name in (*primary, *secondary)}
    shared = set(secondary)
    options = []
    for number, words in lines[1:]:
        if has_comments:
            words = list(takewhile(lambda word: word in terms or not word.startswith("//"), words))
            if not words:
                continue
        for word in words:
            if word not in terms:
                _text.check_decoded(number, word)
                terms[word] = _read_colored(number, word, primary, shared, lines[0])
        names = [terms[word][0] for word in words]
        if len(set(names)) < len(names):
            raise InputError(f"line {number}: the item {show(_first_repeat(names))} is repeated")
        options.append([terms[word][1] for word in words])
    for mark in {"#", "%"} & primary.keys():
        if not any(mark in option for option in options):
            raise _text.ambiguous(lines[0][0], f"a comment after {mark} or items", "start a comment with //")
    return Parsed(options, primary, secondary)


def _words(text: str | bytes) -> list[_text.Row]:
    """The words of each line that is neither blank nor a comment."""
    lines = [(n, line) for n, line in _text.lines(text) if line.strip() and line.lstrip()[0] != "|"]
    lines = list(dropwhile(lambda line: line[1].lstrip().startswith("//"), lines))
    if lines and "  " not in lines[0][1]:
        within_limit(lines[0][1].count(" "), MAX_ITEMS, "items")
    # A name may hold a comma, so only a line of items with no space in it is taken for a spreadsheet's.
    if lines and len(lines[0][1].split()) == 1 and any(line != lines[0][1] for _, line in lines):
        rows = _text.table(lines) if _text.table(lines[:1]) else None
        if rows is not None:
            found = [(number, " ".join(fields).split()) for number, fields in rows]
            return [(number, words) for number, words in found if words and words[0][0] != "|"]
    return [(number, line.split()) for number, line in lines]


def _with_bar_spaced(words: list[str]) -> list[str]:
    """The line of items, with the | before the secondary ones as a word even where it touches a name."""
    for index, word in enumerate(words if "|" not in words else ()):
        if match := _TOUCHING_BAR.fullmatch(word):
            return [*words[:index], *filter(None, [match[1], "|", match[2]]), *words[index + 1 :]]
    return words


def _first_repeat(names: list[str]) -> str:
    seen = set()
    for name in names:
        if name in seen:
            break
        seen.add(name)
    return name


def _read_items(number: int, words: Sequence[str]) -> tuple[dict[str, Bounds], list[str]]:
    if words.count("|") > 1:
        raise InputError(f"line {number}: only one | may stand between the primary and the secondary items")
    bar = words.index("|") if "|" in words else len(words)
    primary, secondary = [_read_bounded(number, word) for word in words[:bar]], words[bar + 1 :]
    names = [*(name for name, _ in primary), *secondary]
    for name in names:
        if not name or ":" in name or "|" in name:
            raise InputError(
                f"line {number}: {show(name)} is no name for an item: it is empty, or holds : or |"
            )
    if len(set(names)) < len(names):
        hint = "; for a matrix of 0 and 1 use ExactCover.from_matrix" if set(names) <= {"0", "1"} else ""
        raise InputError(f"line {number}: the item {show(_first_repeat(names))} is declared twice{hint}")
    return dict(primary), list(secondary)


def _read_bounded(number: int, word: str) -> tuple[str, Bounds]:
    if "|" not in word:
        return word, ONCE
    bounds, _, name = word.partition("|")
    ends = bounds.split(":")
    if len(ends) > 2 or not all(e.isascii() and e.isdigit() and len(e) <= _LONGEST_NUMBER for e in ends):
        raise InputError(f"line {number}: cannot read the bounds of {show(word)}; write 2|name or 1:3|name")
    if int(ends[0]) > int(ends[-1]):
        raise InputError(f"line {number}: the lower bound of {show(word)} is above its upper bound")
    return name, (int(ends[0]), int(ends[-1]))


def _read_colored(
    number: int, word: str, primary: dict[str, Bounds], shared: set[str], items: _text.Row
) -> tuple[str, Colored]:
    name, _, color = word.partition(":")
    if name in primary:
        raise InputError(f"line {number}: {show(word)} gives a colour to a primary item")
    if name not in shared:
        raise InputError(
            f"line {number}: the item {show(name or word)} is unknown; "
            f"the items are those of line {items[0]}, {show(' '.join(items[1][:20]))}"
        )
    if not color:
        raise InputError(f"line {number}: {show(word)} has no colour after its colon")
    return name, Colored(name, color)


def write(encoding: Encoding) -> str:
    """Names that Knuth's programs cannot read are replaced, and comments say what stands for what."""
    if all(bounds == SECONDARY for bounds in encoding.bounds):
        raise InputError("DLX text cannot hold a problem with no primary item")
    spelling = _spell(encoding.items, _LONGEST_NAME, (f"i{number:x}" for number in count()))
    comments = [
        f"| {name} is {show(item)}" for item, name in spelling.items() if name not in (item, show(item))
    ]
    palettes: dict[Hashable, list[Hashable]] = {}
    for colored in encoding.colors:
        palettes.setdefault(colored.item, []).append(colored.color)
    for item, colors in palettes.items():
        if len(colors) > len(_LEGAL):
            raise InputError(
                f"DLX text cannot hold the {len(colors)} colours of {show(item)}: at most {len(_LEGAL)}"
            )
        for color, letter in _spell(colors, 1, iter(_LEGAL)).items():
            word = spelling[Colored(item, color)] = f"{spelling[item]}:{letter}"
            if letter not in (color, show(color)):
                comments.append(f"| {word} is {show(color)}")
    items = list(zip(encoding.items, encoding.bounds, strict=True))
    options = encoding.model.n_options
    # dlx3 takes no upper bound of 0. Such an item becomes secondary, and all that is left of its options.
    unusable = {item for item, (_, high) in items if not high}
    comments += (f"| {spelling[item]} may not be used" for item, _ in items if item in unusable)
    primary = [(spelling[item], bounds) for item, bounds in items if bounds != SECONDARY and bounds[1]]
    secondary = [spelling[item] for item, bounds in items if bounds == SECONDARY or not bounds[1]]
    spare = next(name for number in count() if (name := f"z{number:x}") not in secondary)
    header = [_write_bounded(name, bounds, options) for name, bounds in primary or [(spare, (0, 1))]]
    lines = [" ".join(comment.encode("ascii", "backslashreplace").decode().split()) for comment in comments]
    lines.append(" ".join([*header, "|", *secondary] if secondary else header))
    for option in map(encoding.option, range(options)):
        lines.append(" ".join(map(spelling.__getitem__, [t for t in option if t in unusable] or option)))
    return "\n".join(lines) + "\n"


def _spell(things: Sequence[Hashable], longest: int, spare: Iterator[str]) -> dict[Hashable, str]:
    """A distinct legal word for each thing: its own text where that will do."""
    owners: dict[str, Hashable] = {}
    for thing in things:
        word = str(thing) if isinstance(thing, str) or (isinstance(thing, int) and abs(thing) < 1e9) else ""
        if 0 < len(word) <= longest and not word.strip(_LEGAL) and not word.startswith("//"):
            owners.setdefault(word, thing)
    own = {thing: word for word, thing in owners.items()}
    unused = (word for word in spare if word not in owners)
    return {thing: own.get(thing) or next(unused) for thing in things}


def _write_bounded(name: str, bounds: Bounds, options: int) -> str:
    """Knuth's dlx3 wants an upper bound from 1, of a few digits."""
    low = min(bounds[0], options + 1)
    high = max(low, min(bounds[1], options), 1)
    return name if (low, high) == ONCE else f"{low}|{name}" if low == high else f"{low}:{high}|{name}"
