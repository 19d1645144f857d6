"""Cython kernels: integers and bits in, integers and bits out. No parsing and no I/O."""
