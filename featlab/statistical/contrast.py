"""How much each spot differs from its surroundings (lesson 01)."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.colour import strip_rows
from featlab.validation import Array, FloatArray, as_count, as_region


def _summed_areas(values: Array, kind: type) -> Array:
    """Entry [i, j] adds up all that is above row i and left of column j."""
    table: Array = np.zeros(np.add(values.shape, 1), kind)
    table[1:, 1:] = values
    for above, row in pairwise(table):  # On a large image, faster than cumsum down the columns.
        row += above
    return table.cumsum(axis=1, dtype=kind, out=table)


def _square_sums(table: Array, rows: slice, side: int) -> Array:
    """The sum over the square around each pixel of these rows, as far as it is in the image."""
    i, j = np.arange(rows.start, rows.stop), np.arange(table.shape[1] - 1)
    reach = min(side // 2, max(table.shape))
    bands = table.take(i + reach + 1, 0, mode="clip") - table.take(i - reach, 0, mode="clip")
    return bands.take(j + reach + 1, 1, mode="clip") - bands.take(j - reach, 1, mode="clip")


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
    inside = np.ones(grey.shape, bool) if inside is None else inside
    grey = np.where(inside, grey, 0)
    if grey.min() < 0:
        raise ValueError(
            "Local contrast is a ratio of brightnesses, but the image has negative values. "
            "Shift it so that black is 0, as with image.astype(float) - image.min()."
        )
    # Whole numbers add exactly, so a black area far from a bright one sums to 0, not to rounding
    # error. The scale lets a window's sum fill 53 bits; the table may wrap round without harm.
    spare_bits = 53 - math.frexp(grey.max())[1] - min(surround**2, grey.size).bit_length()
    sums = _summed_areas(np.multiply(grey, 2.0 ** min(spare_bits, 1023), dtype=float), np.int64)
    counts, contrast = _summed_areas(inside, np.int32), np.empty(grey.shape)
    for rows in strip_rows(*grey.shape):
        sum_c, n_c = _square_sums(sums, rows, centre), _square_sums(counts, rows, centre)
        sum_s = _square_sums(sums, rows, surround) - sum_c
        n_s = _square_sums(counts, rows, surround) - n_c
        # Both means are multiplied by both counts, which cancels in the ratio.
        p_c, p_s = np.multiply(sum_c, n_s, dtype=float), np.multiply(sum_s, n_c, dtype=float)
        contrast[rows] = inside[rows] * abs(p_c - p_s) / np.maximum(p_c, p_s).clip(1)
    return contrast
