"""Searches that take a model's items or options in a fixed order."""
