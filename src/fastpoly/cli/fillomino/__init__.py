"""`fastpoly fillomino`: commands for players, for setters and for blank boards."""

from __future__ import annotations

from typing import TYPE_CHECKING

import fastpoly.fillomino
from fastpoly.cli import strip
from fastpoly.cli.fillomino import blank, generating, playing, setting

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands


def register(commands: Commands) -> None:
    summary = "check, solve, explain, count and generate Fillomino grids"
    group = commands.add_parser("fillomino", help=summary, description=fastpoly.fillomino.__doc__)
    group.epilog = 'examples:\n  fastpoly fillomino solve "3.3/..." --all\n  fastpoly fillomino count 4x4'
    commands = group.commands()
    for module in playing, setting, generating, blank:
        module.register(commands)
    strip.register_fillomino(commands)
