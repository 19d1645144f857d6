"""The transfer matrix of a strip, as a straight-line program of additions, and its powers in exact integers.

Only *live* states count: those from which the strip can be completed. Each has a *phase*, which is the number
of columns on any path to it modulo the `period`, and strips end only in phase 0. The program has a stage for
each phase, which takes the values of that phase's states between columns to those of the next.

A value is signed digits of `bits` bits, in blocks of LANES. A stage runs once for each block, on whole blocks at
a time, and carries only where a sum is kept or could overflow.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport highest_bit, on_avx2, on_baseline, word
from fastpoly._core.cpu cimport AVX2, cpu_path
from fastpoly.cover.kernels.layered.store cimport Buffer, Store, record_of, reserve
from fastpoly.infinite.strips.graph cimport StateGraph, row_of

cdef enum:
    LANES = 16
    MOST_DIGITS = 1 << 16  # a sum of more digits than this is carried
    CHUNK = 1 << 16  # states or sums between two looks at the clock

cdef enum:  # the `target` of a sum that is not kept for the next stage
    PLAIN = -1
    CARRIED = -2

ctypedef struct Block:
    int64_t digits[LANES]

# It adds up the slots in `operands` from the end of the sum before to `end`. The first slots of a stage hold the
# states that it starts from, and each sum of the stage has the next one.
ctypedef struct Sum:
    int end
    int target

ctypedef struct Run:
    const Sum* sums  # the one before the first is there too
    const int* operands
    Block* slots
    Block* results  # by sum
    Block* kept  # by state
    int64_t* carries  # by sum
    int bits
    int64_t any_digit, any_carry


cdef inline void add_up(Run* run, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    cdef Block total
    cdef Block* result
    cdef const Block* slots = run.slots
    cdef Py_ssize_t number, at
    cdef int64_t carry, digit, any_digit = 0, any_carry = 0, half = <int64_t>1 << (run.bits - 1)
    cdef int lane, bits = run.bits
    for number in range(first, stop):
        for lane in range(LANES):
            total.digits[lane] = 0
        for at in range(run.sums[number - 1].end, run.sums[number].end):
            for lane in range(LANES):
                total.digits[lane] += slots[run.operands[at]].digits[lane]
        result = run.results + number if run.sums[number].target < 0 else run.kept + run.sums[number].target
        for lane in range(LANES):
            result.digits[lane] = total.digits[lane]
        if run.sums[number].target != PLAIN:
            carry = run.carries[number]
            for lane in range(LANES):
                carry += result.digits[lane] + half
                digit = (carry & (2 * half - 1)) - half
                result.digits[lane] = digit
                any_digit |= digit
                carry >>= bits
            run.carries[number] = carry
            any_carry |= carry
    run.any_digit |= any_digit
    run.any_carry |= any_carry


cdef on_baseline add_up_baseline(Run* run, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    add_up(run, first, stop)


cdef on_avx2 add_up_avx2(Run* run, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    add_up(run, first, stop)


cdef inline int gcd(int a, int b) noexcept:
    while b:
        a, b = b, a % b
    return abs(a)


@cython.final
cdef class TransferMatrix(Store):
    """TransferMatrix(graph, check). It uses the graph up. Past the graph's memory, all methods raise MemoryError.

    It holds a vector, with a value for each live state of phase 0. At first that is all zeros.
    """

    cdef object check
    cdef readonly int period
    cdef readonly int states  # the live ones between columns in phase 0
    cdef int* counts  # the same, by phase
    cdef int* stages  # by phase: its first sum
    cdef int width  # the states of the largest phase, and one more for the total of the complete ones
    cdef int most_sums  # in a stage
    cdef Buffer sums, operands
    cdef Buffer vector  # for each block of digits, `width` Blocks
    cdef Run run

    # While the program is written. All are by state.
    cdef int* starts  # where its sources begin
    cdef int* sources
    cdef int* uses  # its edges to live states
    cdef int* slot  # that holds its value, or -1
    cdef Buffer stack  # the operands of unfinished sums
    cdef Buffer weights  # by sum: how many digits it adds up at most, once it is carried if need be
    cdef int64_t heaviest

    def __cinit__(self, StateGraph graph not None, check):
        if graph.overflowed or graph.ends.count != graph.distinct:
            raise MemoryError
        self.check = check
        self.operands.size = self.stack.size = self.weights.size = self.sums.size = sizeof(int)
        graph.release(&graph.index)
        self.room = graph.room
        cdef Arena scratch = Arena()
        cdef Py_ssize_t count = graph.distinct, borrowed = sizeof(int) * (5 * count + graph.targets.count)
        cdef int* spare = <int*>self.take(scratch, borrowed + 2 * sizeof(int), 1)
        self.uses, self.slot, self.starts = spare + count, spare + 2 * count, spare + 4 * count
        self.sources = self.starts + count + 2
        self.reverse_edges(graph)
        self.count_uses(graph, spare)
        self.find_phases(graph, spare, spare + 3 * count)
        self.write_program(graph, spare + 3 * count)
        graph.overflowed = True
        self.room += borrowed
        self.release(&graph.states)
        self.release(&graph.targets)
        self.release(&graph.ends)
        self.release(&self.stack)
        self.release(&self.weights)
        self.vector.size = self.width * sizeof(Block)

    def __dealloc__(self):
        free(self.sums.data)
        free(self.operands.data)
        free(self.vector.data)
        free(self.stack.data)
        free(self.weights.data)

    cdef int push(self, Buffer* buffer, int number) except -1:
        if not reserve(self, buffer, 1):
            raise MemoryError
        (<int*>buffer.data)[buffer.count] = number
        buffer.count += 1
        return 0

    cdef void* take(self, Arena arena, Py_ssize_t count, Py_ssize_t size) except NULL:
        if count * size > self.room:
            raise MemoryError
        self.room -= count * size
        return arena.take(count, size)

    cdef int pause(self, Py_ssize_t done) except -1:
        if done % CHUNK == 0:
            self.check()
        return 0

    cdef int reverse_edges(self, StateGraph graph) except -1:
        """The first source of each state is the one from which it was found."""
        cdef const int* targets = <int*>graph.targets.data
        cdef Py_ssize_t state, edge
        for edge in range(graph.targets.count):
            self.pause(edge)
            self.starts[targets[edge] + 2] += 1
        for state in range(graph.distinct):
            self.starts[state + 2] += self.starts[state + 1]
        edge = 0
        for state in range(graph.distinct):
            self.pause(state)
            while edge < (<int*>graph.ends.data)[state]:
                self.sources[self.starts[targets[edge] + 1]] = state
                self.starts[targets[edge] + 1] += 1
                edge += 1
        return 0

    cdef int count_uses(self, StateGraph graph, int* queue) except -1:
        """Count the `uses` of each state, so that the live ones have some. Being complete is a use."""
        cdef Py_ssize_t state, edge, head = 0, tail = 0
        for state in range(graph.distinct):
            if self.is_complete(graph, state):
                self.uses[state], queue[tail] = 1, state
                tail += 1
        while head < tail:
            self.pause(head)
            for edge in range(self.starts[queue[head]], self.starts[queue[head] + 1]):
                state = self.sources[edge]
                self.uses[state] += 1
                if self.uses[state] == 1:
                    queue[tail] = state
                    tail += 1
            head += 1
        return 0

    cdef inline bint is_complete(self, StateGraph graph, Py_ssize_t state) noexcept:
        cdef const word* record = record_of(&graph.states, state)
        return row_of(record) == 0 and graph.is_complete(record)

    cdef int find_phases(self, StateGraph graph, int* columns, int* following) except -1:
        """Find the period, and link the live states between columns of each phase in a list. Number them."""
        cdef Py_ssize_t state, edge
        cdef int ends_column, period = 0
        columns[0] = 0
        for state in range(1, graph.distinct):
            if self.uses[state]:
                ends_column = row_of(record_of(&graph.states, state)) == 0
                columns[state] = columns[self.sources[self.starts[state]]] + ends_column
        for state in range(graph.distinct):
            self.pause(state)
            if self.uses[state] and period != 1:
                ends_column = row_of(record_of(&graph.states, state)) == 0
                period = gcd(period, columns[state] if self.is_complete(graph, state) else 0)
                for edge in range(self.starts[state], self.starts[state + 1]):
                    period = gcd(period, columns[self.sources[edge]] + ends_column - columns[state])
        self.period = period = max(period, 1)
        self.counts = <int*>self.arena.take(period, sizeof(int))
        self.stages = <int*>self.arena.take(period + 1, sizeof(int))
        memset(self.stages, 0xFF, period * sizeof(int))  # for now, the heads of the lists
        for state in range(graph.distinct):
            self.slot[state] = -1
            if self.uses[state] and row_of(record_of(&graph.states, state)) == 0:
                columns[state] %= period
                self.slot[state], following[state] = self.counts[columns[state]], self.stages[columns[state]]
                self.stages[columns[state]] = state
                self.counts[columns[state]] += 1
                self.width = max(self.width, self.slot[state] + 2)
        self.states = self.counts[0]
        return 0

    cdef int write_program(self, StateGraph graph, const int* following) except -1:
        cdef int phase, state, first_head = self.stages[0]
        self.add_sum(0, 0, PLAIN)  # an empty one, so that each of the others has one before it
        for phase in range(self.period):
            self.stages[phase] = self.weights.count
            if phase == 0:
                state = first_head
                while state >= 0:
                    if self.is_complete(graph, state):
                        self.push(&self.stack, self.slot[state])
                    state = following[state]
                self.add_sum(phase, 0, self.width - 1)
            state = self.stages[phase + 1] if phase + 1 < self.period else first_head
            while state >= 0:
                self.push_sources(phase, state)
                self.add_sum(phase, 0, self.slot[state])
                state = following[state]
            self.most_sums = max(self.most_sums, self.weights.count - self.stages[phase])
        self.stages[self.period] = self.weights.count
        self.run.bits = 61 - highest_bit(self.heaviest | 1)
        return 0

    cdef int push_sources(self, int phase, int state) except -1:
        """Push slots that add up to a state's value. A state with one use, or one operand, needs no sum."""
        cdef int edge, source, mark
        for edge in range(self.starts[state], self.starts[state + 1]):
            source, mark = self.sources[edge], self.stack.count
            if self.slot[source] < 0:
                self.push_sources(phase, source)
                if self.stack.count == mark + 1:
                    self.slot[source] = (<int*>self.stack.data)[mark]
                if self.stack.count == mark + 1 or self.uses[source] == 1:
                    continue
                self.slot[source] = self.add_sum(phase, mark, PLAIN)
            self.push(&self.stack, self.slot[source])
        return 0

    cdef int add_sum(self, int phase, int mark, int target) except? -1:
        """Add up the stack from `mark` on. Returns the slot of the sum."""
        cdef int operand, offset = self.stages[phase] - self.counts[phase]  # from a slot to its sum
        cdef int64_t weight = 0
        for operand in (<int*>self.stack.data)[mark:self.stack.count]:
            self.push(&self.operands, operand)
            weight += 1 if operand < self.counts[phase] else (<int*>self.weights.data)[operand + offset]
        self.stack.count, self.heaviest = mark, max(self.heaviest, weight)
        if target == PLAIN and weight > MOST_DIGITS:
            target, weight = CARRIED, 1
        self.push(&self.sums, self.operands.count)
        self.push(&self.sums, target)
        self.push(&self.weights, weight if target == PLAIN else 1)
        self.pause(self.weights.count)
        return self.weights.count - 1 - offset

    # Exact values

    @property
    def is_zero(self):
        """Whether the vector is known to be all zeros."""
        return self.vector.count == 0

    def clear(self):
        self.vector.count = 0

    def step(self, added):
        """Add to the value of the first state, and take the vector on by one period.

        Returns the total of the complete states between the two.
        """
        cdef Py_ssize_t block, place = 0
        cdef int phase, lane
        if self.run.slots == NULL:
            self.run.slots = <Block*>self.take(self.arena, self.width + self.most_sums, sizeof(Block))
            self.run.carries = <int64_t*>self.take(self.arena, self.most_sums, sizeof(int64_t))
        half = <object>1 << (self.run.bits - 1)
        while added:
            added, digit = divmod(added + half, 2 * half)
            self.block(place // LANES).digits[place % LANES] += <int64_t>(digit - half)
            place += 1
        self.run_stage(0)
        total = 0
        for block in reversed(range(self.vector.count)):
            part = 0
            for lane in reversed(range(LANES)):
                part = (part << self.run.bits) + self.block(block)[self.width - 1].digits[lane]
            total = (total << LANES * self.run.bits) + part
        for phase in range(1, self.period):
            self.run_stage(phase)
        return total

    cdef Block* block(self, Py_ssize_t number) except NULL:
        """That block of the vector, which may be the first that it lacks."""
        if number == self.vector.count:
            if not reserve(self, &self.vector, 1):
                raise MemoryError
            memset(record_of(&self.vector, number), 0, self.vector.size)
            self.vector.count += 1
        return <Block*>record_of(&self.vector, number)

    cdef int run_stage(self, int phase) except -1:
        cdef Run* run = &self.run
        cdef Py_ssize_t first, stop, block = 0, used = 0, count = self.stages[phase + 1] - self.stages[phase]
        run.sums, run.operands = <Sum*>self.sums.data + self.stages[phase], <int*>self.operands.data
        run.results, run.any_carry = run.slots + self.counts[phase], 0
        memset(run.carries, 0, count * sizeof(int64_t))
        while block < self.vector.count or run.any_carry:
            run.kept, run.any_digit, run.any_carry = self.block(block), 0, 0
            memcpy(run.slots, run.kept, self.counts[phase] * sizeof(Block))
            for first in range(0, count, CHUNK):
                stop = min(first + CHUNK, count)
                with nogil:
                    if cpu_path() >= AVX2:
                        add_up_avx2(run, first, stop)
                    else:
                        add_up_baseline(run, first, stop)
                if count > CHUNK // 64:
                    self.check()
            block += 1
            used = block if run.any_digit else used
        self.vector.count = used
        return 0

    # Which values are not zero

    def spread(self, bytes reached not None):
        """From a flag for each state of phase 0: whether one of them is complete, and the flags a period later."""
        if len(reached) != self.states:
            raise ValueError("there must be a flag for each state")
        cdef Arena scratch = Arena()
        cdef uint8_t* kept = <uint8_t*>scratch.take(2 * <Py_ssize_t>self.width + self.most_sums, 1)
        cdef uint8_t* slots = kept + self.width
        cdef const Sum* sums
        cdef uint8_t flag
        cdef int phase, number, at
        memcpy(kept, <const char*>reached, self.states)
        for phase in range(self.period):
            self.check()
            memcpy(slots, kept, self.counts[phase])
            sums = <Sum*>self.sums.data + self.stages[phase]
            for number in range(self.stages[phase + 1] - self.stages[phase]):
                flag = 0
                for at in range(sums[number - 1].end, sums[number].end):
                    flag |= slots[(<int*>self.operands.data)[at]]
                slots[self.counts[phase] + number] = flag
                if sums[number].target >= 0:
                    kept[sums[number].target] = flag
        return kept[self.width - 1] != 0, (<char*>kept)[:self.states]
