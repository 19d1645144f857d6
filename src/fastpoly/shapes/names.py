"""The names of pieces and of sets of pieces."""

from typing import NamedTuple

from fastpoly._checks import show
from fastpoly.errors import InputError
from fastpoly.shapes import geometry
from fastpoly.shapes.forms import (
    LEFT_RIGHT_MIRROR,
    PLANE_MOTIONS,
    PLANE_ROTATIONS,
    Form,
    form_of,
    is_flat,
    size_of,
)
from fastpoly.shapes.lattice import SQUARE, Lattice, lattice_named, mixed
from fastpoly.shapes.pictures import read_clean

PRIMES = ("'", "\u2019", "\u2032")

_PICTURES = {
    "O1": "#",
    "I2": "##",
    "I3": "###",
    "V3": "##/#.",
    "L3": "##/#.",
    "I4": "####",
    "O4": "##/##",
    "T4": "###/.#.",
    "L4": "#./#./##",
    "J4": ".#/.#/##",
    "S4": ".##/##.",
    "Z4": "##./.##",
    "F5": ".##/##./.#.",
    "I5": "#####",
    "L5": "#./#./#./##",
    "N5": "##../.###",
    "P5": "##/##/#.",
    "T5": "###/.#./.#.",
    "U5": "#.#/###",
    "V5": "#../#../###",
    "W5": "#../##./.##",
    "X5": ".#./###/.#.",
    "Y5": ".#/##/.#/.#",
    "Z5": "##./.#./.##",
}
FORMS = {name: form_of(read_clean(picture))[0] for name, picture in _PICTURES.items()}

_PREFIXES = ("mon", "d", "tr", "tetr", "pent", "hex", "hept", "oct", "non", "dec", "undec", "dodec")
_PENTOMINOES = "F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5"


class NamedSet(NamedTuple):
    lattice: str
    members: str | int  # their names and pictures, or the size of which all are enumerated


PIECE_SETS = {
    "trominoes": NamedSet("square", "I3 V3"),
    "tetrominoes": NamedSet("square", "I4 O4 T4 L4 S4"),
    "tetris": NamedSet("square", "I4 O4 T4 L4 J4 S4 Z4"),
    "pentominoes": NamedSet("square", _PENTOMINOES),
    "one-sided-pentominoes": NamedSet("square", _PENTOMINOES + " F5' L5' N5' P5' Y5' Z5'"),
    "hexominoes": NamedSet("square", 6),
    "heptominoes": NamedSet("square", 7),
    "kanoodle": NamedSet("square", "V3 I4 O4 L4 L5 N5 P5 U5 V5 W5 X5 Y5"),
    "soma": NamedSet("cubic", "V3 L4 T4 Z4 ##/#.//.#/.. ##/#.//../#. ##/#.//#./.."),
    "tetracubes": NamedSet("cubic", 4),
    "pentacubes": NamedSet("cubic", 5),
    "tetrahexes": NamedSet("hex", 4),
    "pentahexes": NamedSet("hex", 5),
    "hexiamonds": NamedSet("triangle", 6),
    "one-sided-hexiamonds": NamedSet("triangle", 6),
    "heptiamonds": NamedSet("triangle", 7),
}
ONE_SIDED_SETS = ("tetris", "one-sided-pentominoes", "one-sided-hexiamonds")


def named_form(name: str) -> Form | None:
    mirrored = name.endswith(PRIMES)
    form = FORMS.get((name[:-1] if mirrored else name).upper())
    return geometry.turned(form, [LEFT_RIGHT_MIRROR])[0] if form and mirrored else form


def lattice_for(name: str, lattice: str | None) -> Lattice:
    """The lattice on which a named polyomino is wanted, provided that it can lie there."""
    wanted = SQUARE if lattice is None else lattice_named(lattice)
    if not wanted.holds_polyominoes:
        raise InputError(f"{mixed(show(name), SQUARE, wanted)}; draw the piece instead, like ##")
    return wanted


def name_of(form: Form, lattice: Lattice = SQUARE) -> str | None:
    """The first name that the form has after a rotation, or failing that after turning over."""
    if size_of(form) > 5 or not lattice.holds_polyominoes:
        return None
    if not is_flat(form):
        form = geometry.least(filter(is_flat, lattice.turned(form, lattice.all_motions(3)))) or form
    for motions in (PLANE_ROTATIONS, PLANE_MOTIONS):
        forms = geometry.turned(form, motions)
        for name, named in FORMS.items():
            if named in forms:
                return name
    return None


def unknown_name(word: str) -> InputError:
    from difflib import get_close_matches

    if word.lower() in PIECE_SETS:
        return InputError(f"{show(word)} is a set of pieces, where one shape is needed")
    prefix, family, _ = word.lower().partition("omino")
    if family and prefix in _PREFIXES[7:]:
        size = _PREFIXES.index(prefix) + 1
        remedy = f"give fastpoly.polyominoes({size}), or a file from `fastpoly polyominoes {size}`"
        return InputError(f"no set is named {show(word)}: {remedy}")
    letter = word.upper().rstrip("".join(PRIMES))
    if sized := sorted(name for name in FORMS if name[0] == letter):
        return InputError(f"the name {show(word)} needs its size: write {' or '.join(sized)}")
    known = {name.lower(): name for name in (*FORMS, *PIECE_SETS)} | {"monomino": "O1", "domino": "I2"}
    near = sorted(name for name in FORMS if name[0] == letter[:1] and letter[1:].isdigit())
    near = near or [known[name] for name in get_close_matches(word.lower()[:50], known, 1, 0.6)]
    hint = f"did you mean {' or '.join(near)}?" if near else f"the sets are {', '.join(PIECE_SETS)}."
    return InputError(f"unknown piece {show(word)}: {hint} Any shape can be drawn, like ##./.##")
