"""From the caller's items and options to the integers of a model."""

import sys
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence, Set
from itertools import accumulate, chain, count, islice
from typing import Any, NamedTuple

from fastpoly._checks import show, within_limit
from fastpoly.cover.bounds import UNLIMITED, Bounds, bounds_of
from fastpoly.cover.colored import Colored
from fastpoly.cover.model import Model, pack
from fastpoly.errors import InputError

MAX_OPTIONS = 1 << 24
MAX_ITEMS = 1 << 24
MAX_ENTRIES = 1 << 26
SECONDARY: Bounds = (-1, 1)
ONCE: Bounds = (1, 1)


class Encoding(NamedTuple):
    """A model, and what its numbers stand for."""

    model: Model
    labels: Sequence[Hashable]  # by option
    items: Sequence[Hashable]
    bounds: Sequence[Bounds]  # by item
    colors: Sequence[Colored] = ()  # by mark, from 1

    def option(self, index: int) -> tuple[Hashable, ...]:
        entries = self.model.entries(index)
        return tuple(self.colors[mark - 1] if mark else self.items[item] for item, mark in entries)


def make_model(bounds: Sequence[Bounds], start: bytes, item: bytes, mark: bytes = b"") -> Model:
    lows, highs = [low for low, _ in bounds], [high for _, high in bounds]
    if max(highs, default=0) > UNLIMITED:
        lows, highs = ([min(number, UNLIMITED) for number in numbers] for numbers in (lows, highs))
    return Model(pack(lows), pack(highs), start, item, mark)


def check_size(options: int, items: int, entries: int) -> None:
    within_limit(options, MAX_OPTIONS, "options")
    within_limit(items, MAX_ITEMS, "items")
    within_limit(entries, MAX_ENTRIES, "items in all options together")


def encode(options: Any, primary: Any, secondary: Any) -> Encoding:
    """Items are numbered as `primary` and `secondary` list them, and then as the options first hold them."""
    declared = _declare(primary, secondary)
    labels, rows = _rows(options)
    _check_rows(rows, len(declared))
    terms, entries = _number_terms(labels, rows, declared)
    check_size(len(rows), len(terms), len(entries))

    def place(term: int) -> str:
        index = entries.index(term)
        row = next(row for row, end in enumerate(accumulate(map(len, rows))) if end > index)
        return f"option {show(labels[row])}"

    items, colors, marks = terms, [], b""
    if Colored in set(map(type, terms)):
        for number, term in enumerate(terms):
            if isinstance(term, Colored) and declared.get(term.item) != SECONDARY:
                raise InputError(
                    f"{place(number)} gives a colour to {show(term.item)}, which is not secondary"
                )
        items = [term for term in terms if not isinstance(term, Colored)]
        colors = [term for term in terms if isinstance(term, Colored)]
    if primary is not None and len(items) > len(declared):
        stranger = items[len(declared)]
        raise InputError(
            f"{place(terms.index(stranger))} holds {show(stranger)}, which is not a declared item"
            + _color_hint(stranger, declared)
        )
    for item in items[len(declared) :] if SECONDARY in declared.values() else ():
        if hint := _color_hint(item, declared):
            raise InputError(
                f"{show(item)} is ambiguous, being either an item of its own or a colour{hint}; "
                "for an item, list it in primary"
            )
    if colors:
        entries, marks = _split_colors(terms, items, entries)
    bounds = [*declared.values(), *[ONCE] * (len(items) - len(declared))]
    model = make_model(bounds, pack(accumulate(map(len, rows), initial=0)), pack(entries), marks)
    if repeat := model.repeated_item():
        hint = "; for a matrix of 0 and 1 use ExactCover.from_matrix" if set(items) <= {0, 1} else ""
        raise InputError(
            f"option {show(labels[repeat[0]])} holds the item {show(items[repeat[1]])} twice{hint}"
        )
    return Encoding(model, labels, items, bounds, colors)


def _check_rows(rows: list[Collection[Hashable]], declared: int) -> None:
    """Refuse too many items before they are numbered, as far as the sizes of the options show it."""
    try:
        sizes = list(map(len, rows))
    except OverflowError:  # a range that is too long for `len`
        sizes = [sys.maxsize]
    check_size(len(rows), declared, entries := sum(sizes))
    if entries > MAX_ITEMS:
        spans = sorted((row.start, row.stop) for row in rows if isinstance(row, range) and row.step == 1)
        reached = accumulate((stop for _, stop in spans), max, initial=spans[0][0] if spans else 0)
        in_spans = sum(
            max(0, stop - max(start, end)) for (start, stop), end in zip(spans, reached, strict=False)
        )
        within_limit(max(in_spans, *sizes), MAX_ITEMS, "items")


