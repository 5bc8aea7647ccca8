"""How much each spot differs from its surroundings (lesson 01)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from featlab.validation import Array, FloatArray, IntArray, as_count, as_region


def _window_sums(values: Array, *sides: int) -> list[IntArray]:
    """The sum over the square of each side around every pixel: four corners of a summed-area table."""
    table = values.astype(np.int64).cumsum(axis=1)
    table.cumsum(axis=0, out=table)
    rows, cols = table.shape
    reaches = [(min(side // 2, rows), min(side // 2, cols)) for side in sides]
    top, left = np.max(reaches, axis=0)
    table = np.pad(np.pad(table, ((1, 0), (1, 0))), ((top, top), (left, left)), "edge")
    sums = []
    for down, across in reaches:
        band = table[top + down + 1 :][:rows] - table[top - down :][:rows]
        sums.append(band[:, left + across + 1 :][:, :cols] - band[:, left - across :][:, :cols])
    return sums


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
    inner, whole = _window_sums(np.ldexp(grey, spare_bits, dtype=np.float64), centre, surround)
    n_inner, n_whole = _window_sums(inside, centre, surround)
    # Both means are multiplied by both counts, which cancels in the ratio.
    p_c = np.multiply(inner, n_whole - n_inner, dtype=np.float64)
    p_s = np.multiply(whole - inner, n_inner, dtype=np.float64)
    return inside * np.abs(p_c - p_s) / np.maximum(p_c, p_s).clip(1)
