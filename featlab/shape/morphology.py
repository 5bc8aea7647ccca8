"""Erosion, dilation, opening, closing, the pattern spectrum and the skeleton (lesson 06).

A structuring element is the radius of a disc, or a mask with odd sides whose middle is its origin.
All that lies beyond the image is background, so a result does not depend on the margin.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from skimage.morphology import skeletonize

from featlab.compiling import kernel
from featlab.images.directions import NEIGHBOURS
from featlab.images.extent import box_around, pixels_of
from featlab.shape.runs import find_runs
from featlab.validation import (
    Array,
    BoolArray,
    FloatArray,
    as_choice,
    as_count,
    as_mask,
    require_at_most,
)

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
    return shapes[as_choice(shape, "The element's shape", shapes)]()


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


def _combine_shifts(mask: BoolArray, element: BoolArray, combine: np.ufunc) -> BoolArray:
    """Combine mask[p + b] over every b of the element, a whole run of b at a time."""
    (rows, cols), (tall, wide) = mask.shape, element.shape
    width = cols + wide - 1
    padded = np.zeros((rows + tall, width), bool)
    padded[tall // 2 : tall // 2 + rows, wide // 2 : wide // 2 + cols] = mask
    # Laid out in one row, any shift is a slice. run[i] combines `length` pixels from i onwards.
    run, length = padded.ravel(), 1
    result = np.full(rows * width, combine.identity, bool)
    runs = find_runs(element)
    for wanted, row, col in sorted(zip(runs.stop - runs.start, runs.row, runs.start, strict=True)):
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
    return np.pad(inside, ((top,), (left,))), np.s_[top : top + rows, left : left + cols]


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


@kernel
def _paint_discs(sizes: Array, skip: Array, centres: Array, radii: Array, width: int) -> None:
    """Largest first, so a pixel is painted once; skip[i] leaps over those already painted."""
    for n in range(len(centres)):
        radius = radii[n]
        for down in range(-radius, radius + 1):
            half = int(np.sqrt(radius * radius - down * down))
            i = centres[n] + down * width - half
            end = i + 2 * half + 1
            while i < end:
                following = skip[i]
                sizes[i], skip[i] = max(sizes[i], radius), max(following, end)
                i = following


def size_map(mask: ArrayLike) -> Array:
    """At each pixel, the radius of the largest disc whose opening keeps it; -1 outside.

    >>> size_map(np.ones((3, 3)))
    array([[0, 1, 0],
           [1, 1, 1],
           [0, 1, 0]], dtype=int32)
    """
    padded = np.pad(as_mask(mask, allow_empty=True), 1)
    # The radius of the largest disc that fits when centred on each pixel.
    fit = np.ceil(ndimage.distance_transform_edt(padded)).astype(np.int32) - 1
    require_at_most(fit.max(), MAX_RADIUS, "pixels of radius in one disc", "Scale the shape down.")
    width, sizes = fit.shape[1], fit.ravel()
    centres = np.flatnonzero(sizes > 0)
    # A disc lies within any larger one that is centred on the next pixel.
    for step in (1, -1, width, -width):
        centres = centres[sizes[centres + step] <= sizes[centres]]
    centres = centres[np.argsort(-sizes[centres], kind="stable")]
    _paint_discs(sizes, np.arange(1, sizes.size + 1), centres, sizes[centres], width)
    return sizes.reshape(fit.shape)[1:-1, 1:-1]


def pattern_spectrum(mask: ArrayLike) -> FloatArray:
    """PS(r): the fraction of the area that a disc of radius r can reach, and no larger disc can.

    Digital discs do not nest exactly, so differences between the areas of successive openings can
    be negative. Counting each pixel once, at its largest disc, gives fractions that add up to 1.

    >>> (9 * pattern_spectrum(np.ones((3, 3)))).round()
    array([4., 5.])
    """
    inside = as_mask(mask)
    return np.bincount(size_map(inside)[inside]) / np.count_nonzero(inside)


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


def skeleton(mask: ArrayLike) -> Skeleton:
    """Thin a shape to lines one pixel wide, keeping its components and holes (lesson 06).

    The thinning is scikit-image's. An end point has one link, and a junction three or more; junction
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
    forks, marked = pixels[degree > 2], np.zeros_like(thin)
    marked[*forks.T] = True
    groups = ndimage.label(marked, np.ones((3, 3)))[0][*forks.T]
    junctions = forks[np.unique(groups, return_index=True)[1]]
    return Skeleton(thin, float(length), pixels[degree == 1], junctions)
