"""Counting: the engines, the planner that chooses among them, and diagrams of what they count."""
