"""Regions of grids: flood fill and labelling. A region is a connected set of equal values."""

from fastpoly.grid.bitgrid import BitGrid
from fastpoly.grid.regions import flood, label, region_size

__all__ = ["BitGrid", "flood", "label", "region_size"]
