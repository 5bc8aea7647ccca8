"""Counting grey levels, and reducing their number (lesson 00)."""

import numba
import numpy as np
from numpy.typing import ArrayLike

from featlab.validation import Array, FloatArray, IntArray, as_count, as_region


@numba.njit(cache=True)
def _tally(pixels: Array, size: int) -> IntArray:
    counts = np.zeros(size, np.int64)
    for i in range(pixels.size):
        counts[pixels[i]] += 1
    return counts


def count_levels(pixels: Array) -> tuple[Array, IntArray]:
    """The distinct values in a row of pixels, ascending, and how often each occurs."""
    if pixels.itemsize > 2 or pixels.size < 256**pixels.itemsize // 16:
        return np.unique(pixels, return_counts=True)
    stored = pixels.view(f"u{pixels.itemsize}")
    counts = _tally(stored, 256**pixels.itemsize)
    occupied = np.flatnonzero(counts > 0)
    if pixels.dtype.kind == "i":
        # Negative values are stored above the positive ones.
        occupied = np.roll(occupied, np.count_nonzero(occupied >= counts.size // 2))
    return occupied.astype(pixels.dtype), counts.take(occupied)


def heights_above(values: Array, lowest: np.generic) -> FloatArray:
    """values - lowest as floats, with no wrap-around, and no loss on 64-bit integers."""
    if values.dtype.kind in "iu" and values.itemsize == 8:
        return (values - lowest).view(np.uint64).astype(np.float64)
    return np.subtract(values, lowest, dtype=np.float64)


@numba.njit(cache=True, error_model="numpy")
def _cut(values: Array, low: float, span: float, levels: int, slack: float, bins: Array) -> None:
    for i in range(values.size):
        q = (values[i] - low) / span * levels + slack
        # Outside a mask, a value may be anything, even NaN.
        bins[i] = np.int32(min(q, levels - 1.0) if q > 0 else 0.0)


def quantize(image: ArrayLike, levels: int, mask: ArrayLike | None = None) -> Array:
    """Cut the range of the (masked) values into equal bins, numbered 0 to levels - 1.

    q = floor(levels (v - min) / (max - min)), and the maximum joins the last bin. A constant
    image, and all that is outside the mask, becomes 0.

    >>> quantize([[0.0, 0.25, 0.5, 0.75]], 2)
    array([[0, 0, 1, 1]], dtype=uint8)
    """
    levels = as_count(levels, "levels", 1, 65536)
    grey, inside = as_region(image, mask)
    values = grey if inside is None else grey[inside]
    low, high = values.min(), values.max()
    if float(high) - float(low) == np.inf:
        grey, low, high = grey / 2, low / 2, high / 2
    if grey.dtype.kind != "f" and grey.itemsize == 8:
        grey, low, high = heights_above(grey, low), 0, int(high) - int(low)
    span = float(high) - float(low) or 1.0
    # A value on the edge of two bins stays in the upper one, even if it was rounded to a float32.
    rounding = 2.4e-7 * levels * (max(abs(float(low)), abs(float(high))) / span)
    slack = min(1e-3, rounding) if values.dtype.kind == "f" else 1e-9
    bins = np.empty(grey.shape, np.min_scalar_type(levels - 1))
    _cut(grey.ravel(), float(low), span, levels, slack, bins.ravel())
    return bins if inside is None else np.multiply(bins, inside, out=bins)
