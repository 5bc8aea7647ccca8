"""Texture maps: the ten co-occurrence features of the window around every pixel (lesson 07)."""

import math

import numba
import numpy as np
from numpy.typing import ArrayLike

from featlab.texture.cooccurrence import number_levels, offset
from featlab.texture.haralick import GLCMFeatures, ten_features
from featlab.validation import Array, FloatArray, IntArray, as_base, as_count, as_numbers

MAX_WINDOW = 501
MAX_MAP_PIXELS = 50_000_000

# c log c is summed in whole units of this size, so that no rounding builds up along a row.
_UNIT = 2.0**-40
_STRIP_PIXELS = 2**15


@numba.njit(cache=True)
def _slide_mean(
    values: FloatArray, height: int, width: int, columns: FloatArray, means: FloatArray
) -> None:
    """The mean of every block. `columns` holds the sums of the last `height` rows."""
    rows, cols = values.shape
    share = height * width
    for row in range(rows):
        for col in range(cols):
            columns[col] += values[row, col]
        top = row + 1 - height
        if top >= 0:
            total = 0.0
            for col in range(width):
                total += columns[col]
            means[top, 0] = total
            for left in range(cols - width):
                total += columns[left + width] - columns[left]
                means[top, left + 1] = total
            for left in range(cols - width + 1):
                means[top, left] /= share
            for col in range(cols):
                columns[col] -= values[top, col]


@numba.njit(cache=True)
def _slide_tally(
    codes: Array, height: int, width: int, counts: Array, gain: IntArray, sums: IntArray
) -> None:
    """Σ c log c and Σ c² over the counts c of every block, as columns leave it and enter."""
    rows, cols = codes.shape
    for top in range(rows - height + 1):
        band = codes[top : top + height]
        logs = squares = 0
        # The block slides right off the far side, which empties the counts for the next row.
        for col in range(cols + width):
            if col >= width:
                for row in range(height):
                    code = band[row, col - width]
                    counts[code] -= 1
                    c = counts[code]
                    logs -= gain[c]
                    squares -= 2 * c + 1
            if col < cols:
                for row in range(height):
                    code = band[row, col]
                    c = counts[code]
                    counts[code] += 1
                    logs += gain[c]
                    squares += 2 * c + 1
                if col >= width - 1:
                    sums[0, top, col + 1 - width] = logs
                    sums[1, top, col + 1 - width] = squares


def _block_features(q: Array, r: Array, height: int, width: int, log_base: float) -> GLCMFeatures:
    """The features of each height × width block of the pairs (q[row, col], r[row, col])."""
    shape = q.shape[0] - height + 1, q.shape[1] - width + 1
    pairs = height * width
    c = np.arange(pairs + 1)
    c_log_c = np.rint(c * np.log(np.maximum(c, 1)) / _UNIT).astype(np.int64)

    def average(values: FloatArray) -> FloatArray:
        means = np.empty(shape)
        _slide_mean(values, height, width, np.zeros(q.shape[1]), means)
        return means

    def tally(values: FloatArray) -> tuple[FloatArray, FloatArray]:
        codes, sums = values.astype(np.uint32), np.empty((2, *shape), np.int64)
        counts = np.zeros(codes.max() + 1, np.uint32)
        _slide_tally(codes, height, width, counts, np.diff(c_log_c), sums)
        # With n pairs, -Σ (c/n) log(c/n) = (n log n - Σ c log c) / n.
        return (c_log_c[-1] - sums[0]) * (_UNIT / pairs / log_base), sums[1] / pairs**2

    return ten_features(q.astype(np.float64), r.astype(np.float64), average, tally)


def _paired(grey: Array, down: int, right: int) -> Array:
    """The pixels that have a partner at this offset."""
    rows, cols = grey.shape
    return grey[max(0, -down) : rows - max(0, down), max(0, -right) : cols - max(0, right)]


def glcm_maps(
    image: ArrayLike,
    *,
    window: int = 15,
    angle: int = 0,
    distance: int = 1,
    levels: int | None = 32,
    base: float = 10,
) -> GLCMFeatures:
    """Ten images: at each pixel, the `glcm_features` of the square window around it (lesson 07).

    The whole image is cut into `levels` bins first, so that a level means the same everywhere.
    Near the border the window is moved inwards until it fits: every window then has equally many
    pairs, and none is invented. A window longer than the image is cut to the image's length.

    >>> glcm_maps([[0, 0, 0, 0, 1, 0, 1]], window=3, levels=2).contrast
    array([[0. , 0. , 0. , 0.5, 1. , 1. , 1. ]])
    """
    window, log_base = as_count(window, "window", 3, MAX_WINDOW), math.log(as_base(base))
    if window % 2 == 0:
        raise ValueError(f"window must be odd, so that it has a centre. Try {window + 1}.")
    if as_numbers(image).size > MAX_MAP_PIXELS:
        raise ValueError(f"Maps take up to {MAX_MAP_PIXELS:,} pixels. Crop or shrink the image.")
    down, right = offset(angle, distance)
    grey, _ = number_levels(image, levels)
    rows, cols = grey.shape
    height, width = min(window, rows) - abs(down), min(window, cols) - abs(right)
    if min(height, width) < 1:
        raise ValueError(
            f"A window of {min(window, rows)} × {min(window, cols)} pixels has no pairs at {angle}° "
            f"and distance {distance}. Shorten the distance, or use a larger window or image."
        )
    q, r = _paired(grey, down, right), _paired(grey, -down, -right)

    maps = np.empty((10, rows, cols))
    top, left = min(window // 2, rows - 1), min(window // 2, cols - 1)
    bottom, end = top + len(q) - height + 1, left + q.shape[1] - width + 1
    inner = maps[:, top:bottom, left:end]
    # A strip at a time keeps the working arrays small, and in the processor's cache.
    strip = max(3 * window, _STRIP_PIXELS // cols)
    for start in range(0, bottom - top, strip):
        band = slice(start, start + strip + height - 1)
        found = _block_features(q[band], r[band], height, width, log_base)
        for target, feature in zip(inner, found, strict=True):
            target[start : start + strip] = feature
    maps[:, top:bottom, :left] = inner[:, :, :1].copy()
    maps[:, top:bottom, end:] = inner[:, :, -1:].copy()
    maps[:, :top] = maps[:, [top]]
    maps[:, bottom:] = maps[:, [bottom - 1]]
    return GLCMFeatures(*maps)
