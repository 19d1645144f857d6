"""Kasteleyn's count of the perfect matchings of a planar graph, as a job.

With the right signs, the determinant of the adjacency matrix is the square of the count; in a bipartite graph,
that of one block is the count. It is found modulo enough primes to pass Hadamard's bound.

A unit is the number of primes that are done, and the determinant modulo their product.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fastpoly.cover.kernels.matching.elimination import Elimination, Matrix, pairs_of
from fastpoly.cover.kernels.matching.embedding import Embedding
from fastpoly.cover.model import Model, pack
from fastpoly.search import Counter, Unit

_MOST_ALONE = 1 << 16
_PRIME_BITS = 30  # every prime is above 2^30
_MOST_VECTOR_ENTRIES = 1 << 26
_PRODUCTS_PER_STEP = 10
_STEPS_PER_PRIME = 10_000  # to find it, and to fold its residue in


class DeterminantJob(NamedTuple):
    """Made by `determinant_job`."""

    n_vertices: int
    ends: bytes
    weights: bytes
    signs: bytes
    method: str = "determinant-1"
    divisible: bool = False

    def digest(self) -> bytes:
        return self.ends + self.weights + self.signs

    def matrix(self) -> Matrix:
        return Matrix(self.n_vertices, self.ends, self.weights, self.signs)

    def counter(self, memory: int) -> Counter:
        return _Determinant(self.matrix())


class SizedDeterminant(NamedTuple):
    """A determinant, with its estimated steps, and the number of items on its widest front."""

    cost: float
    front: int
    job: DeterminantJob


def determinant_job(model: Model, poll: Callable[[], object] = lambda: None) -> SizedDeterminant | None:
    """None unless the options pair the items off in a planar graph, and those that may go alone lie on one face."""
    if (graph := pairs_of(model)) is None:
        return None
    n_vertices, (ends, weights, alone) = model.n_items, graph
    if len(alone) > _MOST_ALONE:
        return None
    if alone:
        spokes = pack(end for item in alone for end in (item, n_vertices))
        if not (wheel := Embedding(n_vertices + 1, ends + spokes)).is_planar:
            return None
        n_vertices, more_ends, more_weights = _absorber(n_vertices, wheel.around(n_vertices), alone)
        ends, weights = ends + more_ends, weights + more_weights
    poll()
    if not (embedding := Embedding(n_vertices, ends)).is_planar:
        return None
    poll()
    job = DeterminantJob(n_vertices, ends, weights, embedding.signs())
    poll()
    matrix = job.matrix()
    if matrix.is_singular:
        return SizedDeterminant(0, matrix.most_open, job)
    if matrix.most_open * matrix.most_free > _MOST_VECTOR_ENTRIES:
        return None
    return SizedDeterminant(
        primes_needed(matrix) * matrix.products / _PRODUCTS_PER_STEP, matrix.most_open, job
    )


def _absorber(n_vertices: int, rim: list[int], alone: dict[int, int]) -> tuple[int, bytes, bytes]:
    """A chain of triangles beside the `rim`: the new number of vertices, and the new ends and weights.

    An odd number of a triangle's corners must be matched outside it. So whichever vertices of the rim are
    matched to their triangles, the chain can be finished in exactly one way.
    """
    edges = []
    last = n_vertices + 3 * len(rim)
    total = last + last % 2
    for left, item in zip(range(n_vertices, last, 3), rim, strict=True):
        top, right = left + 1, left + 2
        edges += [(item, top, alone[item]), (left, top, 1), (top, right, 1), (left, right, 1)]
        if right + 1 < total:
            edges.append((right, right + 1, 1))
    return total, pack(end for edge in edges for end in edge[:2]), pack(edge[2] for edge in edges)


def primes_needed(matrix: Matrix) -> int:
    """Enough for a product above twice Hadamard's bound. Logarithms are rounded up, in sixteenths of a bit."""
    sixteenths = sum(rows * (norm**8 - 1).bit_length() for norm, rows in matrix.squared_norms().items())
    return (sixteenths // 16 + 2) // _PRIME_BITS + 1


def primes() -> Iterator[int]:
    """Downwards from 2^31, those that are 3 modulo 4. Miller and Rabin's test to these bases is exact here."""
    for number in range((1 << 31) - 1, 1 << _PRIME_BITS, -4):
        if math.gcd(number, 3 * 5 * 7 * 11 * 13) == 1 and all(
            pow(base, number // 2, number) in (1, number - 1) for base in (2, 3, 5, 7)
        ):
            yield number


def matchings_from(determinant: int, modulus: int, is_bipartite: bool) -> int:
    """The count, from the determinant's residue."""
    size = min(determinant, modulus - determinant)
    if is_bipartite:
        return size
    root = math.isqrt(size)
    assert root * root == size, "the determinant of a skew-symmetric matrix must be a square"
    return root


class _Determinant:
    def __init__(self, matrix: Matrix) -> None:
        self._matrix = matrix
        self._needed = 0 if matrix.is_singular else primes_needed(matrix)
        self._elimination = None if matrix.is_singular else Elimination(matrix)

    def load(self, unit: Unit) -> None:
        self._done, self._value = unit or (0, 0)
        if self._done > self._needed:
            raise ValueError("a determinant has too many primes")
        self._primes = primes()
        self._modulus = math.prod(next(self._primes) for _ in range(self._done))
        if self._value >= self._modulus:
            raise ValueError("a residue is above its modulus")
        self._prime = 0  # none is under way

    def run(self, effort: int) -> bool:
        if (elimination := self._elimination) is None:
            return True
        while self._done < self._needed and effort > 0:
            if not self._prime:
                self._prime = next(self._primes)
                elimination.begin(self._prime)
            before = elimination.work
            if elimination.run(effort):
                self._take(elimination.residue)
            effort -= elimination.work - before + _STEPS_PER_PRIME
        return self._done == self._needed

    @property
    def work(self) -> int:
        return self._elimination.work if self._elimination else 0

    def _take(self, residue: int) -> None:
        """One step of the Chinese remainder theorem."""
        prime, modulus = self._prime, self._modulus
        self._value += modulus * ((residue - self._value) * pow(modulus, -1, prime) % prime)
        self._modulus, self._done, self._prime = modulus * prime, self._done + 1, 0

    def tally(self) -> int:
        return matchings_from(self._value, self._modulus, self._matrix.is_bipartite)

    def save(self) -> tuple[int, Unit]:
        return 0, (self._done, self._value)

    def split(self) -> Unit | None:
        return None

    def left(self) -> float:
        return 1 - self._done / self._needed if self._needed else 0.0
