"""A boundary as a polygon, by the slides' divide and conquer (lesson 03)."""

import heapq
import math
from collections.abc import Iterator
from numbers import Real
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull, QhullError

from featlab.shape.outline_points import as_outline
from featlab.validation import Array, FloatArray


class Split(NamedTuple):
    """The side from `start` to `stop` gains `vertex`, which lay `deviation` away from it.

    The first three are indices into the boundary.
    """

    start: int
    vertex: int
    stop: int
    deviation: float


def farthest_pair(boundary: ArrayLike) -> tuple[int, int]:
    """The indices of the two points that are farthest apart (lesson 03).

    Ties are settled by position, not by index, so it does not matter where the boundary starts.

    >>> farthest_pair([(0, 1), (0, 0), (3, 0), (2, 1)])
    (0, 2)
    """
    points = as_outline(boundary).astype(float)
    try:
        hull = ConvexHull(points - points.min(axis=0)).vertices
    except QhullError:
        # The points lie on one line, and its ends are the pair.
        along = points[:, np.ptp(points, axis=0).argmax()]
        return int(along.argmin()), int(along.argmax())
    # Only corners on opposite sides of the hull can be the pair, so few need be measured.
    sides = points[np.roll(hull, -1)] - points[hull]
    heading = np.unwrap(np.arctan2(sides[:, 1], sides[:, 0]))
    opposite = np.searchsorted(np.r_[heading, heading + 2 * np.pi], heading + np.pi)
    first = np.repeat(hull, 3)
    second = hull.take((opposite[:, None] + (-1, 0, 1)).ravel(), mode="wrap")
    first, second = np.r_[first, second], np.r_[second, first]
    squared = ((points[first] - points[second]) ** 2).sum(axis=1)
    best = np.lexsort((*points[second].T[::-1], *points[first].T[::-1], -squared))[0]
    return int(first[best]), int(second[best])


@njit(cache=True)
def farthest_from_side(points: FloatArray, start: int, stop: int) -> tuple[float, int]:
    """The greatest distance from a side to the arc that it replaces, and the point that has it."""
    a, b = points[start], points[stop]
    side_row, side_col = b[0] - a[0], b[1] - a[1]
    length2 = side_row**2 + side_col**2
    greatest, farthest = -1.0, start
    for step in range(1, (stop - start) % len(points)):
        i = start + step - len(points) * (start + step >= len(points))
        row, col = points[i, 0] - a[0], points[i, 1] - a[1]
        along = row * side_row + col * side_col
        if along <= 0:  # behind the side's start
            distance2 = row**2 + col**2
        elif along >= length2:  # beyond its end
            distance2 = (row - side_row) ** 2 + (col - side_col) ** 2
        else:  # beside it: the perpendicular distance
            distance2 = (row * side_col - col * side_row) ** 2 / length2
        if distance2 > greatest:
            greatest, farthest = distance2, i
    return math.sqrt(max(greatest, 0.0)), farthest


def split_worst_first(points: FloatArray, first: int, second: int) -> Iterator[Split]:
    """Split the side that strays most at its farthest point, again and again."""
    waiting: list[tuple[float, Split]] = []
    new_sides = (first, second), (second, first)
    while True:
        for start, stop in new_sides:
            deviation, vertex = farthest_from_side(points, start, stop)
            if vertex != start:  # a side between neighbours has no point to split at
                heapq.heappush(waiting, (-deviation, Split(start, vertex, stop, deviation)))
        if not waiting:
            return
        _, split = heapq.heappop(waiting)
        yield split
        new_sides = (split.start, split.vertex), (split.vertex, split.stop)


def polygon_splits(boundary: ArrayLike, max_deviation: float) -> Iterator[Split]:
    """The splits that bring every side within `max_deviation` of its arc, worst first (lesson 03).

    They start from the farthest pair. The first is always made, since a polygon has three corners.

    >>> list(polygon_splits([(0, 0), (3, 0), (3, 2), (3, 4)], 1))
    [Split(start=0, vertex=1, stop=3, deviation=2.4)]
    """
    if not (isinstance(max_deviation, Real) and float(max_deviation) >= 0):
        raise ValueError(f"max_deviation must be 0 or more, not {max_deviation!r}.")
    points = as_outline(boundary).astype(float)
    for count, split in enumerate(split_worst_first(points, *farthest_pair(points))):
        if count and split.deviation <= max_deviation:
            return
        yield split


def approximate_polygon(boundary: ArrayLike, max_deviation: float) -> Array:
    """Vertices whose polygon passes within `max_deviation` of every boundary point (lesson 03).

    They are points of the boundary, in its order, and the first is not repeated. There are at least
    three, unless the boundary itself has only one or two points.

    >>> square = [(0, 1), (0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2)]
    >>> approximate_polygon(square, 0.5).tolist()
    [[0, 0], [2, 0], [2, 2], [0, 2]]
    """
    points = as_outline(boundary)
    vertices = {index for split in polygon_splits(points, max_deviation) for index in split[:3]}
    return points[sorted(vertices)] if vertices else points
