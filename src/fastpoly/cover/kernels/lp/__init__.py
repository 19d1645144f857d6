"""Linear algebra on a model: its LP relaxation, branch and bound, and colourings."""
