"""Clause learning on exact covers."""
