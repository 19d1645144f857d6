"""Uniform perfect matchings of a planar graph, and the frequency of each edge, from the inverse Kasteleyn matrix.

An edge is in the fraction K[u, v] * K^-1[v, u] of the matchings (Kenyon). A sample matches the vertices of a
separator one by one, which changes the inverse by rank one, and then draws the parts that are left apart (Wilson's
nested dissection). All arithmetic is modulo primes, and each choice is made between exact numbers of matchings.
"""

import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from random import Random

from fastpoly.cover.count.determinant import DeterminantJob, matchings_from, primes, primes_needed
from fastpoly.cover.kernels.matching.elimination import Elimination, InverseBlock, Matrix
from fastpoly.cover.model import Model, pack
from fastpoly.search import SearchControl
from fastpoly.search.control import outgrown

_MOST_UNDIVIDED_ROWS = 32  # a smaller graph is its own separator
_SLICE = 1 << 19  # steps


class Matchings:
    """The covers of a model that `job` counts."""

    def __init__(self, model: Model, job: DeterminantJob, control: SearchControl, memory: int) -> None:
        self._control, self._memory = control, memory
        self._ends, self._weights, self._signs = (
            memoryview(data).cast("i").tolist() for data in (job.ends, job.weights, job.signs)
        )
        self._edges: list[dict[int, int]] = [{} for _ in range(job.n_vertices)]  # by vertex and neighbour
        for edge, (first, second) in enumerate(zip(self._ends[::2], self._ends[1::2], strict=True)):
            self._edges[first][second] = self._edges[second][first] = edge
        self._options = self._options_by_edge(model)
        self._primes: list[int] = []
        self._more_primes = primes()

    def draw(self, n: int, random: Random) -> list[list[int]]:
        covers = []
        for done in range(n):
            with self._control.part(done / n, (done + 1) / n):
                if (edges := self._matching(random)) is None:
                    return []
            cover = []
            for edge in edges:
                way = random.randrange(self._weights[edge]) if self._weights[edge] > 1 else 0
                cover += self._options[edge][way : way + 1]
            covers.append(cover)
        return covers

    def frequencies(self, n_options: int) -> tuple[int, list[int]]:
        parts = self._components(range(len(self._edges)))
        totals, uses = [], [0] * n_options
        within: list[
            dict[int, int]
        ] = []  # by part and edge: the part's matchings that hold one of its options
        for part in parts:
            if (counted := self._edge_counts(part)) is None:
                return 0, uses
            totals.append(counted[0])
            within.append(counted[1])
        everything = math.prod(totals)
        for total, counts in zip(totals, within, strict=True):
            others = everything // total
            for edge, count in counts.items():
                for option in self._options[edge]:
                    uses[option] = count * others
                self._control.poll()
        return everything, uses

    def _options_by_edge(self, model: Model) -> list[list[int]]:
        """An edge may have fewer than its weight: an item can stay unused, and an absorber has no options."""
        options: list[list[int]] = [[] for _ in self._weights]
        for option in range(model.n_options):
            (item, _), *other = model.entries(option)
            neighbour = other[0][0] if other else max(self._edges[item])
            options[self._edges[item][neighbour]].append(option)
        return options

    def _matching(self, random: Random) -> list[int] | None:
        chosen: list[int] = []
        parts = self._components(range(len(self._edges)))
        while parts:
            part = parts.pop()
            if len(part) == 2:
                chosen.append(self._edges[part[0]][part[1]])
                continue
            graph = self._subgraph(part)
            if (levels := graph.levels()) is None or not self._invert(graph, _separator(levels)):
                return None
            left = set(part)
            for row, column in graph.match_kept_rows(random, self._control):
                chosen.append(self._edges[part[row]][part[column]])
                left -= {part[row], part[column]}
            parts += self._components([vertex for vertex in part if vertex in left])
            self._control.check(2 * len(chosen) / len(self._edges))
        return chosen

    def _edge_counts(self, part: list[int]) -> tuple[int, dict[int, int]] | None:
        """One inversion for each band of rows, which is as large as the widest level."""
        graph, counts = self._subgraph(part), {}
        if (levels := graph.levels()) is None:
            return None
        rows, size = list(chain(*levels)), max(_MOST_UNDIVIDED_ROWS, *map(len, levels))
        for start in range(0, len(rows), size):
            if not self._invert(graph, rows[start : start + size]):
                return None
            for row in graph.kept_rows:
                for column in graph.entries[row]:
                    edge = self._edges[part[row]][part[column]]
                    counts[edge] = graph.count_with(row, column) // self._weights[edge]
                self._control.check(start / len(rows))
        return graph.total, counts

    def _components(self, vertices: Sequence[int]) -> list[list[int]]:
        unseen, found = set(vertices), []
        for root in vertices:
            if root in unseen:
                unseen.remove(root)
                found.append(part := [root])
                for vertex in part:
                    for other in self._edges[vertex]:
                        if other in unseen:
                            unseen.remove(other)
                            part.append(other)
        return found

    def _subgraph(self, part: list[int]) -> "_Subgraph":
        """Its matchings extend to the whole graph's, so the same signs serve."""
        number = {vertex: index for index, vertex in enumerate(part)}
        ends, weights, signs = self._ends, self._weights, self._signs
        return _Subgraph(
            [
                {
                    number[other]: weights[edge] * (signs[edge] if ends[2 * edge] == vertex else -signs[edge])
                    for other, edge in self._edges[vertex].items()
                    if other in number
                }
                for vertex in part
            ]
        )

    def _invert(self, graph: "_Subgraph", rows: list[int]) -> bool:
        return graph.invert(rows, self._all_primes(), self._control, self._memory)

    def _all_primes(self) -> Iterator[int]:
        yield from self._primes
        for prime in self._more_primes:
            self._primes.append(prime)
            yield prime


