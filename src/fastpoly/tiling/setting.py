"""Only pickles of the first release import this; see fastpoly._stored."""

from fastpoly._stored.pickles import Spec

__all__ = ["Spec"]