def _color_hint(item: Hashable, declared: Mapping[Hashable, Bounds]) -> str:
    """Other libraries write a secondary item with a colour as "x:red", or as the pair ("x", "red")."""
    pair = item.rsplit(":", 1) if isinstance(item, str) else item if isinstance(item, tuple) else ()
    if len(pair) == 2 and any(isinstance(part, str) for part in pair):
        is_number = isinstance(item, str) and pair[0].isdecimal() and len(pair[0]) < 20
        for name in (pair[0], int(pair[0])) if is_number else pair[:1]:
            if declared.get(name) == SECONDARY:
                return f": for a colour, write Colored({show(name)}, {show(pair[1])})"
    return ""


def listed(things: Any, what: str, limit: int = MAX_ITEMS) -> list[Any]:
    """`things` as a list. A set is sorted, since its own order differs from one process to the next."""
    if isinstance(things, str | bytes) or not isinstance(things, Iterable) or getattr(things, "ndim", 1) == 0:
        raise InputError(f"{what} must be a list or another collection, not {show(things)}")
    if isinstance(things, range):
        within_limit((things.stop - things.start) // things.step, limit, what)
    if isinstance(things, Collection):
        within_limit(len(things), limit, what)
    if isinstance(things, set | frozenset):
        return sorted(things, key=_stable_text)
    result = list(islice(things, limit + 1))
    within_limit(len(result), limit, what)
    return result


def _stable_text(thing: object) -> str:
    if isinstance(thing, frozenset):
        return repr(sorted(map(_stable_text, thing)))
    return repr(thing)


def _declare(primary: Any, secondary: Any) -> dict[Hashable, Bounds]:
    names = [] if primary is None else listed(primary, "primary items")
    bounds = (
        [bounds_of(primary[n], f"item {show(n)}") for n in names] if isinstance(primary, Mapping) else None
    )
    others = [] if secondary is None else listed(secondary, "secondary items")
    try:
        declared = dict(zip(names, bounds, strict=True)) if bounds else dict.fromkeys(names, ONCE)
        both = [name for name in others if name in declared]
    except TypeError as error:
        raise InputError(f"an item must be hashable ({error})") from None
    if both:
        raise InputError(f"the item {show(both[0])} is both primary and secondary")
    declared.update(dict.fromkeys(others, SECONDARY))
    if Colored in set(map(type, declared)):
        raise InputError("Colored belongs in an option: declare the plain item as secondary")
    return declared


def _rows(options: Any) -> tuple[Sequence[Hashable], list[Collection[Hashable]]]:
    rows = listed(options.values() if isinstance(options, Mapping) else options, "options", MAX_OPTIONS)
    labels = tuple(options) if isinstance(options, Mapping) else range(len(rows))
    if not set(map(type, rows)) <= {list, tuple, set, frozenset, str, range}:
        for index, row in enumerate(rows):
            if isinstance(row, Mapping):
                raise InputError(
                    f"option {show(labels[index])} is a mapping; give colours as Colored(item, colour)"
                )
            if not isinstance(row, list | tuple | Set | str):
                rows[index] = listed(row, f"the items of option {show(labels[index])}")
    return labels, rows


def _number_terms(
    labels: Sequence[Hashable], rows: list[Collection[Hashable]], declared: Iterable[Hashable]
) -> tuple[list[Hashable], list[int]]:
    """The distinct terms (items, and items with a colour), and the number of each term of each option."""
    fresh = count()
    numbers = defaultdict(fresh.__next__, zip(declared, fresh, strict=False))
    number = numbers.__getitem__
    try:
        if {set, frozenset}.isdisjoint(map(type, rows)):
            entries = list(map(number, chain.from_iterable(rows)))
        else:
            for term in sorted(set(chain.from_iterable(rows)).difference(numbers), key=_stable_text):
                number(term)
            entries = [entry for row in rows for entry in sorted(map(number, row))]
    except TypeError:
        for label, row in zip(labels, rows, strict=True):
            try:
                set(row)
            except TypeError as error:
                raise InputError(
                    f"option {show(label)} holds an item that is not hashable ({error})"
                ) from None
        raise
    return list(numbers), entries


def _split_colors(
    terms: list[Hashable], items: list[Hashable], entries: list[int]
) -> tuple[list[int], bytes]:
    """The item and the mark of each entry."""
    numbers, marks = {item: number for number, item in enumerate(items)}, count(1)
    item_of = [numbers[term.item if isinstance(term, Colored) else term] for term in terms]
    mark_of = [next(marks) if isinstance(term, Colored) else 0 for term in terms]
    return [item_of[term] for term in entries], pack([mark_of[term] for term in entries])
