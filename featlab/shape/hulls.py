"""The convex hull of a region's pixels, and the smallest rectangle round it (lesson 02)."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.outline_points import from_complex
from featlab.shape.runs import Runs, find_runs
from featlab.validation import Array, FloatArray, IntArray, as_mask


@numba.njit(cache=True)
def _wrap(runs: Runs, hull: Array, first: IntArray) -> None:
    """Down each region's left side and up its right, keeping only the corners that turn left."""
    n = 0
    for k in range(len(runs.first) - 1):
        for down in (1, -1):
            floor, row = n, -1
            for j in range(runs.first[k + 1] - runs.first[k]):
                i = runs.first[k] + j if down == 1 else runs.first[k + 1] - 1 - j
                if runs.row[i] == row:
                    continue
                row, x = runs.row[i], (runs.start[i] if down == 1 else runs.stop[i]) - 0.5
                for y in (down / 2 - row, -down / 2 - row):
                    while n > floor + 1:
                        side, onward = hull[n - 1] - hull[n - 2], complex(x, y) - hull[n - 1]
                        if side.real * onward.imag > side.imag * onward.real:
                            break
                        n -= 1
                    hull[n] = complex(x, y)
                    n += 1
        first[k + 1] = n


def convex_hulls(runs: Runs) -> tuple[Array, IntArray]:
    """Corners as x + iy, and `first`: region k's hull is corners[first[k]:first[k + 1]]."""
    corners, first = np.empty(4 * runs.row.size, complex), np.zeros_like(runs.first)
    _wrap(runs, corners, first)
    return corners[: first[-1]], first


@numba.njit(cache=True)
def fit_rectangle(hull: Array) -> tuple[complex, complex, float, float]:
    """Lay a rectangle against each side of the hull, and keep the one of least area."""
    best, least = (0j, 0j, 0.0, 0.0), np.inf
    for i in range(len(hull)):
        along = (hull[i] - hull[i - 1]) / abs(hull[i] - hull[i - 1])
        back = front = height = 0.0
        for corner in hull:
            turned = (corner - hull[i]) * along.conjugate()  # Now side i lies on the x axis.
            back, front = min(back, turned.real), max(front, turned.real)
            height = max(height, turned.imag)
        base = front - back
        area = base * height + 1e-7 * (base + height)  # Of equal areas, the squarest wins.
        if area < least * (1 - 1e-14):
            best, least = (hull[i] + back * along, along, base, height), area
    return best


@numba.njit(cache=True)
def _fit_each(corners: Array, first: IntArray, sides: FloatArray) -> None:
    for k in range(len(first) - 1):
        _, _, base, height = fit_rectangle(corners[first[k] : first[k + 1]])
        sides[0, k], sides[1, k] = max(base, height), min(base, height)


def rectangle_sides(corners: Array, first: IntArray) -> FloatArray:
    """Two rows: the long and the short side of the smallest rectangle round each hull."""
    sides = np.empty((2, len(first) - 1))
    _fit_each(corners, first, sides)
    return sides


def convex_hull(mask: ArrayLike) -> FloatArray:
    """The (row, col) corners of a band stretched round the pixels, counter-clockwise (lesson 02).

    Each pixel is a unit square, so the corners lie halfway between pixel centres.

    >>> convex_hull([[1, 0, 1]]).tolist()
    [[-0.5, -0.5], [0.5, -0.5], [0.5, 2.5], [-0.5, 2.5]]
    """
    return from_complex(convex_hulls(find_runs(as_mask(mask)))[0])


class Rectangle(NamedTuple):
    """`corners` are (row, col). `angle` is that of the long side, above -90 and up to 90 degrees."""

    corners: FloatArray
    length: float
    width: float
    angle: float


def bounding_rectangle(mask: ArrayLike) -> Rectangle:
    """The rectangle of least area, at any angle, that covers every pixel (lesson 02).

    >>> bounding_rectangle([[1, 0], [1, 0], [1, 1]])[1:]
    (3.0, 2.0, 90.0)
    """
    hull, _ = convex_hulls(find_runs(as_mask(mask)))
    corner, along, base, height = fit_rectangle(hull)
    corners = corner + along * np.array([0, base, base + 1j * height, 1j * height])
    angle = float(np.angle(along, deg=True)) + 90 * (height > base)
    return Rectangle(
        from_complex(corners), max(base, height), min(base, height), 90 - (90 - angle) % 180
    )
