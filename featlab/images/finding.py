"""Deciding which part of a picture is the object and which is the background."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from featlab.images.colour import has_alpha, over_white
from featlab.images.extent import border
from featlab.images.photographs import EIGHT, object_in_photograph
from featlab.validation import Array, BoolArray, as_count, as_picture

# Less transparency than this may be only a screenshot's rounded corners.
_LEAST_CUT_OUT = 0.05


def smaller_side(side: BoolArray) -> BoolArray:
    """A mask or its complement: whichever has less of the border, the corners and the area."""
    places = border(side), side[[0, 0, -1, -1], [0, -1, 0, -1]], side
    votes = sum(np.count_nonzero(place) / place.size for place in places)
    return ~side if votes > 1.5 else side


def _cut_out(pixels: Array) -> BoolArray | None:
    """The opaque part, if transparency is what draws the object."""
    if not has_alpha(pixels):
        return None
    alpha = pixels[..., -1]
    if alpha.min() >= alpha.max() / 2:
        return None
    opaque = alpha > float(alpha.min()) / 2 + float(alpha.max()) / 2
    if 1 - opaque.mean() >= _LEAST_CUT_OUT:
        return opaque
    solid = pixels[alpha == alpha.max()]
    return opaque if (solid == solid[0]).all() else None


def _flat_colour(pixels: Array) -> Array | None:
    """A colour that fills half of the border or a third of the area, as none does in a photograph."""
    step = math.ceil(max(pixels.shape[:2]) / 128)
    area = pixels[::step, ::step].reshape(-1, pixels.shape[2])
    for place, least in ((border(pixels), 1 / 2), (area, 1 / 3)):
        colours, counts = np.unique(place[:: len(place) // 2000 + 1], axis=0, return_counts=True)
        if counts.max() >= least * counts.sum():
            return colours[counts.argmax()]
    return None


def _has_flat_tones(tones: Array) -> bool:
    """Whether most levels fill patches, as labels do, rather than fringe edges, as blur and JPEG do."""
    corner = tones[:-1, :-1]
    flat = (corner == tones[1:, :-1]) & (corner == tones[:-1, 1:])
    _, level, counts = np.unique(corner[corner > 0], return_inverse=True, return_counts=True)
    patches = np.count_nonzero(4 * np.bincount(level, flat[corner > 0]) >= counts)
    return bool(patches > max(1, counts.size / 2))


def _is_clipped(ink: Array) -> bool:
    """Whether the flat colour is only where a photograph's background reaches black or white."""
    patches = np.minimum.reduce([ink[1:, 1:], ink[1:, :-1], ink[:-1, 1:], ink[:-1, :-1]])
    faint = (ink > 0) & (ink < patches.max(initial=0) / 3)
    return bool(faint.mean() > 0.15 and border(faint).mean() > 0.15)


def _object_in_drawing(pixels: Array, at: tuple[int, int] | None) -> BoolArray | None:
    """All that is nearer to the ink than to the paper, or every label. None for a photograph."""
    if (paper := _flat_colour(pixels)) is None:
        return None
    ink = np.zeros(pixels.shape[:2], np.promote_types(pixels.dtype, np.float32))
    for channel, tone in zip(np.moveaxis(pixels, -1, 0), paper, strict=True):
        np.maximum(ink, abs(np.subtract(channel, tone, dtype=ink.dtype)), out=ink)
    marked = ink > 0
    if not marked.any():
        return marked
    step = math.ceil(math.sqrt(np.count_nonzero(marked) / 250_000))
    if _has_flat_tones(ink[::step, ::step]):
        return marked
    if _is_clipped(ink[::step, ::step]):
        return None
    marks = ink[marked][:: step**2]
    level = np.median(marks[marks > np.percentile(marks, 99) / 2]) / 2
    if at is not None and ink[at] > level / 4:
        level = min(level, ink[at] / 2)
    return smaller_side(ink > level)


def _as_point(at: ArrayLike, shape: tuple[int, ...]) -> tuple[int, int]:
    if np.shape(at) != (2,):
        raise ValueError(f"at must be one pixel's (row, col), such as (40, 25), not {at!r}.")
    row, col = np.asarray(at).tolist()
    return as_count(row, "The row", 0, shape[0] - 1), as_count(col, "The col", 0, shape[1] - 1)


def find_object(image: ArrayLike, *, at: ArrayLike | None = None) -> BoolArray:
    """A mask of the object in a grey, RGB or RGBA picture. A picture of one tone gives an empty mask.

    A drawing or a mask keeps all its parts and holes. In a photograph, the object is what stands
    out from a smooth background. With at=(row, col), it is the one piece at that pixel.

    >>> find_object([[9, 9, 2, 9, 2, 2, 9, 9]]).astype(int)
    array([[0, 0, 1, 0, 1, 1, 0, 0]])
    >>> find_object([[9, 9, 2, 9, 2, 2, 9, 9]], at=(0, 4)).astype(int)
    array([[0, 0, 0, 0, 1, 1, 0, 0]])
    """
    pixels = as_picture(image)
    point = None if at is None else _as_point(at, pixels.shape)
    mask = _cut_out(pixels)
    if mask is None:
        pixels = np.atleast_3d(over_white(pixels))
        mask = _object_in_drawing(pixels, point)
    if mask is None:
        mask = object_in_photograph(pixels, point)
    if point is None:
        return mask
    pieces, _ = ndimage.label(mask == mask[point], EIGHT)
    return pieces == pieces[point]
