"""Where pieces may lie on a board, and in which order its cells are best filled."""
