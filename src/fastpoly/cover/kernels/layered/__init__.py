"""Searches that keep layers of distinct states: beam search, the bounded DP and decision diagrams."""
