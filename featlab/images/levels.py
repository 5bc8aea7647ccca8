"""Counting grey levels, finding their range, and reducing their number (lesson 00)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.compiling import kernel
from featlab.validation import Array, FloatArray, IntArray, as_count, as_pixels, as_real, as_region

type Limits = tuple[float, float]


class Histogram(NamedTuple):
    """The levels that occur, ascending, and the fraction p of the pixels at each."""

    levels: Array
    p: FloatArray


@kernel
def _tally(pixels: Array, size: int) -> Array:
    counts = np.zeros(size, np.int32)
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
    return occupied.astype(pixels.dtype), counts.take(occupied).astype(np.int64)


def heights_above(values: Array, lowest: np.generic) -> FloatArray:
    """values - lowest as floats, with no wrap-around, and no loss on 64-bit integers."""
    if values.dtype.kind in "iu" and values.itemsize == 8:
        return (values - lowest).view(np.uint64).astype(np.float64)
    return np.subtract(values, lowest, dtype=np.float64)


def robust_limits(values: ArrayLike, mask: ArrayLike | None = None) -> Limits:
    """The range of the values, without the darkest and the brightest 0.5% of them.

    That fraction is rounded up, so even a region of 20 pixels may hold a faulty one. Fewer values
    than that, and values that would be left with no range, give their minimum and maximum.

    >>> robust_limits([0] + 10 * [40, 50, 60] + [65535])
    (40, 60)
    """
    pixels = as_pixels(values, mask)
    spare = math.ceil(pixels.size / 200) if pixels.size >= 20 else 0
    if pixels.itemsize <= 2:
        levels, counts = count_levels(pixels)
        low, high = levels[counts.cumsum().searchsorted([spare + 1, pixels.size - spare])]
    else:
        ranked = np.partition(pixels, spare)
        low = ranked[spare]
        ranked.partition(-1 - spare)
        high = ranked[-1 - spare]
    if low == high:
        low, high = pixels.min(), pixels.max()
    return low.item(), high.item()


def as_limits(limits: Limits) -> Limits:
    """A finite (low, high), in that order."""
    if np.array(limits, object).shape != (2,):
        raise ValueError(f"limits must be (low, high), such as (0, 4095), not {limits!r}.")
    low = as_real(limits[0], "The low end of limits", above=-math.inf, below=math.inf)
    return low, as_real(limits[1], "The high end of limits", at_least=low, below=math.inf)


@kernel
def _cut(values: Array, low: float, span: float, levels: int, slack: float, bins: Array) -> None:
    for i in range(values.size):
        q = (values[i] - low) / span * levels + slack
        # Outside a mask, a value may be anything, even NaN.
        bins[i] = np.int32(min(q, levels - 1.0) if q > 0 else 0.0)


def quantize(
    image: ArrayLike, levels: int, mask: ArrayLike | None = None, *, limits: Limits | None = None
) -> Array:
    """Cut the range from low to high into equal bins, numbered 0 to levels - 1.

    q = floor(levels (v - low) / (high - low)). The range is `limits`, or else that of the (masked)
    values. Whatever lies at or beyond an end joins the bin there. A constant image, and all that
    is outside the mask, becomes 0.

    >>> quantize([[0.0, 0.25, 0.5, 0.75]], 2)
    array([[0, 0, 1, 1]], dtype=uint8)
    >>> quantize([[0, 30, 60, 9000]], 4, limits=(0, 100))
    array([[0, 1, 2, 3]], dtype=uint8)
    """
    levels = as_count(levels, "levels", 1, 65536)
    grey, inside = as_region(image, mask)
    rounded = grey.dtype.kind == "f"
    if limits is None:
        values = grey if inside is None else grey[inside]
        low, high = values.min(), values.max()
        if not rounded and grey.itemsize == 8:
            grey, low, high = heights_above(grey, low), 0, int(high) - int(low)
    else:
        low, high = as_limits(limits)
    low, high = float(low), float(high)
    span = high - low or 1.0
    # A value on the edge of two bins stays in the upper one, even if it was rounded to a float32.
    slack = min(1e-3, 2.4e-7 * levels * (max(-low, high) / span)) if rounded else 1e-9
    bins = np.empty(grey.shape, np.min_scalar_type(levels - 1))
    _cut(grey.ravel(), low, span, levels, slack, bins.ravel())
    return bins if inside is None else np.multiply(bins, inside, out=bins)
