"""Regions of grids: flood fill and labelling. A region is a connected set of equal values."""

from fastpoly.grid.bitgrid import BitGrid
from fastpoly.grid.calls import flood, label, region_size, regions
from fastpoly.grid.table import Regions

__all__ = ["BitGrid", "Regions", "flood", "label", "region_size", "regions"]
