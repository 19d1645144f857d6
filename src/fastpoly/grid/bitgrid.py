"""`BitGrid`: a mask at one bit a cell."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, final

from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.grid.arguments import read_cell, read_slant, read_start
from fastpoly.grid.calls import label
from fastpoly.grid.filling import fill_packed
from fastpoly.grid.reading import Cell, Table, read_grid

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

    from fastpoly.grid.reading import Grid

    Words = NDArray[np.uint64]


@final
@public()
class BitGrid:
    """An immutable set of cells in a rectangle, packed once for many operations.

    ``len``, ``in`` and iteration see the set cells, ``& | ^ ~`` combine grids of one shape, and ``np.asarray``
    gives a boolean array.

    Parameters
    ----------
    mask : array_like or BitGrid
        A flat grid of booleans or whole numbers. The cells that are not zero are set.

    Raises
    ------
    InputError
        If the mask is ragged, is not 2-D, or holds anything else, such as text.

    Examples
    --------
    >>> import fastpoly as fp
    >>> land = fp.BitGrid([[1, 0, 1], [1, 0, 0]])
    >>> len(land), (0, 2) in land, list(~land)
    (3, True, [(0, 1), (1, 1), (1, 2)])
    """

    # Cell number n, in reading order, is bit n % 64 of word n // 64, and the bits past the last cell are 0.
    # `_bits` is all the words. For a component it is bytes, holding (place, word) for only the words that
    # are not 0: all the components of a grid together then take memory linear in its cells.
    __slots__ = ("_bits", "_shape")
    _bits: Words | bytes
    _shape: tuple[int, int]

    def __init__(self, mask: Grid | BitGrid) -> None:
        import numpy as np

        if isinstance(mask, BitGrid):
            self._shape, self._bits = mask._shape, mask._bits
            return
        cells = read_grid(mask)
        self._shape = cells.shape[0], cells.shape[1]
        values = np.asarray(cells.values) if isinstance(cells, Table) else cells
        packed = np.packbits(values.astype(bool, copy=False), axis=None, bitorder="little")
        padded = np.concatenate([packed, np.zeros(-len(packed) % 8, np.uint8)])
        self._bits = padded.view("<u8").astype(np.uint64, copy=False)

    @property
    def shape(self) -> tuple[int, int]:
        """The size of the rectangle, as (rows, cols)."""
        return self._shape

    def flood(self, cell: Cell, connectivity: int = 4) -> BitGrid:
        """Find the set cells that are connected to one cell.

        Parameters
        ----------
        cell : tuple of int
            The (row, col) to start from.
        connectivity : int, default 4
            The number of a cell's neighbours: 4, or 8 with corners.

        Returns
        -------
        BitGrid
            Those cells, in a grid of this shape. It is empty if `cell` is not set itself.

        Raises
        ------
        InputError
            If `cell` is outside the grid, or the connectivity is unknown.

        Examples
        --------
        >>> import fastpoly as fp
        >>> list(fp.BitGrid([[1, 0, 1], [1, 0, 0]]).flood((0, 0)))
        [(0, 0), (1, 0)]
        """
        import numpy as np

        row, col = read_start(cell, self._shape)
        words = self._words()
        region = np.zeros(len(words), np.uint64)
        fill_packed(words, self._shape, row, col, read_slant(connectivity), region)
        return self._holding(region)

    def components(self, connectivity: int = 4) -> list[BitGrid]:
        """Split the set cells into their connected parts.

        Parameters
        ----------
        connectivity : int, default 4
            The number of a cell's neighbours: 4, or 8 with corners.

        Returns
        -------
        list of BitGrid
            The parts in reading order, each as a grid of this shape.

        Raises
        ------
        InputError
            If the connectivity is unknown.

        Examples
        --------
        >>> import fastpoly as fp
        >>> [len(part) for part in fp.BitGrid([[1, 0, 1], [1, 0, 0]]).components()]
        [2, 1]
        """
        from fastpoly.grid.census import pack_regions

        labels, regions = label(self.__array__(), connectivity=connectivity)
        return [self._holding(pairs) for pairs in pack_regions(labels.ravel(), regions)]

    def __and__(self, other: BitGrid) -> BitGrid:
        return self._combine(other, lambda a, b: a & b) if isinstance(other, BitGrid) else NotImplemented

    def __or__(self, other: BitGrid) -> BitGrid:
        return self._combine(other, lambda a, b: a | b) if isinstance(other, BitGrid) else NotImplemented

    def __xor__(self, other: BitGrid) -> BitGrid:
        return self._combine(other, lambda a, b: a ^ b) if isinstance(other, BitGrid) else NotImplemented

    def __invert__(self) -> BitGrid:
        words = ~self._words()
        if used := self._area() % 64:
            words[-1] = int(words[-1]) & ((1 << used) - 1)
        return self._holding(words)

    def __len__(self) -> int:
        if isinstance(self._bits, bytes):
            return sum(map(int.bit_count, memoryview(self._bits).cast("Q")[1::2]))
        from fastpoly.grid.census import count_bits

        return count_bits(self._bits)

    def __contains__(self, cell: object) -> bool:
        row, col = read_cell(cell, "a cell")
        rows, cols = self._shape
        place, bit = divmod(row * cols + col, 64)
        return 0 <= row < rows and 0 <= col < cols and bool(int(self._words()[place]) >> bit & 1)

    def __iter__(self) -> Iterator[Cell]:
        """The set cells, in reading order."""
        for place, word in self._occupied():
            while word:
                lowest = word & -word
                yield divmod(64 * place + lowest.bit_length() - 1, self._shape[1])
                word ^= lowest

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BitGrid):
            return NotImplemented
        return self._shape == other._shape and bool((self._words() == other._words()).all())

    def __hash__(self) -> int:
        return hash((self._shape, self._words().tobytes()))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[np.generic]:
        import numpy as np

        if copy is False:
            raise InputError("a BitGrid cannot become an array without a copy")
        packed = self._words().astype("<u8", copy=False).view(np.uint8)
        mask = np.unpackbits(packed, count=self._area(), bitorder="little").view(bool).reshape(self._shape)
        return mask if dtype is None else mask.astype(dtype, copy=False)

    def __getstate__(self) -> tuple[int, int, bool, bytes]:
        """Rows, columns, whether the words come with their places, and all that as little-endian bytes."""
        import numpy as np

        words = np.frombuffer(self._bits, np.uint64).astype("<u8", copy=False)
        return *self._shape, isinstance(self._bits, bytes), words.tobytes()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        import numpy as np

        if state[0] is None:  # version 0.1 stored the slots
            self._shape, self._bits = state[1]["_shape"], state[1]["_bits"]
            return
        rows, cols, placed, data = state
        words = np.frombuffer(data, "<u8").astype(np.uint64)
        self._shape, self._bits = (rows, cols), words.tobytes() if placed else words

    def __repr__(self) -> str:
        return f"<BitGrid {self._shape[0]}x{self._shape[1]}, {len(self)} set>"

    def _area(self) -> int:
        return self._shape[0] * self._shape[1]

    def _holding(self, bits: Words | bytes) -> BitGrid:
        grid = object.__new__(BitGrid)
        grid._shape, grid._bits = self._shape, bits
        return grid

    def _words(self) -> Words:
        if not isinstance(self._bits, bytes):
            return self._bits
        import numpy as np

        pairs = np.frombuffer(self._bits, np.uint64)
        words = np.zeros((self._area() + 63) // 64, np.uint64)
        words[pairs[::2]] = pairs[1::2]
        return words

    def _occupied(self) -> Iterator[tuple[int, int]]:
        """The place and the bits of each word that is not 0."""
        if isinstance(self._bits, bytes):
            pairs = memoryview(self._bits).cast("Q")
            return zip(pairs[::2], pairs[1::2], strict=True)
        (places,) = self._bits.nonzero()
        return zip(map(int, places), map(int, self._bits[places]), strict=True)

    def _combine(self, other: BitGrid, operation: Callable[[Words, Words], Words]) -> BitGrid:
        if self._shape != other._shape:
            raise InputError("the grids differ in shape: {}x{} and {}x{}".format(*self._shape, *other._shape))
        return self._holding(operation(self._words(), other._words()))
