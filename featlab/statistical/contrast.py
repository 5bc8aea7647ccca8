"""How much each spot differs from its surroundings (lesson 01)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from featlab.compiling import kernel
from featlab.validation import Array, BoolArray, FloatArray, as_count, as_region


@kernel
def _contrast(grey: Array, inside: BoolArray, scale: float, near: int, far: int) -> FloatArray:
    # Summed-area tables: entry [i, j] adds up all that is above row i and left of column j.
    rows, cols = grey.shape
    sums = np.zeros((rows + 1, cols + 1), np.int64)
    counts = np.zeros((rows + 1, cols + 1), np.int32)
    for i in range(rows):
        along = count = 0
        for j in range(cols):
            along, count = along + int(grey[i, j] * scale), count + inside[i, j]
            sums[i + 1, j + 1], counts[i + 1, j + 1] = (
                sums[i, j + 1] + along,
                counts[i, j + 1] + count,
            )

    def square(table: Array, i: int, j: int, reach: int) -> int:
        top, bottom = max(i - reach, 0), min(i + reach + 1, rows)
        left, right = max(j - reach, 0), min(j + reach + 1, cols)
        return table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]

    contrast = np.empty((rows, cols))
    for i in range(rows):
        for j in range(cols):
            centre, n_centre = square(sums, i, j, near), square(counts, i, j, near)
            ring, n_ring = square(sums, i, j, far) - centre, square(counts, i, j, far) - n_centre
            # Both means are multiplied by both counts, which cancels in the ratio.
            p_c, p_s = float(centre) * n_ring, float(ring) * n_centre
            contrast[i, j] = inside[i, j] * abs(p_c - p_s) / max(p_c, p_s, 1.0)
    return contrast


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
    near, far = (min(side // 2, max(grey.shape)) for side in (centre, surround))
    return _contrast(grey, np.ascontiguousarray(inside), 2.0 ** min(spare_bits, 1023), near, far)
