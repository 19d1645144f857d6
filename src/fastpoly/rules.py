"""Rules on a tiling, for `Tiling.where`.

Examples
--------
>>> import fastpoly as fp
>>> fp.Tiling(fp.rect(6, 10), "pentominoes").where(fp.rules.no_crossroads()).count(up_to_symmetry=True)
563
"""

from fastpoly.tiling.rules.apart import apart
from fastpoly.tiling.rules.connected import connected
from fastpoly.tiling.rules.covered import covered
from fastpoly.tiling.rules.crossroads import no_crossroads
from fastpoly.tiling.rules.rule import Rule
from fastpoly.tiling.rules.separable import separable
from fastpoly.tiling.rules.total import total

__all__ = ["Rule", "apart", "connected", "covered", "no_crossroads", "separable", "total"]
