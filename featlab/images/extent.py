"""The size of an image, and where the pixels of a mask lie."""

from typing import Any

import numpy as np

from featlab.validation import MAX_PIXELS, Array, BoolArray, as_count


def as_shape(shape: Any) -> tuple[int, int]:
    """The (rows, columns) of an image that is not too large to make."""
    if np.shape(shape) != (2,):
        raise ValueError(f"shape must be (rows, columns), such as (256, 256), not {shape!r}.")
    rows = as_count(shape[0], "The number of rows", 1, MAX_PIXELS)
    return rows, as_count(shape[1], "The number of columns", 1, MAX_PIXELS // rows)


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
