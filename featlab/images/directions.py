"""The one place where (row, col) meets (x, y), and angles meet neighbours (lesson 00)."""

import numpy as np
from numpy.typing import ArrayLike

from featlab.validation import Array

# Row k is the (row, col) step of chain digit k, at 45k degrees counter-clockwise on screen.
NEIGHBOURS = np.array([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)])
NEIGHBOURS.setflags(write=False)


def _as_pairs(points: ArrayLike) -> Array:
    pairs = np.asarray(points)
    if pairs.shape[-1:] != (2,) or pairs.dtype.kind not in "buif":
        raise ValueError(
            f"Points must be pairs of numbers, not {pairs.dtype.name} values of shape {pairs.shape}. "
            "Give one pair, or one row for each point."
        )
    return pairs


def to_xy(points: ArrayLike) -> Array:
    """(row, col) pairs as (x, y) = (col, -row), so that y points up.

    >>> to_xy([-1, 2])
    array([2, 1])
    """
    return _as_pairs(points)[..., ::-1] * np.array([1, -1])


def to_rowcol(points: ArrayLike) -> Array:
    """(x, y) pairs as (row, col) = (-y, x).

    >>> to_rowcol([2, 1])
    array([-1,  2])
    """
    return _as_pairs(points)[..., ::-1] * np.array([-1, 1])
