"""Counting Fillomino grids of up to six columns, with the rule against equal neighbours turned into signs.

When a part ends with t cells, each part that touches it may end with any size but t. That is "any size" less
"exactly t", so a frontier splits into two, one of them with its weight negated. A part then has no set of sizes:
it is free, or has one *target*. There are fewer such frontiers, and they are small. Weights wrap round, in enough
limbs for the final count.

A key is two words. Each has a byte for each lane (see patterns.pxd) and then half of the pattern: the first has
the parts' sizes, and the second their targets, or 0.
"""

cimport cython
from libc.stdint cimport int64_t, uint16_t, uint32_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport lowest_bit, on_avx2, on_baseline, word, words_for
from fastpoly._core.cpu cimport BASELINE, cpu_path
from fastpoly._core.merging.expander cimport Expander, Outlet, add_to_tally, emit
from fastpoly.fillomino.counting.frontier cimport Move, read_moves
from fastpoly.fillomino.counting.patterns cimport (
    LANES, LINK_SHIFT, NEW, Ending, Reflection, Transition, is_pattern, link_bit, plan, reflect,
)

cdef enum:
    MOST_CELLS = 255  # a size fits a byte, and a target, which two regions share, 7 bits
    MOST_LIMBS = 8
    MOST_VARIANTS = 2187  # each of 7 lanes stays as it is, or takes the size of one of two endings

MAX_WIDTH = LANES
MAX_CELLS = MOST_CELLS
ORIGIN = <object>0o54321 << 48

cdef extern from *:
    const word LANE_BYTES "0xFFFFFFFFFFFFULL"
    const word ONES "0x0101010101010101ULL"
    const word NEGATED "(1ULL << 63)"

cdef word BYTES_OF[1 << LANES]  # by set of lanes: their bytes
cdef uint32_t LINKS_OF[LANES][1 << LANES]  # by lane and set of lanes: the bits of a pattern that link them

ctypedef struct Choices:  # the ways to fill a cell, from one pattern
    word asked  # the level and the pattern, or 0
    int count
    Transition ways[4]

ctypedef struct Mirror:
    word asked
    Reflection image

ctypedef struct Step:  # the expansion of some records of one level
    Outlet* out
    Py_ssize_t level
    int cells, cells_left, largest
    Move move
    const bint* is_candidate
    Choices* choices  # caches, by the hash of a pattern
    Mirror* mirrors
    int cache_shift
    word* variants  # of one child: its targets, and NEGATED
    word weights[2][MOST_LIMBS]  # the parent's, and its negative
    Py_ssize_t children


cdef void fill_tables() noexcept:
    cdef int lanes, lane, other
    for lanes in range(1 << LANES):
        for other in range(LANES):
            if lanes >> other & 1:
                BYTES_OF[lanes] |= <word>255 << 8 * other
                for lane in range(LANES):
                    LINKS_OF[lane][lanes] |= link_bit(lane, other) if lane != other else 0


fill_tables()


# Bytes in lanes

cdef inline word size_in(word sizes, int lane) noexcept nogil:
    return sizes >> 8 * lane & 255


cdef inline word target_in(word targets, int lane) noexcept nogil:
    return targets >> 8 * lane & 127


cdef inline word lanes_marked(word values) noexcept nogil:
    """The set of lanes whose bytes have their top bit set."""
    return (values >> 7 & ONES) * 0x0102040810204080ULL >> 56


cdef inline word lanes_in_use(word values) noexcept nogil:
    """The set of lanes whose bytes, all under 128, are not 0."""
    return lanes_marked(values + 127 * ONES)


cdef inline word lanes_above(word sizes, word target) noexcept nogil:
    """The set of lanes whose sizes are above a target."""
    return lanes_marked((sizes & 127 * ONES) + (127 - target) * ONES | sizes)


cdef inline word shifted(word values, const Transition* way) noexcept nogil:
    cdef word result = values & BYTES_OF[way.staying]
    cdef int n
    for n in range(3):
        result |= size_in(values & ~NEGATED, way.shifts[n].source) << 8 * way.shifts[n].target
    return result


cdef inline word mirrored(word values, const Reflection* image) noexcept nogil:
    cdef word result = 0
    cdef int lane
    for lane in range(LANES):
        result |= size_in(values, lane) << 8 * image.lanes[lane]
    return result


