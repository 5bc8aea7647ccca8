"""Euclidean distances from many points to a few centroids (lessons 10 and 11).

Points travel in blocks, with a row for each feature and a column for each point. A block fits
the processor's cache, and its long rows let the compiled loops work on several points at once.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numba
import numpy as np

from featlab.validation import Array, FloatArray, IntArray

_BLOCK_VALUES = 40_000
_STRETCH = 512


class Units(NamedTuple):
    """An origin and a unit of length in which squared distances neither overflow nor vanish."""

    origin: FloatArray
    length: float

    def inward(self, rows: Array) -> FloatArray:
        return np.ascontiguousarray((rows - self.origin) / self.length)

    def outward(self, rows: FloatArray) -> FloatArray:
        return rows * self.length + self.origin

    def blocks(self, rows: Array, n_centroids: int) -> Iterator[FloatArray]:
        for block in transposed_blocks(rows, n_centroids):
            block -= self.origin[:, None]
            block *= 1 / self.length
            yield block


def transposed_blocks(rows: Array, height: int) -> Iterator[FloatArray]:
    """Copies of a table, a block at a time, sized for results that have `height` rows."""
    size = max(1000, _BLOCK_VALUES // max(height, rows.shape[1]))
    for start in range(0, len(rows), size):
        yield np.array(rows[start : start + size].T, np.float64, order="C")


def column_ranges(rows: Array) -> tuple[FloatArray, FloatArray]:
    """The least and the greatest value of each feature."""
    # NumPy reduces a long row many times faster than a long column.
    ends = np.array([(b.min(axis=1), b.max(axis=1)) for b in transposed_blocks(rows, 1)])
    return ends[:, 0].min(axis=0), ends[:, 1].max(axis=0)


def units_of(rows: Array) -> Units:
    """Units that suit these points. The length is a power of two, so dividing by it is exact."""
    low, high = column_ranges(rows)
    origin = np.minimum(np.maximum(low, 0), high)
    reach = np.maximum(high - origin, origin - low).max() or np.abs(origin).max()
    return Units(origin, 2.0 ** max(int(np.frexp(reach)[1]) - 1, -1000))


@numba.njit(cache=True, fastmath={"contract"})
def _add_squares(block: FloatArray, centroids: FloatArray, d2: FloatArray) -> None:
    for start in range(0, block.shape[1], _STRETCH):
        for i in range(len(centroids)):
            total = d2[i, start : start + _STRETCH]
            for feature in range(len(block)):
                x, v = block[feature, start : start + _STRETCH], centroids[i, feature]
                for j in range(len(x)):
                    total[j] += (x[j] - v) * (x[j] - v)


def squared_distances(block: FloatArray, centroids: FloatArray) -> FloatArray:
    """d2[i, j] = |x_j - v_i|^2, where x_j is a column of the block and v_i a row of centroids.

    Differences are taken first, so a point on a centroid is at exactly 0.

    >>> squared_distances(np.array([[0.0, 3.0], [0.0, 4.0]]), np.array([[0.0, 0.0]]))
    array([[ 0., 25.]])
    """
    if centroids.shape[1] != len(block):
        raise ValueError("The points and the centroids must have the same number of features.")
    d2 = np.zeros((len(centroids), block.shape[1]))
    _add_squares(block, centroids, d2)
    return d2


@numba.njit(cache=True)
def _keep_least(d2: FloatArray, labels: IntArray, least: FloatArray) -> None:
    for i in range(1, len(d2)):
        for j in range(len(least)):
            labels[j] = i if d2[i, j] < least[j] else labels[j]
            least[j] = min(d2[i, j], least[j])


def nearest(block: FloatArray, centroids: FloatArray) -> tuple[IntArray, FloatArray]:
    """Each point's nearest centroid (the first, in a tie), and its squared distance from it."""
    d2 = squared_distances(block, centroids)
    labels, least = np.zeros(block.shape[1], np.int64), d2[0].copy()
    _keep_least(d2, labels, least)
    return labels, least


def nearest_labels(rows: Array, centroids: FloatArray, units: Units) -> IntArray:
    """The nearest centroid to each row of a table."""
    inner = units.inward(centroids)
    return np.concatenate([nearest(block, inner)[0] for block in units.blocks(rows, len(inner))])


def distance_table(rows: Array, centroids: FloatArray, units: Units) -> FloatArray:
    """The distance from each row of a table to each centroid, as (points, centroids)."""
    inner = units.inward(centroids)
    d2 = np.hstack([squared_distances(block, inner) for block in units.blocks(rows, len(inner))])
    return np.sqrt(d2, out=d2).T * units.length
