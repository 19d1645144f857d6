"""Models whose options are the edges of a graph."""
