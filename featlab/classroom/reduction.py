"""Smaller copies of a picture, for display."""

from math import ceil

import numpy as np
from PIL import Image

from featlab.validation import Array


def reduction_factor(shape: tuple[int, ...], side: int) -> int:
    return ceil(max(shape[:2]) / side)


def reduce(image: Array, side: int = 512) -> Array:
    """The means of square blocks, in the image's own type, no more than `side` of them either way.

    Keeping every nth pixel instead would turn fine stripes into coarse ones that are not there.
    """
    factor = reduction_factor(image.shape, side)
    if factor == 1:
        return image
    if image.dtype == bool:
        coverage = reduce(image * np.uint8(255), side)
        # Lines thinner than half a block would otherwise vanish.
        thin = coverage[coverage > 127].sum() < coverage.sum() / 2
        return coverage > (0 if thin else 127)
    if image.dtype == np.uint8:
        return np.asarray(Image.fromarray(image).reduce(factor))
    means = image
    for axis in (1, 0):
        starts = np.arange(0, image.shape[axis], factor)
        sums = np.add.reduceat(means, starts, axis, dtype=np.float64)
        counts = np.diff(starts, append=image.shape[axis])
        means = (sums.swapaxes(axis, -1) / counts).swapaxes(axis, -1)
    return (means if image.dtype.kind == "f" else means.round()).astype(image.dtype)
