"""Questions beyond finding and counting: random solutions, what is forced, and the best solution."""
