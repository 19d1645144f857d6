"""The command line."""

from fastpoly.cli.app import main

__all__ = ["main"]
