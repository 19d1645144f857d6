"""Clause learning, for any client that can propagate and explain its constraints."""
