"""How much each spot differs from its surroundings (lesson 01)."""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import ArrayLike

from featlab.validation import Array, FloatArray, as_count, as_region


@numba.njit(cache=True)
def _accumulate(grey: Array, scale: float, table: Array) -> None:
    """table[i, j] becomes the sum of all the pixels above row i and left of column j."""
    for i in range(grey.shape[0]):
        along = np.uint64(0)
        for j in range(grey.shape[1]):
            along += np.uint64(np.int64(grey[i, j] * scale))
            table[i + 1, j + 1] = table[i, j + 1] + along


def _summed_area_table(grey: Array, scale: float = 1.0) -> Array:
    table = np.zeros((grey.shape[0] + 1, grey.shape[1] + 1), np.uint64)
    _accumulate(np.ascontiguousarray(grey), scale, table)
    return table


@numba.njit(cache=True, inline="always")
def _window(sums: Array, counts: Array | None, i: int, j: int, reach: int) -> tuple[Any, Any]:
    """The sum of the pixels within `reach` of (i, j), and their number, from four corners."""
    top, bottom = max(i - reach, 0), min(i + reach + 1, sums.shape[0] - 1)
    left, right = max(j - reach, 0), min(j + reach + 1, sums.shape[1] - 1)
    total = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    if counts is None:
        return np.int64(total), (bottom - top) * (right - left)
    count = counts[bottom, right] - counts[top, right] - counts[bottom, left] + counts[top, left]
    return np.int64(total), np.int64(count)


@numba.njit(cache=True, error_model="numpy")
def _compare(sums: Array, counts: Array | None, near: int, far: int, out: FloatArray) -> None:
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            centre, n_centre = _window(sums, counts, i, j, near)
            whole, n_whole = _window(sums, counts, i, j, far)
            # Both means are multiplied by both counts, which cancels in the ratio.
            p_c = float(centre) * (n_whole - n_centre)
            p_s = float(whole - centre) * n_centre
            out[i, j] = abs(p_c - p_s) / max(p_c, p_s, 1.0)


def local_contrast(
    image: ArrayLike, mask: ArrayLike | None = None, *, centre: int = 3, surround: int = 9
) -> FloatArray:
    """C = |Pc - Ps| / max(Pc, Ps) at every pixel, from 0 to 1 (lesson 01).

    Pc is the mean of a square of side `centre`, and Ps that of the ring between it and a square of
    side `surround`. Only pixels inside the image and the mask are averaged. C is 0 where both
    means are 0, where the ring is empty, and outside the mask.

    >>> local_contrast([[20, 20, 80, 20, 20]], centre=1, surround=3)
    array([[0.  , 0.6 , 0.75, 0.6 , 0.  ]])
    """
    centre, surround = as_count(centre, "centre"), as_count(surround, "surround")
    if centre % 2 == 0 or surround % 2 == 0 or surround <= centre:
        raise ValueError(
            f"centre and surround must be odd, and surround the larger, not {centre} and {surround}."
        )
    grey, inside = as_region(image, mask)
    if inside is not None:
        grey = np.where(inside, grey, 0)
    if grey.min() < 0:
        raise ValueError(
            "Local contrast is a ratio of brightnesses, but the image has negative values. "
            "Shift it so that black is 0, as with image.astype(float) - image.min()."
        )
    # Whole numbers add exactly, so a black area far from a bright one sums to 0, not to rounding
    # error. The scale lets a window's sum fill 53 bits; the table may wrap round without harm.
    spare_bits = 53 - math.frexp(grey.max())[1] - min(surround**2, grey.size).bit_length()
    sums = _summed_area_table(grey, 2.0 ** min(spare_bits, 1023))
    counts = None if inside is None else _summed_area_table(inside.astype(np.uint8))
    near, far = (min(side // 2, max(grey.shape)) for side in (centre, surround))
    contrast = np.empty(grey.shape)
    _compare(sums, counts, near, far, contrast)
    if inside is not None:
        contrast *= inside
    return contrast
