"""A model's automorphisms, and its branches."""
