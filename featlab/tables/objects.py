"""The one object that a picture is of (lesson 16)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from featlab.images.extent import box_around
from featlab.images.finding import find_object, smaller_side
from featlab.validation import BoolArray, as_image, as_real


def object_pixels(image: ArrayLike, t: float | None = None) -> BoolArray:
    """What `find_object` finds or, given a threshold t, the side that does not hold the border.

    If nothing stands out, all of the picture counts as the object.

    >>> object_pixels([[9, 9, 2, 1, 9, 9]], t=5).astype(int)
    array([[0, 0, 1, 1, 0, 0]])
    """
    if t is None:
        mask = find_object(image)
    else:
        bright = as_image(image) > np.float64(as_real(t, "The threshold t"))
        mask = smaller_side(bright)
    return mask if mask.any() else ~mask


def main_object(image: ArrayLike, t: float | None = None) -> BoolArray:
    """The largest 8-connected region of `object_pixels`, with any holes left open (lesson 16).

    >>> main_object([[0, 7, 0, 0, 8, 9, 0, 0]]).astype(int)
    array([[0, 0, 0, 0, 1, 1, 0, 0]])
    """
    mask = object_pixels(image, t)
    box = box_around(mask)
    regions, _ = ndimage.label(mask[box], np.ones((3, 3)))
    areas = np.bincount(regions.ravel())
    mask[box] = regions == 1 + areas[1:].argmax()
    return mask
