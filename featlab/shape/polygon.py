"""A boundary as a polygon, by the slides' divide and conquer (lesson 03)."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull, QhullError

from featlab.shape.outline_points import as_points, to_complex
from featlab.validation import Array, ComplexArray, as_real


class Split(NamedTuple):
    """The side from `start` to `stop` gains `vertex`, which lay `deviation` away from it.

    The first three are indices into the boundary.
    """

    start: int
    vertex: int
    stop: int
    deviation: float


def _as_outline(points: ArrayLike) -> Array:
    """Points round a closed outline, less any repeats of the first at the end."""
    array = as_points(points)
    end = len(array)
    while end > 1 and (array[end - 1] == array[0]).all():
        end -= 1
    return array[:end]


def farthest_pair(boundary: ArrayLike) -> tuple[int, int]:
    """The indices of the two points that are farthest apart (lesson 03).

    Ties are settled by position, not by index, so it does not matter where the boundary starts.

    >>> farthest_pair([(0, 1), (0, 0), (3, 0), (2, 1)])
    (0, 2)
    """
    points = _as_outline(boundary).astype(float)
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


def farthest_from_side(arc: ComplexArray) -> tuple[float, int]:
    """The greatest distance of an arc from the side that joins its ends, and the point that has it."""
    side, points = arc[-1] - arc[0], arc[1:-1] - arc[0]
    length2 = side.real**2 + side.imag**2
    if length2 == 0:
        distance2 = abs(points) ** 2
    else:
        # Rotated so that the side runs along the x axis, from 0 to length2.
        rotated = points * side.conjugate()
        beyond_ends = rotated.real - np.minimum(np.maximum(rotated.real, 0), length2)
        distance2 = (rotated.imag**2 + beyond_ends**2) / length2
    farthest = int(distance2.argmax())
    return float(distance2[farthest] ** 0.5), 1 + farthest


def polygon_splits(boundary: ArrayLike, max_deviation: float) -> Iterator[Split]:
    """The splits that bring every side within `max_deviation` of its arc, worst first (lesson 03).

    They start from the farthest pair. The first is always made, since a polygon has three corners.

    >>> list(polygon_splits([(0, 0), (3, 0), (3, 2), (3, 4)], 1))
    [Split(start=0, vertex=1, stop=3, deviation=2.4)]
    """
    max_deviation = as_real(max_deviation, "max_deviation", at_least=0)
    points = _as_outline(boundary)
    n, twice_round = len(points), np.tile(to_complex(points), 2)
    first, second = farthest_pair(points)
    new_sides = (first, second), (second, first)
    waiting: list[tuple[float, Split]] = []
    for splits_made in range(n):
        for start, stop in new_sides:
            arc = twice_round[start : start + (stop - start) % n + 1]
            if len(arc) > 2:
                deviation, i = farthest_from_side(arc)
                vertex = (start + i) % n
                heapq.heappush(waiting, (-deviation, Split(start, vertex, stop, deviation)))
        if not waiting:
            return
        _, worst = heapq.heappop(waiting)
        if splits_made and worst.deviation <= max_deviation:
            return
        yield worst
        new_sides = (worst.start, worst.vertex), (worst.vertex, worst.stop)


def approximate_polygon(boundary: ArrayLike, max_deviation: float) -> Array:
    """Vertices whose polygon passes within `max_deviation` of every boundary point (lesson 03).

    They are points of the boundary, in its order, and the first is not repeated. There are at least
    three, unless the boundary itself has only one or two points.

    >>> square = [(0, 1), (0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2)]
    >>> approximate_polygon(square, 0.5).tolist()
    [[0, 0], [2, 0], [2, 2], [0, 2]]
    """
    points = _as_outline(boundary)
    vertices = {index for split in polygon_splits(points, max_deviation) for index in split[:3]}
    return points[sorted(vertices)] if vertices else points
