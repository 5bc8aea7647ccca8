"""What is left of a region when its brightness and contrast are taken away."""

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.extent import box_around
from featlab.validation import Array, BoolArray, FloatArray, as_region


def cropped_region(image: ArrayLike, mask: ArrayLike | None) -> tuple[Array, BoolArray | None]:
    """The image and its mask, cut down to the mask's bounding box."""
    grey, inside = as_region(image, mask)
    if inside is None:
        return grey, None
    box = box_around(inside)
    return grey[box], inside[box]


def standard_scores(grey: Array, inside: BoolArray | None, outside: float = 0.0) -> FloatArray:
    """(value - mean) / deviation inside the mask, and `outside` elsewhere. A flat region is 0."""
    values = (grey if inside is None else grey[inside]).astype(np.float64, order="C")
    low, high = values.min(), values.max()
    if low == high:
        values[...] = 0
    else:
        values -= values.mean()
        values /= high - low  # or the squares of very small values would vanish
        values /= np.sqrt(np.vdot(values, values) / values.size)
    if inside is None:
        return values
    scores = np.full(grey.shape, outside)
    scores[inside] = values
    return scores