def _separator(levels: list[list[int]]) -> list[int]:
    """The level that holds the middle row."""
    sizes = list(accumulate(map(len, levels)))
    if sizes[-1] <= _MOST_UNDIVIDED_ROWS:
        return list(chain(*levels))
    return next(level for level, size in zip(levels, sizes, strict=True) if 2 * size >= sizes[-1])


class _Subgraph:
    """A connected graph, as its Kasteleyn matrix by row and column; after `invert`, with a block of the inverse."""

    def __init__(self, entries: list[dict[int, int]]) -> None:
        self.entries = entries
        edges = [(u, v, value) for u, row in enumerate(entries) for v, value in row.items() if u < v]
        ends, values = pack([end for edge in edges for end in edge[:2]]), pack([edge[2] for edge in edges])
        self._arrays = len(entries), ends, pack([1]) * len(edges), values
        self._matrix = Matrix(*self._arrays)

    def levels(self) -> list[list[int]] | None:
        """None if the pattern of the matrix rules out a matching."""
        return None if self._matrix.is_singular else self._matrix.levels()

    def invert(self, rows: list[int], supply: Iterable[int], control: SearchControl, memory: int) -> bool:
        """Find `total`, and the inverse on the edges of these rows. False if there is no matching."""
        self.kept_rows, columns = rows, list(dict.fromkeys(v for row in rows for v in self.entries[row]))
        if not self._matrix.is_bipartite:
            rows = columns = list(dict.fromkeys(rows + columns))
        needed = primes_needed(self._matrix)
        if 4 * needed * len(rows) * len(columns) > memory:
            raise outgrown("the inverse Kasteleyn matrix", memory)
        matrix = Matrix(*self._arrays, rows, columns)
        self._block, elimination = InverseBlock(matrix, needed), Elimination(matrix)
        self._primes: list[int] = []
        residues: list[int] = []
        for tried, prime in enumerate(supply, 1):
            elimination.begin(prime)
            while not elimination.run(_SLICE):
                control.poll()
            control.poll()
            if elimination.residue:  # a prime that divides the determinant gives no inverse
                self._block.add(elimination)
                self._primes.append(prime)
                residues.append(elimination.residue)
            if len(residues) == needed or (tried == needed and not residues):
                break
        self._modulus = modulus = math.prod(self._primes)
        self._basis = [(rest := modulus // prime) * pow(rest, -1, prime) for prime in self._primes]
        self.total = matchings_from(self._combined(residues) % modulus, modulus, matrix.is_bipartite)
        return self.total > 0

    def count_with(self, row: int, column: int) -> int:
        """The matchings that hold this edge."""
        inverse = self._combined(self._block.residues(row, column))
        return self.total * self.entries[row][column] * inverse % self._modulus

    def match_kept_rows(self, random: Random, control: SearchControl) -> Iterator[tuple[int, int]]:
        """Their edges in a uniform matching. It ends early if a prime divides the count of the rest."""
        matched: set[int] = set()
        for row in self.kept_rows:
            if row in matched:
                continue
            rank = random.randrange(self.total)
            for column in self.entries[row]:
                if column not in matched and (rank := rank - (count := self.count_with(row, column))) < 0:
                    break
            assert rank < 0, "the counts of a vertex's edges must add up to the total"
            yield row, column
            if not all(self._block.residues(row, column)):
                return
            matched |= {row, column}
            self.total = count // abs(self.entries[row][column])
            self._block.remove(row, column)
            if not self._matrix.is_bipartite:
                self._block.remove(column, row)
            control.poll()

    def _combined(self, residues: list[int]) -> int:
        """By the Chinese remainder theorem; not reduced."""
        return sum(map(operator.mul, residues, self._basis))
