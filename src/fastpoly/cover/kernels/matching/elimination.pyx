"""The determinant of a graph's signed adjacency matrix modulo a prime, by elimination along a front.

Rows come in breadth-first order. A column is *open* from its first row to its last, and its unknown is then
kept as a vector over the *free* unknowns: those for which no row has been solved yet. A row that opens a
column is solved for that one, at the cost of a few vectors. Only the other rows change every open column.

The same pass gives a block of the inverse. Each *kept* row gets a right-hand side, as a free unknown that no row
is solved for, and each kept column stays open. At the end, the vectors of those columns are the block.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport on_avx2, on_baseline
from fastpoly._core.cpu cimport BASELINE, cpu_path
from fastpoly.cover.model cimport Model, count_ints, degree, ints, pack_ints

cdef enum:
    LANES = 8  # vectors are whole multiples of this long


cdef struct Entry:
    int column, value
    int vector  # where its column is kept while it is open
    bint opens


def pairs_of(Model model not None):
    """A model as a graph: (the ends of its edges, their numbers of options, {item: its ways to go unpaired}).

    None unless each item is used at most once, and each option holds one or two.
    """
    if model.n_colors or model.n_entries > 2 * <Py_ssize_t>model.n_options:
        return None
    cdef Arena arena = Arena()
    cdef int* ends = <int*>arena.take(model.n_options, 2 * sizeof(int))
    cdef int* weights = <int*>arena.take(model.n_options, sizeof(int))
    cdef int* edge_to = <int*>arena.take(model.n_items, sizeof(int))  # 1 + the latest edge that ends there
    cdef int item, option, other, earlier, ways, count = 0
    alone = {}
    for item in range(model.n_items):
        if model.heaviest[item] > 1 or (model.high[item] != 1 and degree(model, item)) or model.low[item] > 1:
            return None
        ways, earlier = model.low[item] <= 0, count
        for option in model.user[model.user_start[item]:model.user_start[item + 1]]:
            if model.start[option + 1] - model.start[option] > 2:
                return None
            other = model.item[model.start[option]] + model.item[model.start[option + 1] - 1] - item
            ways += other == item
            if other > item:
                if edge_to[other] <= earlier:
                    ends[2 * count], ends[2 * count + 1] = item, other
                    count += 1
                    edge_to[other] = count
                weights[edge_to[other] - 1] += 1
        if ways:
            alone[item] = ways
    return pack_ints(ends, 2 * count), pack_ints(weights, count), alone


@cython.final
cdef class Matrix:
    """Matrix(n_vertices, ends, weights, signs): skew-symmetric, or one block of that if the graph is bipartite.

    `kept_rows` and `kept_columns` list vertices, each once.
    """

    cdef Arena arena
    cdef readonly bint is_bipartite
    cdef readonly bint is_singular  # by its pattern alone; then the rest means nothing
    cdef readonly int size, most_open, most_free
    cdef readonly int64_t products  # that one elimination takes, at most
    cdef int* start  # by vertex: where its entries begin
    cdef Entry* entries
    cdef int* rows  # vertices, in order
    cdef int* level  # by vertex: 1 + its distance from the root of its part
    cdef int* kept_row  # by vertex: 1 + its place among the kept rows, or 0
    cdef int* kept_column  # likewise. The kept columns have the first vectors.
    cdef int n_vertices, n_kept_rows, n_kept_columns

    def __cinit__(
        self, int n_vertices, bytes ends not None, bytes weights not None, bytes signs not None,
        kept_rows=(), kept_columns=(),
    ):
        cdef int end, place, n_ends = count_ints(ends)
        cdef const int* vertex = ints(ends)
        if not len(ends) == 2 * len(weights) == 2 * len(signs):
            raise ValueError("the arrays of a matrix differ in length")
        self.arena, self.n_vertices = Arena(), n_vertices
        self.start = <int*>self.arena.take(n_vertices + 2, sizeof(int))
        self.entries = <Entry*>self.arena.take(n_ends, sizeof(Entry))
        self.rows = <int*>self.arena.take(n_vertices, sizeof(int))
        self.level = <int*>self.arena.take(n_vertices, sizeof(int))
        for end in range(n_ends):
            if not 0 <= vertex[end] < n_vertices:
                raise ValueError("an edge ends at no vertex")
            self.start[vertex[end] + 2] += 1
        for place in range(n_vertices):
            self.start[place + 2] += self.start[place + 1]
        for end in range(n_ends):
            place = self.start[vertex[end] + 1]
            self.start[vertex[end] + 1] += 1
            self.entries[place].column = vertex[end ^ 1]
            self.entries[place].value = ints(weights)[end >> 1] * ints(signs)[end >> 1] * (-1 if end & 1 else 1)
        self.kept_row, self.n_kept_rows = self.places(kept_rows), len(kept_rows)
        self.kept_column, self.n_kept_columns = self.places(kept_columns), len(kept_columns)
        self.order_rows()
        self.assign_vectors()

    def levels(self):
        """The rows, in lists by their distance from the first. In a connected graph each list is a separator."""
        cdef int row, level = 0
        found, rows = [], []
        for row in self.rows[:self.size]:
            if self.level[row] != level:
                level, rows = self.level[row], []
                found.append(rows)
            rows.append(row)
        return found

    def squared_norms(self):
        """{a sum of squares: how many rows have it}. Their product bounds the determinant's square (Hadamard)."""
        cdef int row, place
        cdef int64_t total
        norms = {}
        for row in self.rows[:self.size]:
            total = 0
            for place in range(self.start[row], self.start[row + 1]):
                total += <int64_t>self.entries[place].value * self.entries[place].value
            norms[total] = norms.get(total, 0) + 1
        return norms

    cdef int* places(self, vertices) except NULL:
        cdef int* places = <int*>self.arena.take(self.n_vertices, sizeof(int))
        cdef int place, vertex
        for place, vertex in enumerate(vertices, 1):
            if not 0 <= vertex < self.n_vertices:
                raise ValueError("only vertices can be kept")
            places[vertex] = place
        return places

    cdef int spread(self, int root, int first) noexcept:
        """List the part of `root` in `rows` from `first` on, breadth first, and return where it ends."""
        cdef int place, other, end = first + 1
        self.rows[first], self.level[root] = root, 1
        while first < end:
            root = self.rows[first]
            first += 1
            for place in range(self.start[root], self.start[root + 1]):
                other = self.entries[place].column
                self.is_bipartite &= self.level[other] != self.level[root]
                if not self.level[other]:
                    self.rows[end], self.level[other] = other, self.level[root] + 1
                    end += 1
        return end

    cdef void order_rows(self) noexcept:
        """A spread from the far end of another has narrow fronts."""
        cdef int root, vertex, end, first = 0
        self.is_bipartite = True
        for root in range(self.n_vertices):
            if not self.level[root]:
                end = self.spread(root, first)
                for vertex in self.rows[first:end]:
                    self.level[vertex] = 0
                first = self.spread(self.rows[end - 1], first)
        for vertex in self.rows[:self.n_vertices]:
            if not self.is_bipartite or self.level[vertex] & 1:
                self.rows[self.size] = vertex
                self.size += 1
        self.is_singular = self.n_vertices & 1 or (self.is_bipartite and 2 * self.size != self.n_vertices)

    cdef int assign_vectors(self) except -1:
        cdef Arena arena = Arena()
        cdef int* vector_of = <int*>arena.take(self.n_vertices, sizeof(int))
        cdef int* met = <int*>arena.take(self.n_vertices, sizeof(int))  # by column: its rows so far
        cdef int* spare = <int*>arena.take(self.n_vertices, sizeof(int))
        cdef Entry* entry
        cdef int row, place, column, opened, n_spare = 0, n_free = 0
        self.most_open = self.n_kept_columns
        for row in self.rows[:self.size]:
            opened = 0
            for place in range(self.start[row], self.start[row + 1]):
                entry = self.entries + place
                entry.opens = met[entry.column] == 0
                opened += entry.opens
                if self.kept_column[entry.column]:
                    vector_of[entry.column] = self.kept_column[entry.column] - 1
                elif entry.opens:
                    if n_spare == 0:
                        spare[0], n_spare = self.most_open, 1
                        self.most_open += 1
                    n_spare -= 1
                    vector_of[entry.column] = spare[n_spare]
                entry.vector = vector_of[entry.column]
            for place in range(self.start[row], self.start[row + 1]):
                column = self.entries[place].column
                met[column] += 1
                if met[column] == self.start[column + 1] - self.start[column] and not self.kept_column[column]:
                    spare[n_spare] = vector_of[column]
                    n_spare += 1
            n_free += opened - 1
            self.most_free = max(self.most_free, self.n_kept_rows + n_free + 1)
            self.is_singular |= not 0 <= n_free <= self.most_open - n_spare
            self.products += <int64_t>(n_free + 4 * LANES) * (4 if opened else self.most_open)
        return 0


