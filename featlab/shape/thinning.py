"""The skeleton of a shape, and the numbers that describe it (lesson 06)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from skimage.morphology import skeletonize

from featlab.images.directions import NEIGHBOURS
from featlab.images.extent import box_around, pixels_of
from featlab.validation import Array, BoolArray, as_mask


class Skeleton(NamedTuple):
    """Its pixels, its length, and the (row, col) of each end and of each junction."""

    mask: BoolArray
    length: float
    ends: Array
    junctions: Array


def _links(thin: BoolArray, pixels: Array) -> BoolArray:
    """links[i, k] says whether pixel i is joined to its neighbour in chain direction k."""
    rows, cols = np.moveaxis(pixels[:, None] + NEIGHBOURS + 1, -1, 0)
    links = np.pad(thin, 1)[rows, cols]
    # A diagonal that only cuts the corner of two straight links would make a bend a junction.
    straight = links[:, ::2]
    links[:, 1::2] &= ~(straight | np.roll(straight, -1, axis=1))
    return links


def _one_of_each_group(pixels: Array, shape: tuple[int, ...]) -> Array:
    """The first pixel of each group that touch."""
    marked = np.zeros(shape, bool)
    marked[*pixels.T] = True
    groups = ndimage.label(marked, np.ones((3, 3)))[0][*pixels.T]
    return pixels[np.unique(groups, return_index=True)[1]]


def skeleton(mask: ArrayLike) -> Skeleton:
    """Thin a shape to lines one pixel wide, keeping its pieces and its holes (lesson 06).

    The thinning is scikit-image's. An end has one link, and a junction three or more; junction
    pixels that touch count once. A straight link has length 1 and a diagonal one √2.

    >>> tee = skeleton([[1, 1, 1, 1, 1], [0, 0, 1, 0, 0], [0, 0, 1, 0, 0], [0, 0, 1, 0, 0]])
    >>> len(tee.ends), len(tee.junctions)
    (3, 1)
    """
    inside = as_mask(mask)
    # Every pass of the thinning visits every pixel, so leave out the empty margin.
    box = box_around(inside)
    thin = np.zeros(inside.shape, bool)
    thin[box] = skeletonize(inside[box])
    pixels = pixels_of(thin)
    links = _links(thin, pixels)
    length = links.sum(axis=0) @ np.hypot(*NEIGHBOURS.T) / 2
    degree = links.sum(axis=1)
    junctions = _one_of_each_group(pixels[degree > 2], thin.shape)
    return Skeleton(thin, float(length), pixels[degree == 1], junctions)
