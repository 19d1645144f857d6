"""Digests of the numbered models that the units of a format-1 checkpoint refer to."""

import hashlib

from fastpoly.search import SearchControl
from fastpoly.tiling.classes import division, symmetry
from fastpoly.tiling.numbering import Numbering


def digest(model):
    return hashlib.sha256(b"|".join(model.data)).hexdigest()[:16]


def models_of(tiling):
    """The whole model, then each part that symmetry leaves, followed by its quotients."""
    numbering = Numbering(tiling._statement)
    yield numbering.model
    for part in division.divide(numbering, symmetry.symmetries(numbering)):
        yield part.model(numbering)
        for member, _ in symmetry.conjugacy_classes(part.group):
            yield division.quotient(numbering, part, member, SearchControl())[0]
