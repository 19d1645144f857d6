"""Fillomino's deductions, and the search that learns from them."""
