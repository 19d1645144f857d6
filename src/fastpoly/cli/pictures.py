"""--output, and the flags that say how its picture is drawn."""

import argparse
import os
from typing import Any

from fastpoly._checks import show
from fastpoly.errors import InputError
from fastpoly.render import Drawable
from fastpoly.render.drawable import checked_style, picture_format
from fastpoly.render.drawing import VIEWS

_FLAGS = "view", "color", "no_colors", "no_labels", "cell_mm", "gap_mm", "font"


def add_picture_flags(parser: argparse.ArgumentParser, subject: str) -> None:
    """`subject` says what the picture shows."""
    add = parser.add_argument_group("picture options").add_argument
    add("-o", "--output", metavar="FILE", help=f"save {subject} as .svg, .png or .pdf, or its pieces as .stl")
    add("--view", type=str.lower, choices=VIEWS, help="layer by layer, in 3-D, or as outlines for a laser")
    add(
        "--color",
        type=_color,
        action="append",
        metavar="PIECE=COLOR",
        help="as X5=navy or 'L=#00f'; repeatable",
    )
    add("--no-colors", action="store_true", help="leave the pieces white")
    add("--no-labels", action="store_true", help="leave the labels out")
    add("--cell-mm", type=float, metavar="MM", help="draw to scale (default for .stl and --view cut: 10)")
    add(
        "--gap-mm",
        type=float,
        metavar="MM",
        help="play between pieces (default: 0.2 for .stl, 0.1 for a cut)",
    )
    add("--font", metavar="FILE", help="a TrueType file for the text")


def check_picture_flags(args: argparse.Namespace) -> None:
    """Refuse, before any search, flags that would be ignored and a picture that could not be saved."""
    if getattr(args, "output", None) is not None and not is_problem_file(args):
        checked_style(picture_format(args.output), **_options(args))
        check_writable(args.output)
    elif "output" in args:
        for name in _FLAGS:
            if getattr(args, name) is not None and getattr(args, name) is not False:
                raise InputError(f"--{name.replace('_', '-')} is for a picture: add --output FILE")


def is_problem_file(args: argparse.Namespace) -> bool:
    """Whether --output names a BurrTools file, for a command that can write one."""
    return "saves_problems" in args and (args.output or "").lower().endswith(".xmpuzzle")


def save_picture(args: argparse.Namespace, picture: Drawable) -> None:
    if args.output is not None:
        try:
            picture.save(args.output, **_options(args))
        except OSError as error:
            raise InputError(f"cannot write {args.output}: {error.strerror}") from None


def check_writable(path: str) -> None:
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise InputError(f"cannot write {path}: there is no folder {folder}")
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    existed = os.path.exists(path)
    try:
        with open(path, "ab"):
            pass
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if not existed:
        os.remove(os.path.realpath(path))


def _options(args: argparse.Namespace) -> dict[str, Any]:
    if args.color and args.no_colors:
        raise InputError("--color does not go with --no-colors")
    return {
        "colors": dict(args.color) if args.color else not args.no_colors,
        "labels": not args.no_labels,
        **{name: getattr(args, name) for name in ("view", "cell_mm", "gap_mm", "font")},
    }


def _color(text: str) -> tuple[str, str]:
    piece, _, color = map(str.strip, text.rpartition("="))
    if not piece or not color:
        raise argparse.ArgumentTypeError(f"must be a piece and its colour, as X5=navy, not {show(text)}")
    return piece, color
