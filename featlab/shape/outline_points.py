"""Outlines as (row, col) points: checking them, and writing them as complex numbers."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from featlab.images.directions import to_rowcol, to_xy
from featlab.validation import Array, FloatArray, as_numbers, require_finite

ComplexArray = NDArray[np.complex128]

MAX_POINTS = 5_000_000
# Far beyond any image, and small enough that sums and squares of distances cannot overflow.
MAX_COORDINATE = 10**12


def as_points(points: ArrayLike) -> Array:
    """A new (n, 2) array of finite (row, col) points."""
    if isinstance(points, np.ndarray) and points.dtype.kind == "c":
        raise TypeError(
            "An outline is (row, col) points, not complex numbers. "
            "Convert u = x + iy with numpy.column_stack([-u.imag, u.real])."
        )
    array = as_numbers(points, "outline")
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype == bool:
        raise ValueError(
            f"An outline is an (n, 2) array of (row, col) points, but this is {array.dtype.name} of "
            f"shape {array.shape}. To get one from a mask, use featlab.shape.trace_boundary(mask)."
        )
    if len(array) > MAX_POINTS:
        raise ValueError(f"The outline has over {MAX_POINTS:,} points. Scale the shape down.")
    require_finite(array, "outline")
    if array.max() > MAX_COORDINATE or array.min() < -MAX_COORDINATE:
        raise ValueError(f"The outline reaches beyond {MAX_COORDINATE:,}. Scale the shape down.")
    # Wide and signed, so that the difference of two points never wraps round.
    return array.astype(np.float64 if array.dtype.kind == "f" else np.int64, order="C")


def as_outline(points: ArrayLike) -> Array:
    """Points round a closed outline, less any repeats of the first at the end."""
    array = as_points(points)
    end = len(array)
    while end > 1 and (array[end - 1] == array[0]).all():
        end -= 1
    return array[:end]


def to_complex(points: ArrayLike) -> ComplexArray:
    """(row, col) points as u = x + iy."""
    x, y = to_xy(points).T
    return x + 1j * y


def from_complex(u: ComplexArray) -> FloatArray:
    return to_rowcol(np.column_stack([u.real, u.imag]))
