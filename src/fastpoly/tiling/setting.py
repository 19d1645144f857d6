"""Only pickles of the first release import this; see fastpoly._stored."""

from fastpoly._stored.pickles import FirstTilingState as Spec

__all__ = ["Spec"]