# Patterns, each worked out when first met

cdef inline word question(const Step* step, uint32_t pattern) noexcept nogil:
    return <word>(step.level + 1) << 32 | pattern


cdef inline const Choices* choices_for(Step* step, uint32_t pattern) noexcept nogil:
    cdef Choices* choices = step.choices + (pattern * 0x9E3779B97F4A7C15ULL >> step.cache_shift)
    cdef word joined = step.move.touched
    if choices.asked != question(step, pattern):
        choices.asked, choices.count = question(step, pattern), 0
        while True:  # over the subsets of the touched slots
            choices.count += plan(pattern, &step.move, joined, step.cells_left == 0, choices.ways + choices.count)
            if not joined:
                break
            joined = (joined - 1) & step.move.touched
    return choices


cdef inline const Reflection* reflection_of(Step* step, uint32_t pattern) noexcept nogil:
    cdef Mirror* mirror = step.mirrors + (pattern * 0x9E3779B97F4A7C15ULL >> step.cache_shift)
    if mirror.asked != question(step, pattern):
        mirror.asked = question(step, pattern)
        reflect(pattern, step.move.symmetric, &mirror.image)
    return &mirror.image


# Expanding

cdef inline void write_key(word* key, word sizes, word targets, uint32_t pattern) noexcept nogil:
    key[0] = sizes | <word><uint16_t>pattern << 8 * LANES
    key[1] = targets | <word>(pattern >> LINK_SHIFT) << 8 * LANES


cdef inline uint32_t pattern_of(const word* key) noexcept nogil:
    return key[0] >> 8 * LANES | key[1] >> 8 * LANES << LINK_SHIFT


cdef inline void send(Step* step, const Transition* way, word sizes, word variant, int limbs) noexcept nogil:
    """Send a child on, unless a target is out of reach, and without the links that its targets make idle."""
    cdef word targets = shifted(variant, way), aiming = lanes_in_use(targets), rest = aiming
    cdef word target, others, hopeless
    cdef uint32_t pattern = way.pattern
    cdef word key[2]
    cdef word image[2]
    cdef int lane
    while rest:
        lane, rest = lowest_bit(rest), rest & (rest - 1)
        target = target_in(targets, lane)
        others = aiming & lanes_in_use(targets ^ target * ONES)  # with another target
        if way.links[lane] & aiming & ~others:
            return
        hopeless = others | lanes_above(sizes, target)
        if step.cells_left + ((sizes & ~BYTES_OF[hopeless | way.links[lane]]) * ONES >> 56) < target:
            return
        pattern &= ~LINKS_OF[lane][hopeless]
    write_key(key, sizes, targets, pattern)
    if step.move.symmetric:
        reflection = reflection_of(step, pattern)
        write_key(image, mirrored(sizes, reflection), mirrored(targets, reflection), reflection.pattern)
        if image[0] < key[0] or (image[0] == key[0] and image[1] < key[1]):
            key[0], key[1] = image[0], image[1]
    emit(step.out, step.level + 1, key, step.weights[variant >> 63], 2, limbs)


cdef inline int end_part(Step* step, Ending ending, word sizes, int count) noexcept nogil:
    """Keep the variants in which a part may end, and bar its size to those that it touches. Returns how many."""
    cdef word* variants = step.variants
    cdef word variant, size = size_in(sizes, ending.lane), links = ending.links
    cdef int n, lane, kept = 0
    if not step.is_candidate[size]:
        return 0
    for n in range(count):
        variants[kept] = variants[n]
        kept += target_in(variants[n], ending.lane) in (0, size)
    if 2 * size > <word>step.cells:
        return kept
    links &= ~lanes_above(sizes, size)
    while links:
        lane, links, count, kept = lowest_bit(links), links & (links - 1), kept, 0
        for n in range(count):
            variants[kept] = variants[n]
            kept += target_in(variants[n], lane) != size
        for n in range(kept):
            variant = variants[n]
            variants[kept] = (variant | size << 8 * lane) ^ NEGATED
            kept += target_in(variant, lane) == 0
    return kept


