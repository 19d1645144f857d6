"""Tilings up to symmetry: the group of a problem, and the searches that it cuts down."""
