"""Counting by components, along a tree decomposition."""
