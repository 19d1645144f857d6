"""`Regions`: the table that `regions` returns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, final

from fastpoly._checks import show
from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.grid.arguments import read_slant, read_wrap
from fastpoly.grid.reading import Table, TextGrid

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from fastpoly.search import SearchControl


@final
@public()
@dataclass(frozen=True, eq=False, repr=False)
class Regions:
    """The regions of a grid, as `regions` returns them.

    Entry ``k`` of each array but `labels` is about the region labelled ``k + 1``.

    Attributes
    ----------
    labels : numpy.ndarray of int32
        Each cell's region, numbered from 1; 0 for a cell that is in none.
    count : int
        The number of regions.
    values : numpy.ndarray
        What each region's cells hold.
    sizes : numpy.ndarray of int64
        The number of its cells.
    boxes : numpy.ndarray of int32
        Its least coordinates, then its greatest plus 1: (top, left, bottom, right) in a flat grid.
    centroids : numpy.ndarray of float64
        The mean of its cells' coordinates.
    connectivity : int
        The number of a cell's neighbours.
    wrap : tuple of int
        The axes whose ends are joined.

    Examples
    --------
    >>> import fastpoly as fp
    >>> table = fp.regions([[7, 7, 0], [0, 7, 5]])
    >>> table.count, table.boxes.tolist()
    (2, [[0, 0, 2, 2], [1, 2, 2, 3]])
    """

    labels: NDArray[np.int32]
    count: int
    values: NDArray[np.generic]
    sizes: NDArray[np.int64]
    boxes: NDArray[np.int32]
    centroids: NDArray[np.float64]
    # A pickle of version 0.1 lacks these two, and gets the defaults.
    connectivity: int = 4
    wrap: tuple[int, ...] = ()

    @cached_property
    def perimeters(self) -> NDArray[np.int64]:
        """The length of each region's outline, in sides of cells; in a volume, its area in faces.

        The outlines of holes count, and so does the edge of the grid, except where that is wrapped.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.regions([[7, 7, 0], [0, 7, 5]]).perimeters.tolist()
        [8, 4]
        """
        from fastpoly.grid.neighbours import shared_sides

        axes = self.labels.ndim
        return 2 * (axes * self.sizes - shared_sides(self.labels, self.count, read_wrap(self.wrap, axes)))

    def touching(self) -> NDArray[np.int32]:
        """List the pairs of regions that have neighbouring cells, under the table's connectivity and wrap.

        Returns
        -------
        numpy.ndarray of int32
            Of shape (n, 2): pairs of labels, the less first, sorted. The background is in no pair.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.regions(["aab", "c.b"], background=".").touching().tolist()
        [[1, 2], [1, 3]]
        """
        from fastpoly.grid.neighbours import contacts

        axes = self.labels.ndim
        return contacts(self.labels, read_slant(self.connectivity, axes), read_wrap(self.wrap, axes))

    def select(self, keep: ArrayLike) -> Regions:
        """Keep some of the regions, and make the cells of the others background.

        Parameters
        ----------
        keep : array_like of bool
            An entry for each region: whether it stays.

        Returns
        -------
        Regions
            Those regions alone, numbered afresh from 1 in the same order.

        Raises
        ------
        InputError
            Unless `keep` has one boolean for each region.

        Examples
        --------
        >>> import fastpoly as fp
        >>> table = fp.regions([[1, 0, 1, 1]])
        >>> table.select(table.sizes > 1).labels.tolist()
        [[0, 0, 1, 1]]
        """
        import numpy as np

        try:
            kept = np.asarray(keep)
        except ValueError:  # ragged
            kept = np.array(None)
        if kept.dtype.kind in "iu" and kept.size:
            raise InputError(
                f"the numbers {show(keep)} may be labels, from 1, or indices, from 0: select with booleans, as "
                "np.isin(np.arange(1, table.count + 1), labels) or np.isin(np.arange(table.count), indices)"
            )
        if kept.shape != (self.count,) or (kept.size and kept.dtype.kind != "b"):
            raise InputError(
                f"select needs a boolean for each of the {self.count} regions, such as table.sizes > 20, "
                f"not {show(keep)}"
            )
        (indices,) = kept.nonzero()
        renumbered = np.zeros(self.count + 1, np.int32)
        renumbered[indices + 1] = np.arange(1, len(indices) + 1)
        return Regions(
            renumbered[self.labels],
            len(indices),
            self.values[indices],
            self.sizes[indices],
            self.boxes[indices],
            self.centroids[indices],
            self.connectivity,
            self.wrap,
        )

    def __repr__(self) -> str:
        return f"<Regions: {self.count} in a {'x'.join(map(str, self.labels.shape))} grid>"


def tabulate(
    cells: NDArray[Any] | Table | TextGrid,
    labels: NDArray[np.int32],
    count: int,
    connectivity: int,
    wrap: tuple[int, ...],
    control: SearchControl,
) -> Regions:
    import numpy as np

    from fastpoly.grid.measuring import measure

    firsts, sizes = np.zeros(count, np.int32), np.zeros(count, np.int64)
    boxes, centroids = np.zeros((count, 2 * labels.ndim), np.int32), np.zeros((count, labels.ndim))
    if count:
        measure(labels.reshape(-1, *labels.shape[-2:]), firsts, sizes, boxes, centroids, control)
    return Regions(labels, count, _values_at(firsts, cells), sizes, boxes, centroids, connectivity, wrap)


def _values_at(numbers: NDArray[np.int32], cells: NDArray[Any] | Table | TextGrid) -> NDArray[Any]:
    import numpy as np

    if isinstance(cells, TextGrid):
        return np.frombuffer(cells.view() if len(numbers) else b"", "<U1")[numbers]
    if not isinstance(cells, Table):
        return cells.take(numbers) if cells.flags.c_contiguous else np.asarray(cells.flat[numbers])
    values = np.asarray(cells.values, np.int64)[numbers]
    if originals := cells.originals():
        return np.array([originals.get(value, value) for value in values.tolist()], object)
    return values
