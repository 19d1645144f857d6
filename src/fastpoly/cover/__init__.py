"""Exact cover: the problem, its input formats, and the choice of an engine."""
