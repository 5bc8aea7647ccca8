"""Erosion, dilation, opening and closing of a mask (lesson 06).

A structuring element is the radius of a disc, or a mask with odd sides whose middle is its origin.
All that lies beyond the image is background, so a result does not depend on the margin.
"""

import numpy as np
from numpy.typing import ArrayLike

from featlab.validation import BoolArray, as_count, as_mask

MAX_RADIUS = 2000


def structuring_element(radius: int, shape: str = "disc") -> BoolArray:
    """A "disc", "square", "diamond", "horizontal" or "vertical" element, 2 radius + 1 across.

    >>> structuring_element(1).astype(int)
    array([[0, 1, 0],
           [1, 1, 1],
           [0, 1, 0]])
    """
    radius = as_count(radius, "radius", 0, MAX_RADIUS)
    x = abs(np.arange(-radius, radius + 1))
    y = x[:, None]
    shapes = {
        "disc": lambda: x**2 + y**2 <= radius**2,
        "square": lambda: np.maximum(x, y) <= radius,
        "diamond": lambda: x + y <= radius,
        "horizontal": lambda: x[None] <= radius,
        "vertical": lambda: y <= radius,
    }
    if shape not in shapes:
        raise ValueError(f"There is no element {shape!r}. Choose from {', '.join(shapes)}.")
    return shapes[shape]()


def _as_element(element: ArrayLike) -> BoolArray:
    if np.ndim(element) == 0:
        return structuring_element(as_count(element, "The element's radius", 0, MAX_RADIUS))
    if np.ndim(element) != 2 or not all(side % 2 for side in np.shape(element)):
        raise ValueError(
            f"The element has shape {np.shape(element)}, so it has no middle pixel. "
            "Give a 2-D mask with odd sides, padded with zeros if need be."
        )
    if not np.any(element):
        raise ValueError("The element is empty: all of it is 0. Set at least one of its pixels.")
    return as_mask(element)


def _runs(element: BoolArray) -> list[tuple[int, int, int]]:
    """The (length, row, first column) of each unbroken stretch of a row, shortest first."""
    rows, cols = np.nonzero(np.diff(element, prepend=False, append=False))
    lengths = cols[1::2] - cols[::2]
    return sorted(zip(lengths.tolist(), rows[::2].tolist(), cols[::2].tolist(), strict=True))


def _combine_shifts(mask: BoolArray, element: BoolArray, combine: np.ufunc) -> BoolArray:
    """Combine mask[p + b] over every b of the element, a whole run of b at a time."""
    (rows, cols), (tall, wide) = mask.shape, element.shape
    width = cols + wide - 1
    padded = np.zeros((rows + tall, width), bool)
    padded[tall // 2 : tall // 2 + rows, wide // 2 : wide // 2 + cols] = mask
    # Laid out in one row, any shift is a slice. run[i] combines `length` pixels from i onwards.
    run, length = padded.ravel(), 1
    result = np.full(rows * width, combine.identity, bool)
    for wanted, row, col in _runs(element):
        while length < wanted:
            step = min(length, wanted - length)
            run, length = combine(run[:-step], run[step:]), length + step
        combine(result, run[row * width + col :][: result.size], out=result)
    return np.ascontiguousarray(result.reshape(rows, width)[:, :cols])


def erosion(mask: ArrayLike, element: ArrayLike = 1) -> BoolArray:
    """The places p where the element fits: p + b is inside for all of its pixels b.

    >>> erosion([[1, 1, 1, 1, 0, 1]], [[1, 1, 1]]).astype(int)
    array([[0, 1, 1, 0, 0, 0]])
    """
    return _combine_shifts(as_mask(mask, allow_empty=True), _as_element(element), np.logical_and)


def dilation(mask: ArrayLike, element: ArrayLike = 1) -> BoolArray:
    """The element stamped on every pixel: p - b is inside for any of its pixels b.

    >>> dilation([[0, 0, 1, 0, 0]], [[0, 1, 1]]).astype(int)
    array([[0, 0, 1, 1, 0]])
    """
    reflected = _as_element(element)[::-1, ::-1]
    return _combine_shifts(as_mask(mask, allow_empty=True), reflected, np.logical_or)


def _with_margin(mask: ArrayLike, element: BoolArray) -> tuple[BoolArray, tuple[slice, slice]]:
    """The mask with room for the element's origin to pass its border, and the way back."""
    inside = as_mask(mask, allow_empty=True)
    (rows, cols), (top, left) = inside.shape, (side // 2 for side in element.shape)
    image = np.s_[top : top + rows, left : left + cols]
    padded = np.zeros((rows + 2 * top, cols + 2 * left), bool)
    padded[image] = inside
    return padded, image


def opening(mask: ArrayLike, element: ArrayLike = 1) -> BoolArray:
    """Erode, then dilate: all that the element can cover while it stays inside.

    >>> opening([[1, 1, 1, 1, 0, 1]], [[1, 1, 1]]).astype(int)
    array([[1, 1, 1, 1, 0, 0]])
    """
    element = _as_element(element)
    padded, image = _with_margin(mask, element)
    return dilation(erosion(padded, element), element)[image]


def closing(mask: ArrayLike, element: ArrayLike = 1) -> BoolArray:
    """Dilate, then erode: fills the gaps that the element cannot enter from outside.

    >>> closing([[1, 1, 0, 1, 0, 0]], [[1, 1, 1]]).astype(int)
    array([[1, 1, 1, 1, 0, 0]])
    """
    element = _as_element(element)
    padded, image = _with_margin(mask, element)
    return erosion(dilation(padded, element), element)[image]