cdef inline void follow(Step* step, const Transition* way, word sizes, word targets, int limbs) noexcept nogil:
    cdef word size = 1 + size_in(sizes, way.absorbed[0]) + size_in(sizes, way.absorbed[1])
    cdef word first = target_in(targets, way.absorbed[0]), second = target_in(targets, way.absorbed[1])
    cdef word target = first | second
    cdef int n, count = 1
    if (size > (target if target else <word>step.largest)) | ((first != 0) & (second != 0) & (first != second)):
        return
    sizes |= size << 8 * NEW
    step.variants[0] = targets | target << 8 * NEW
    for n in range(way.n_endings):
        count = end_part(step, way.endings[n], sizes, count)
    step.children += count
    sizes = shifted(sizes, way)
    for n in range(count):
        if step.cells_left:
            send(step, way, sizes, step.variants[n], limbs)
        else:
            add_to_tally(step.out, step.weights[step.variants[n] >> 63])


cdef inline void expand_records(Step* step, const word* record, Py_ssize_t count, int limbs) noexcept nogil:
    cdef const Choices* choices
    cdef bint zero
    cdef int n
    for _ in range(count):
        zero = True
        for n in range(limbs):
            step.weights[0][n], step.weights[1][n] = record[2 + n], ~record[2 + n] + zero
            zero &= record[2 + n] == 0
        if not zero:
            choices = choices_for(step, pattern_of(record))
            for n in range(choices.count):
                follow(step, choices.ways + n, record[0] & LANE_BYTES, record[1] & LANE_BYTES, limbs)
        record += 2 + step.out.limbs


cdef inline void expand_by_limbs(Step* step, const word* records, Py_ssize_t count) noexcept nogil:
    if step.out.limbs == 1:
        expand_records(step, records, count, 1)
    else:
        expand_records(step, records, count, step.out.limbs)


cdef on_baseline expand_baseline(Step* step, const word* records, Py_ssize_t count) noexcept nogil:
    expand_by_limbs(step, records, count)


cdef on_avx2 expand_avx2(Step* step, const word* records, Py_ssize_t count) noexcept nogil:
    expand_by_limbs(step, records, count)


@cython.final
cdef class SignedExpander(Expander):
    """Counts the grids made by `moves`, each the fields of a Move, whose sizes are among `candidates`."""

    cdef Arena arena
    cdef Move* moves
    cdef Step step
    cdef bint is_candidate[MOST_CELLS + 1]

    def __cinit__(self, int width, list moves, candidates):
        cdef Step* step = &self.step
        cdef int cache_bits = max(3 * width - 4, 3)
        if not (0 < width <= LANES and 0 < min(candidates) <= max(candidates) <= len(moves) <= MOST_CELLS):
            raise ValueError("the board is empty or too large, or a candidate does not fit it")
        self.arena = Arena()
        self.moves = read_moves(self.arena, moves, width)
        self.key_words, self.levels, self.wraps = 2, len(moves), True
        # A grid is fixed by which of its neighbouring cells are joined.
        self.limbs = words_for(1 + sum([touched.bit_count() for _, touched, _, _ in moves]))
        for size in candidates:
            self.is_candidate[size] = True
        step.cells, step.largest, step.is_candidate = len(moves), max(candidates), self.is_candidate
        step.choices = <Choices*>self.arena.take(1 << cache_bits, sizeof(Choices))
        step.mirrors = <Mirror*>self.arena.take(1 << cache_bits, sizeof(Mirror))
        step.cache_shift = 64 - cache_bits
        step.variants = <word*>self.arena.take(MOST_VARIANTS + 1, sizeof(word))

    cdef bint can_hold(self, Py_ssize_t level, const word* key) noexcept nogil:
        return is_pattern(pattern_of(key)) and not key[1] & LANE_BYTES & 128 * ONES

    cdef int64_t expand(self, Py_ssize_t level, const word* records, Py_ssize_t count, Outlet* out) noexcept nogil:
        cdef Step* step = &self.step
        step.out, step.level, step.move, step.children = out, level, self.moves[level], 0
        step.cells_left = step.cells - level - 1
        if cpu_path() == BASELINE:
            expand_baseline(step, records, count)
        else:
            expand_avx2(step, records, count)
        return 4 * (count + step.children)
