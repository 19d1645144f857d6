"""Sorting the cells of a labelled grid by region. Cells are numbered in reading order, regions from 1."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, popcount, word


cdef inline Py_ssize_t label_at(const int32_t[::1] labels, Py_ssize_t cell, Py_ssize_t regions) except -1:
    """A checked label. Every loop here reads them in order, so this is also where Ctrl-C is noticed."""
    if cell & 0xFFFF == 0:
        PyErr_CheckSignals()
    if not 0 <= labels[cell] <= regions:
        raise ValueError("a label is out of range")
    return labels[cell]


def first_negative(const int64_t[::1] values):
    """The first cell below 0, or None."""
    cdef Py_ssize_t cell
    for cell in range(values.shape[0]):
        if values[cell] < 0:
            return cell
    return None


def wrong_cells(const int64_t[::1] values, const int32_t[::1] labels, Py_ssize_t regions, Py_ssize_t most):
    """The first `most` cells whose value is not the size of their region."""
    cdef Arena arena = Arena()
    cdef int32_t* sizes = <int32_t*>arena.take(regions + 1, sizeof(int32_t))
    cdef Py_ssize_t cell
    cdef list wrong = []
    if values.shape[0] != labels.shape[0]:
        raise ValueError("there must be one label for each value")
    for cell in range(labels.shape[0]):
        sizes[label_at(labels, cell, regions)] += 1
    for cell in range(labels.shape[0]):
        if sizes[label_at(labels, cell, regions)] != values[cell]:
            wrong.append(cell)
            if len(wrong) >= most:
                break
    return wrong


def pack_regions(const int32_t[::1] labels, Py_ssize_t regions):
    """Each region as bytes: a place and its bits, as native words, for each 64 cells that it meets."""
    cdef Arena arena = Arena()
    cdef Py_ssize_t* ends = <Py_ssize_t*>arena.take(regions + 1, sizeof(Py_ssize_t))
    cdef Py_ssize_t* seen = <Py_ssize_t*>arena.take(regions + 1, sizeof(Py_ssize_t))  # 1 + the latest place
    cdef Py_ssize_t cell, region, total = 0
    for cell in range(labels.shape[0]):
        region = label_at(labels, cell, regions)
        ends[region] += 2 * (seen[region] != (cell >> 6) + 1)
        seen[region] = (cell >> 6) + 1
    for region in range(regions + 1):
        ends[region], total, seen[region] = total, total + ends[region], 0
    cdef word* pairs = <word*>arena.take(total, sizeof(word))
    for cell in range(labels.shape[0]):
        region = label_at(labels, cell, regions)
        ends[region] += 2 * (seen[region] != (cell >> 6) + 1)
        seen[region] = (cell >> 6) + 1
        pairs[ends[region] - 2] = cell >> 6
        pairs[ends[region] - 1] |= bit(cell)
    cdef list packed = []
    for region in range(regions):
        PyErr_CheckSignals()
        packed.append((<char*>(pairs + ends[region]))[:(ends[region + 1] - ends[region]) * sizeof(word)])
    return packed


def count_bits(const word[::1] words):
    cdef Py_ssize_t place, total = 0
    with nogil:
        for place in range(words.shape[0]):
            total += popcount(words[place])
    return total
