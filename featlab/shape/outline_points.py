"""Outlines as (row, col) points or as complex numbers, in pixels or in millimetres."""

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.directions import to_rowcol, to_xy
from featlab.validation import (
    Array,
    ComplexArray,
    FloatArray,
    IntArray,
    as_numbers,
    as_real,
    require_at_most,
    require_finite,
)

MAX_POINTS = 5_000_000
# Far beyond any image, and small enough that sums and squares of distances cannot overflow.
MAX_COORDINATE = 10**12


def as_points(points: ArrayLike) -> Array:
    """A new (n, 2) array of finite (row, col) points."""
    if isinstance(points, np.ndarray) and points.dtype.kind == "c":
        raise TypeError("Give points, not complex numbers: numpy.column_stack([-u.imag, u.real]).")
    array = as_numbers(points, "outline")
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype == bool:
        raise ValueError(
            f"An outline is an (n, 2) array of (row, col) points, but this is {array.dtype.name} of "
            f"shape {array.shape}. To get one from a mask, use featlab.shape.trace_boundary(mask)."
        )
    require_at_most(len(array), MAX_POINTS, "points", "Scale the shape down.")
    require_finite(array, "outline")
    if array.max() > MAX_COORDINATE or array.min() < -MAX_COORDINATE:
        raise ValueError(f"The outline reaches beyond {MAX_COORDINATE:,}. Scale the shape down.")
    # Wide and signed, so that the difference of two points never wraps round.
    return array.astype(np.float64 if array.dtype.kind == "f" else np.int64, order="C")


def as_spacing(spacing: ArrayLike | None) -> tuple[float, float]:
    """A pixel's height and width, from one number or (row, col); 1 and 1 if none is given."""
    if spacing is None:
        return 1, 1
    if np.shape(spacing) not in ((), (2,)):
        raise ValueError(f"spacing must be one number, or (row, col), not {spacing!r}.")
    sides = np.broadcast_to(spacing, 2)
    height, width = (as_real(side, "spacing", at_least=1e-12, at_most=1e12) for side in sides)
    return height, width


def to_complex(points: ArrayLike) -> ComplexArray:
    """(row, col) points as u = x + iy."""
    x, y = to_xy(points).T
    return x + 1j * y


def from_complex(u: ComplexArray) -> FloatArray:
    return to_rowcol(np.column_stack([u.real, u.imag]))


class Polygons:
    """Many closed polygons in one array: the point z[i] = x + iy belongs to polygon[i].

    Its neighbours along that polygon are z[before[i]] and z[after[i]].
    """

    def __init__(self, z: ComplexArray, polygon: IntArray) -> None:
        self.z, self.polygon = z, polygon
        self.first = np.flatnonzero(np.diff(polygon, prepend=-1))
        self.before, self.after = np.arange(-1, len(z) - 1), np.arange(1, len(z) + 1)
        last = np.append(self.first, len(z))[1:] - 1
        self.before[self.first], self.after[last] = last, self.first

    @property
    def sides(self) -> ComplexArray:
        return self.z[self.after] - self.z

    def scaled(self, height: float, width: float) -> Polygons:
        return Polygons(width * self.z.real + 1j * height * self.z.imag, self.polygon)

    def split(self) -> list[ComplexArray]:
        return np.split(self.z, self.first)[1:]

    def turns(self) -> FloatArray:
        """The cross product of the sides that meet at each point: positive for a left turn."""
        sides = self.sides
        return (sides[self.before].conj() * sides).imag

    def lengths(self) -> FloatArray:
        return np.add.reduceat(abs(self.sides), self.first)

    def areas(self) -> FloatArray:
        """The shoelace formula, which is negative for a clockwise polygon."""
        return np.add.reduceat((self.z.conj() * self.sides).imag, self.first) / 2
