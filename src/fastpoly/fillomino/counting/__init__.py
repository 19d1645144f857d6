"""The kernels that count Fillomino grids."""
