"""Covers whose options are pairs of items, counted as the perfect matchings of a planar graph."""
