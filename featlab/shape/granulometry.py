"""The pattern spectrum: how much of a shape is of each thickness (lesson 06)."""

import numba
import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from featlab.shape.morphology import MAX_RADIUS
from featlab.validation import Array, BoolArray, FloatArray, as_mask


def _largest_fit(inside: BoolArray) -> Array:
    """The radius of the largest disc centred on each pixel; -1 outside, and in a 1-pixel margin."""
    return np.ceil(ndimage.distance_transform_edt(np.pad(inside, 1))).astype(np.int32) - 1


@numba.njit(cache=True)
def _paint_discs(sizes: Array, skip: Array, centres: Array, radii: Array, width: int) -> None:
    """Largest first, so a pixel is painted once; skip[i] leaps over those already painted."""
    for n in range(len(centres)):
        radius = radii[n]
        for down in range(-radius, radius + 1):
            half = int(np.sqrt(radius * radius - down * down))
            i = centres[n] + down * width - half
            end = i + 2 * half + 1
            while i < end:
                following = skip[i]
                sizes[i], skip[i] = max(sizes[i], radius), max(following, end)
                i = following


def size_map(mask: ArrayLike) -> Array:
    """At each pixel, the radius of the largest disc whose opening keeps it; -1 outside.

    >>> size_map(np.ones((3, 3)))
    array([[0, 1, 0],
           [1, 1, 1],
           [0, 1, 0]], dtype=int32)
    """
    fit = _largest_fit(as_mask(mask, allow_empty=True))
    if fit.max() > MAX_RADIUS:
        raise ValueError(f"The shape holds a disc of radius over {MAX_RADIUS:,}. Scale it down.")
    width, sizes = fit.shape[1], fit.ravel()
    centres = np.flatnonzero(sizes > 0)
    # A disc lies within any larger one that is centred on the next pixel.
    for step in (1, -1, width, -width):
        centres = centres[sizes[centres + step] <= sizes[centres]]
    centres = centres[np.argsort(-sizes[centres], kind="stable")]
    _paint_discs(sizes, np.arange(1, sizes.size + 1), centres, sizes[centres], width)
    return sizes.reshape(fit.shape)[1:-1, 1:-1]


def pattern_spectrum(mask: ArrayLike) -> FloatArray:
    """PS(r): the share of the area that a disc of radius r can reach, and no larger disc can.

    Digital discs do not nest exactly, so differences between the areas of successive openings can
    be negative. Counting each pixel once, at its largest disc, gives shares that add up to 1.

    >>> (9 * pattern_spectrum(np.ones((3, 3)))).round()
    array([4., 5.])
    """
    inside = as_mask(mask)
    return np.bincount(size_map(inside)[inside]) / np.count_nonzero(inside)
