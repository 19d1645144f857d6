"""Only pickles of the first release import this; see fastpoly._stored."""

from fastpoly._stored.pickles import first_model as Model

__all__ = ["Model"]
