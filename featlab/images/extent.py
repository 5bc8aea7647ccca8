"""Where the pixels of a mask lie."""

import numpy as np

from featlab.validation import Array, BoolArray


def pixels_of(mask: BoolArray) -> Array:
    """np.argwhere(mask), by the flat search, which skips empty stretches."""
    return np.column_stack(np.divmod(np.flatnonzero(mask), np.shape(mask)[1]))


def border(image: Array) -> Array:
    """The pixels of the first and last rows and columns."""
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def box_around(mask: BoolArray) -> tuple[slice, slice]:
    """The rows and columns of the smallest upright box that holds a non-empty mask."""
    rows, cols = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return np.s_[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1]
