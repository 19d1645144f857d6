"""Moves between partial covers, for local search."""
