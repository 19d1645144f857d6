"""Only pickles of the first release import this; see fastpoly._stored."""

from fastpoly.search.control import Progress

__all__ = ["Progress"]
