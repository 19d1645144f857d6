"""Exact cover as text and as matrices."""
