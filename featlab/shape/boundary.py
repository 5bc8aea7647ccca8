"""Walking round a region, from one boundary pixel to the next (lesson 03)."""

import numba
import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from featlab.images.directions import NEIGHBOURS
from featlab.images.extent import box_around
from featlab.validation import BoolArray, IntArray, as_mask


@numba.njit(cache=True)
def walk_boundary(inside: BoolArray, row: int, col: int) -> list[tuple[int, int]]:
    """From a part's first pixel, always step to the inside neighbour farthest to the right."""
    path = [(row, col)]
    heading = 6
    while True:
        for turn in range(-2, 6):
            digit = (heading + turn) % 8
            step = row + NEIGHBOURS[digit, 0], col + NEIGHBOURS[digit, 1]
            if inside[step]:
                break
        else:
            return path  # A lone pixel.
        # A thin part passes its start twice, so the first step must repeat as well.
        if len(path) > 1 and path[-1] == path[0] and step == path[1]:
            return path[:-1]
        path.append(step)
        (row, col), heading = step, digit


def _largest_part(inside: BoolArray) -> BoolArray:
    parts, count = ndimage.label(inside, np.ones((3, 3)))
    return inside if count == 1 else parts == np.bincount(parts[inside]).argmax()


def trace_boundary(mask: ArrayLike) -> IntArray:
    """The (row, col) pixels round the outside of a region, counter-clockwise (lesson 03).

    The walk starts at the leftmost pixel of the top row, and does not repeat it at the end. Pixels
    that touch at a corner are connected. Holes are ignored, and of several parts the largest is
    traced (the first, if they tie). Where the region is one pixel thin, the walk passes twice.

    >>> trace_boundary([[1, 1], [1, 1]]).tolist()
    [[0, 0], [1, 0], [1, 1], [0, 1]]
    """
    inside = as_mask(mask)
    rows, cols = box_around(inside)
    # A margin of background keeps every neighbour within the array.
    part = _largest_part(np.ascontiguousarray(np.pad(inside[rows, cols], 1)))
    path = walk_boundary(part, *divmod(int(part.argmax()), part.shape[1]))
    return np.array(path, np.int64) + np.array([rows.start - 1, cols.start - 1])
