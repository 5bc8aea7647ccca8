"""The one object that a picture is of (lesson 16)."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from featlab import threshold
from featlab.images.silhouettes import find_object
from featlab.validation import BoolArray, as_image


def object_pixels(image: ArrayLike, t: float | None = None) -> BoolArray:
    """The side of the threshold, Otsu's unless given, that does not hold the picture's border.

    If every pixel is on one side, all of the picture counts as the object.

    >>> object_pixels([[9, 9, 2, 1, 9, 9]]).astype(int)
    array([[0, 0, 1, 1, 0, 0]])
    """
    grey = as_image(image)
    if t is not None and (not isinstance(t, Real) or np.isnan(t)):
        raise ValueError(f"The threshold t must be a number, or None for Otsu's, not {t!r}.")
    low, high = grey.min(), grey.max()
    if low == high or (t is not None and not float(low) <= t < float(high)):
        return np.ones(grey.shape, bool)
    bright = grey > (threshold.otsu(grey).value if t is None else t)
    return find_object(bright.view(np.uint8))


def main_object(image: ArrayLike, t: float | None = None) -> BoolArray:
    """The largest 8-connected region of `object_pixels`, with any holes left open (lesson 16).

    >>> main_object([[0, 7, 0, 0, 8, 9, 0, 0]]).astype(int)
    array([[0, 0, 0, 0, 1, 1, 0, 0]])
    """
    regions, _ = ndimage.label(object_pixels(image, t), np.ones((3, 3)))
    areas = np.bincount(regions.ravel())
    return regions == 1 + areas[1:].argmax()
