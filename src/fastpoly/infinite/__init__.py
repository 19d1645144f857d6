"""Infinite families of boards: strips of every length, and the whole plane."""
