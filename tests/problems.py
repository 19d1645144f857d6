"""Exact-cover problems with published counts."""

from fastpoly import ExactCover


def queens(n):
    options = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r in range(n) for c in range(n)]
    return ExactCover(options, secondary=sorted({item for option in options for item in option[2:]}))


def langford(n):
    return ExactCover([[-k, i, i + k + 1] for k in range(1, n + 1) for i in range(2 * n - k - 1)])
