"""`Regions`: the table that `regions` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, final

from fastpoly._public import public
from fastpoly.grid.reading import Table, Text

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from fastpoly.search import SearchControl


@final
@public()
@dataclass(frozen=True, eq=False, repr=False)
class Regions:
    """The regions of a grid. Entry `k` of each array but `labels` is about the region labelled `k + 1`."""

    labels: NDArray[np.int32]
    """The array that `label` gives."""
    count: int
    values: NDArray[np.generic]
    """What the region's cells hold."""
    sizes: NDArray[np.int64]
    boxes: NDArray[np.int32]
    """The least coordinates, then the greatest plus 1: (top, left, bottom, right) in a flat grid."""
    centroids: NDArray[np.float64]
    """The mean of the cells' coordinates."""

    def __repr__(self) -> str:
        return f"<Regions: {self.count} in a {'x'.join(map(str, self.labels.shape))} grid>"


def tabulate(
    cells: NDArray[Any] | Table | Text, labels: NDArray[np.int32], count: int, control: SearchControl
) -> Regions:
    import numpy as np

    from fastpoly.grid.measuring import measure

    firsts, sizes = np.zeros(count, np.int32), np.zeros(count, np.int64)
    boxes, centroids = np.zeros((count, 2 * labels.ndim), np.int32), np.zeros((count, labels.ndim))
    if count:
        measure(labels.reshape(-1, *labels.shape[-2:]), firsts, sizes, boxes, centroids, control)
    return Regions(labels, count, _values_at(firsts, cells), sizes, boxes, centroids)


def _values_at(numbers: NDArray[np.int32], cells: NDArray[Any] | Table | Text) -> NDArray[Any]:
    import numpy as np

    if isinstance(cells, Text):
        return np.frombuffer(cells.view() if len(numbers) else b"", "<U1")[numbers]
    if not isinstance(cells, Table):
        return cells.take(numbers) if cells.flags.c_contiguous else np.asarray(cells.flat[numbers])
    values = np.asarray(cells.values, np.int64)[numbers]
    if originals := cells.originals():
        return np.array([originals.get(value, value) for value in values.tolist()], object)
    return values
