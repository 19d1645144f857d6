from fastpoly.cover.sample.methods import frequencies, sample

__all__ = ["frequencies", "sample"]