cdef inline void add_multiple(
    uint32_t* total, const uint32_t* vector, uint32_t factor, int length, uint32_t prime
) noexcept nogil:
    """total += factor * vector. Shoup's quotient is at most one too small, and the loop needs no division."""
    cdef uint32_t term, ratio = (<uint64_t>factor << 32) // prime
    cdef int i
    for i in range((length + LANES - 1) & -LANES):
        term = factor * vector[i] - <uint32_t>(<uint64_t>ratio * vector[i] >> 32) * prime
        term = min(term, term - prime) + total[i]
        total[i] = min(term, term - prime)


cdef inline uint32_t inverse(uint32_t value, uint32_t prime) noexcept nogil:
    cdef uint64_t result = 1, square = value
    cdef uint32_t exponent = prime - 2
    if value == 1 or value == prime - 1:
        return value
    while exponent:
        result = result * square % prime if exponent & 1 else result
        square = square * square % prime
        exponent >>= 1
    return result


@cython.final
cdef class Elimination:
    """Elimination(matrix): after `begin`, and `run` until it is True, `residue` is the determinant."""

    cdef Arena arena
    cdef Matrix matrix
    cdef readonly uint32_t residue
    cdef readonly int rows_done
    cdef readonly int64_t work
    cdef uint32_t prime
    cdef int n_free
    cdef Py_ssize_t stride
    cdef uint32_t* vectors  # each is zero from `n_free` on; the one past the open columns is the current row
    cdef int* free  # the column of each free unknown
    cdef int* pivot  # by row done: the column that it was solved for
    cdef int* number  # by column: its place among the columns

    def __cinit__(self, Matrix matrix not None):
        cdef int vertex, count = 0
        if matrix.is_singular:
            raise ValueError("the matrix is singular")
        self.arena, self.matrix = Arena(), matrix
        self.stride = (matrix.most_free + LANES) & -LANES
        self.vectors = <uint32_t*>self.arena.take(matrix.most_open + 1, self.stride * sizeof(uint32_t))
        self.free = <int*>self.arena.take(self.stride, sizeof(int))
        self.pivot = <int*>self.arena.take(matrix.size, sizeof(int))
        self.number = <int*>self.arena.take(matrix.n_vertices, sizeof(int))
        for vertex in range(matrix.n_vertices):
            self.number[vertex] = count
            count += not (matrix.is_bipartite and matrix.level[vertex] & 1)

    def begin(self, uint32_t prime):
        """The prime must be below 2^31, and above every weight."""
        if not 1 << 30 < prime < 1U << 31:
            raise ValueError("a prime must have 31 bits")
        self.prime, self.residue, self.rows_done, self.n_free = prime, 1, 0, self.matrix.n_kept_rows
        memset(self.vectors, 0, self.matrix.most_open * self.stride * sizeof(uint32_t))

    def run(self, int64_t effort):
        with nogil:
            if cpu_path() == BASELINE:
                run_baseline(self, self.work + effort)
            else:
                run_avx2(self, self.work + effort)
        return self.rows_done == self.matrix.size or self.residue == 0

    cdef inline uint32_t* cleared(self, int vector) noexcept nogil:
        return <uint32_t*>memset(self.vectors + vector * self.stride, 0, self.stride * sizeof(uint32_t))

    cdef inline uint32_t reduced(self, int value) noexcept nogil:
        return value + self.prime if value < 0 else value

    cdef inline uint32_t take_pivot(self, int column, uint32_t value) noexcept nogil:
        """Solve the current row for a column. Returns the factor of the rest of the row in the solution."""
        self.pivot[self.rows_done] = self.number[column]
        self.residue = <uint64_t>self.residue * value % self.prime
        return self.prime - inverse(value, self.prime)

    cdef inline void take_row(self) noexcept nogil:
        cdef int place, vertex = self.matrix.rows[self.rows_done]
        cdef uint32_t* row = self.cleared(self.matrix.most_open)
        cdef const Entry* entry
        cdef const Entry* solved = NULL
        if self.matrix.kept_row[vertex]:
            row[self.matrix.kept_row[vertex] - 1] = self.prime - 1
        for place in range(self.matrix.start[vertex], self.matrix.start[vertex + 1]):
            entry = self.matrix.entries + place
            if not entry.opens:
                add_multiple(
                    row, self.vectors + entry.vector * self.stride, self.reduced(entry.value), self.n_free, self.prime
                )
            elif solved == NULL:
                solved = entry
            else:
                self.cleared(entry.vector)[self.n_free] = 1
                row[self.n_free], self.free[self.n_free] = self.reduced(entry.value), entry.column
                self.n_free += 1
        self.work += 8 + self.n_free // 4
        if solved == NULL:
            self.solve_for_free_unknown(row)
        else:
            add_multiple(
                self.cleared(solved.vector), row, self.take_pivot(solved.column, self.reduced(solved.value)),
                self.n_free, self.prime,
            )
        self.rows_done += 1

    cdef inline void solve_for_free_unknown(self, const uint32_t* row) noexcept nogil:
        cdef int i, chosen = self.n_free - 1
        cdef uint32_t* vector
        while chosen >= self.matrix.n_kept_rows and row[chosen] == 0:
            chosen -= 1
        if chosen < self.matrix.n_kept_rows:
            self.residue = 0
            return
        cdef uint64_t factor = self.take_pivot(self.free[chosen], row[chosen])
        self.n_free -= 1
        self.free[chosen] = self.free[self.n_free]
        for i in range(self.matrix.most_open):
            vector = self.vectors + i * self.stride
            if vector[chosen]:
                add_multiple(vector, row, factor * vector[chosen] % self.prime, self.n_free + 1, self.prime)
            vector[chosen] = vector[self.n_free]
            vector[self.n_free] = 0
        self.work += 50 + self.matrix.most_open * (2 + self.n_free // 16)

    cdef void apply_sign(self) noexcept nogil:
        """That of the permutation from rows to pivots, which this sorts."""
        cdef int row, other
        for row in range(self.matrix.size):
            while self.pivot[row] != row:
                other = self.pivot[row]
                self.pivot[row] = self.pivot[other]
                self.pivot[other] = other
                self.residue = self.prime - self.residue

    cdef inline void run_slice(self, int64_t stop) noexcept nogil:
        while self.work < stop and self.rows_done < self.matrix.size and self.residue:
            self.take_row()
            if self.rows_done == self.matrix.size and self.residue:
                self.apply_sign()


cdef on_baseline run_baseline(Elimination elimination, int64_t stop) noexcept nogil:
    elimination.run_slice(stop)


cdef on_avx2 run_avx2(Elimination elimination, int64_t stop) noexcept nogil:
    elimination.run_slice(stop)


@cython.final
cdef class InverseBlock:
    """InverseBlock(matrix, most_primes): the entries of the inverse at the kept columns and rows, modulo primes."""

    cdef Arena arena
    cdef Matrix matrix
    cdef int n_primes, most_primes
    cdef Py_ssize_t stride
    cdef uint32_t* primes
    cdef uint32_t* vectors  # by prime, and then by column

    def __cinit__(self, Matrix matrix not None, int most_primes):
        self.arena, self.matrix, self.most_primes = Arena(), matrix, most_primes
        self.stride = (matrix.n_kept_rows + LANES - 1) & -LANES
        self.primes = <uint32_t*>self.arena.take(most_primes, sizeof(uint32_t))
        self.vectors = <uint32_t*>self.arena.take(most_primes, matrix.n_kept_columns * self.stride * sizeof(uint32_t))

    def add(self, Elimination done not None):
        """Take one more prime, from an elimination that ended with a residue other than 0."""
        cdef int column
        if done.matrix is not self.matrix or not done.residue or self.n_primes == self.most_primes:
            raise ValueError("that elimination adds nothing to this block")
        for column in range(self.matrix.n_kept_columns):
            memcpy(self.vector(self.n_primes, column), done.vectors + column * done.stride, self.stride * 4)
        self.primes[self.n_primes] = done.prime
        self.n_primes += 1

    def residues(self, int row, int column):
        """By prime. Times the matrix's own entry, this is the probability that the two vertices are matched."""
        self.locate(&row, &column)
        return [self.vector(index, column)[row] for index in range(self.n_primes)]

    def remove(self, int row, int column):
        """Become the inverse of the matrix without that row and column: a Schur complement. No residue may be 0."""
        self.locate(&row, &column)
        with nogil:
            if cpu_path() == BASELINE:
                pivot_baseline(self, row, column)
            else:
                pivot_avx2(self, row, column)

    cdef int locate(self, int* row, int* column) except -1:
        """From vertices to their places in the block."""
        cdef int n = self.matrix.n_vertices
        row[0] = self.matrix.kept_row[row[0]] - 1 if 0 <= row[0] < n else -1
        column[0] = self.matrix.kept_column[column[0]] - 1 if 0 <= column[0] < n else -1
        if row[0] < 0 or column[0] < 0:
            raise IndexError("that entry is not kept")
        return 0

    cdef inline uint32_t* vector(self, Py_ssize_t index, int column) noexcept nogil:
        return self.vectors + (index * self.matrix.n_kept_columns + column) * self.stride

    cdef inline void pivot(self, int row, int column) noexcept nogil:
        cdef int index, other
        cdef uint32_t prime
        cdef uint32_t* vector
        cdef uint32_t* removed
        cdef uint64_t factor
        for index in range(self.n_primes):
            prime, removed = self.primes[index], self.vector(index, column)
            factor = prime - inverse(removed[row], prime)
            for other in range(self.matrix.n_kept_columns):
                vector = self.vector(index, other)
                if vector[row] and other != column:
                    add_multiple(vector, removed, factor * vector[row] % prime, self.stride, prime)
            memset(removed, 0, self.stride * sizeof(uint32_t))


cdef on_baseline pivot_baseline(InverseBlock block, int row, int column) noexcept nogil:
    block.pivot(row, column)


cdef on_avx2 pivot_avx2(InverseBlock block, int row, int column) noexcept nogil:
    block.pivot(row, column)
