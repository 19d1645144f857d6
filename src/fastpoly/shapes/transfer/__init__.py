"""Counts of square polyominoes that do not visit each one."""
