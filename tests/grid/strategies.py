"""Hypothesis strategies for grids."""

import numpy as np
from hypothesis import strategies as st

WIDTHS = st.sampled_from([1, 2, 3, 7, 8, 9, 31, 63, 64, 65, 66, 127, 128, 129, 191, 192, 193])
CONNECTIVITIES = st.sampled_from([4, 8])
DTYPES = st.sampled_from(["?", "?", "?", "u1", "i1", "<i2", ">u2", "<i4", ">i4", "<i8", ">u8", "<f4", ">f8"])


@st.composite
def arrays(draw, dtypes=DTYPES):
    """Noise, stretched by up to 70 cells either way, so that there are long runs and corridors as well."""
    rows, cols = draw(st.integers(1, 12)), draw(WIDTHS)
    if draw(st.integers(0, 3)) == 0:
        rows, cols = cols, rows
    dtype = np.dtype(draw(dtypes))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    values = random.random((rows, cols)) < draw(st.sampled_from([0.1, 0.4, 0.5, 0.6, 0.8, 0.97]))
    if dtype.kind != "b" and draw(st.booleans()):
        high = 1 << (8 * dtype.itemsize - 2)  # differs from 0 in the top byte alone
        values = values * random.choice([1, 1, 1, 2, high], (rows, cols))
    tall, wide = (draw(st.sampled_from([1, 1, 1, 2, 5, 70])) for _ in range(2))
    values = values[np.arange(rows) // tall][:, np.arange(cols) // wide]
    return draw(st.sampled_from(LAYOUTS))(np.ascontiguousarray(values, dtype))


def strided(array):
    room = np.ones((2 * array.shape[0], 3 * array.shape[1]), array.dtype)
    room[::2, ::3] = array
    return room[::2, ::3]


def inset(array):
    return np.pad(array, 2, mode="edge")[2:-2, 2:-2]


def unaligned_and_read_only(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = [
    np.asarray,
    np.asfortranarray,
    np.flipud,
    np.fliplr,
    strided,
    inset,
    unaligned_and_read_only,
]


def cells_of(array):
    return st.tuples(*(st.integers(0, side - 1) for side in array.shape))
