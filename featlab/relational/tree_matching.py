"""Recognising a shape by comparing its quadtree with stored ones (lesson 09)."""

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.extent import box_around
from featlab.relational.quadtrees import Nested, quadtree
from featlab.validation import BoolArray, FloatArray, as_count, as_mask

_NODE = (tuple, int, float, np.number)


def _overlaps(length: int, side: int, cells: int) -> FloatArray:
    """How much of each of `length` pixels, centred on a line of `side`, lies in each cell."""
    edges = np.linspace(length - side, length + side, cells + 1)[:, None] / 2
    return np.diff((edges - np.arange(length)).clip(0, 1), axis=0)


def fit_square(mask: ArrayLike, depth: int = 5) -> BoolArray:
    """The shape, centred and scaled to fill a square of 2**depth cells a side.

    A cell is inside if it is at least half as full as the fullest, so thin shapes survive.

    >>> fit_square([[0, 0, 0], [0, 1, 1]], depth=2).sum(axis=1)
    array([0, 4, 4, 0])
    """
    cells, inside = 2 ** as_count(depth, "depth", 0, 8), as_mask(mask)
    crop = inside[box_around(inside)]
    down, across = (_overlaps(length, max(crop.shape), cells) for length in crop.shape)
    filled = down @ crop @ across.T
    return filled >= (0.5 - 1e-9) * filled.max()


def shape_tree(mask: ArrayLike, depth: int = 5) -> Nested:
    """The quadtree of a shape, as nested tuples, whatever its position and size.

    >>> shape_tree([[0, 0, 0], [0, 1, 0], [0, 1, 1]])
    (1, 0, 1, 1)
    """
    return quadtree(fit_square(mask, depth)).nested()


def tree_distance(a: Nested, b: Nested) -> float:
    """The fraction of the square on which two trees of 0s and 1s disagree.

    For other values it is the mean absolute difference.

    >>> tree_distance((1, 0, 1, 1), (1, 0, (1, 0, 1, 1), 1))
    0.0625
    """
    if not (isinstance(a, _NODE) and isinstance(b, _NODE)):
        raise ValueError("Give nested tuples that fill their squares, from shape_tree(mask).")
    if not isinstance(a, tuple) and not isinstance(b, tuple):
        return abs(float(a) - float(b))
    # A leaf is the same as four smaller leaves of its own value.
    quarters_a = a if isinstance(a, tuple) else (a, a, a, a)
    quarters_b = b if isinstance(b, tuple) else (b, b, b, b)
    if len(quarters_a) != 4 or len(quarters_b) != 4:
        raise ValueError("A block that is split must have four quarters: (NW, NE, SW, SE).")
    return sum(map(tree_distance, quarters_a, quarters_b, strict=True)) / 4
