"""Strips of every length, by the transfer-matrix method."""
