"""Telling an object from the table that it was photographed on.

A smooth surface is fitted to the table, which takes up uneven light. The object is the patch that
stands out most from that surface, and its edge lies where the contrast has fallen by half.
"""

import math

import numpy as np
from scipy import ndimage

from featlab.images.extent import border, box_around
from featlab.validation import Array, BoolArray

EIGHT = np.ones((3, 3), bool)
_WORKING_SIDE = 384
_TINY = 1e-150
# Grain and shadows change brightness far more than hue, so a change of hue counts for more.
_HUE_WEIGHT = 2
# As shares of the strongest piece: a weaker piece is dirt, and a smaller hole is a glint.
_LEAST_PIECE, _LEAST_HOLE = 0.15, 0.004


def _reduced(pixels: Array, step: int) -> Array:
    """The mean of up to nine pixels from each step × step block."""
    rows, cols = (np.arange(0, side, step) for side in pixels.shape[:2])
    offsets = np.unique(np.array([1, 3, 5]) * step // 6)
    total = np.zeros((rows.size, cols.size, pixels.shape[2]))
    for down in offsets:
        band = pixels.take(rows + down, axis=0, mode="clip")
        for across in offsets:
            total += band.take(cols + across, axis=1, mode="clip")
    return total / offsets.size**2


def _table(small: Array) -> Array:
    """A polynomial surface, fitted first to the border and then to all that agrees with it."""
    y, x = np.linspace(-1, 1, small.shape[0]), np.linspace(-1, 1, small.shape[1])
    rows, cols = (np.unique(np.linspace(0, n - 1, 48).astype(int)) for n in small.shape[:2])
    i, j = np.array([(i, degree - i) for degree in range(4) for i in range(degree + 1)]).T
    terms = (y[rows, None, None] ** i * x[None, cols, None] ** j).reshape(-1, i.size)
    values = small[np.ix_(rows, cols)].reshape(len(terms), -1)
    frame = np.ones((rows.size, cols.size), bool).ravel()
    frame.reshape(rows.size, cols.size)[2:-2, 2:-2] = False
    error = abs(values - np.median(values[frame], axis=0)).sum(axis=1)
    agrees = frame & (error <= np.median(error[frame]))
    # Where the table is burnt out to white, its noise is nil and gives no tolerance.
    slack = np.percentile(error, 95) / 8
    # The surface may bend only once the object has been left out: 3 terms, then 6, then 10.
    for count in (3, 3, 3, 6, 6, 6, 6, 6, 10, 10, 10):
        weights = np.linalg.lstsq(terms[agrees, :count], values[agrees])[0]
        error = abs(values - terms[:, :count] @ weights).sum(axis=1)
        agrees = (error <= max(3.5 * np.median(error[frame]), slack)) & (frame | (count > 3))
    return np.einsum("rt,ct,tk->rck", y[:, None] ** i, x[:, None] ** j, weights, optimize=True)


def _differences(pixels: Array, table: Array, light: Array) -> tuple[Array, Array]:
    """How much brighter than the table each pixel would be under even light, and how far off in hue."""
    change = (pixels - table) / light[..., None]
    brighter = change.mean(axis=-1)
    if pixels.shape[-1] == 1:
        return brighter, np.zeros_like(brighter)
    # A shadow only scales the table's colour.
    hue = abs(table) + _TINY
    change -= hue * (brighter / hue.mean(axis=-1))[..., None]
    return brighter, _HUE_WEIGHT * np.sqrt(np.mean(change**2, axis=-1))


def _contrast(brighter: Array, hue: Array, sign: int) -> Array:
    return np.hypot(np.maximum(sign * brighter, 0), hue)


def _pieces(contrast: Array, level: float, at: tuple[int, int] | None) -> tuple[BoolArray, float]:
    """The strong regions above a level, or the one at a point, and the greatest strength among them."""
    above = contrast > level
    labels, _ = ndimage.label(above, EIGHT)
    # The logarithm keeps a hot pixel weak, however bright it is.
    strengths: Array = np.bincount(labels[above], np.log(contrast[above] / level), minlength=1)
    # What runs along the frame is more likely the edge of the table than the object.
    areas, contact = (
        np.bincount(part, minlength=strengths.size) for part in (labels[above], border(labels))
    )
    strengths = strengths / (1 + 2 * contact**2 / np.maximum(areas, 1))
    if at is not None:
        return labels == labels[at], strengths[labels[at]]
    return (strengths >= _LEAST_PIECE * strengths.max())[labels], strengths.max()


def _without_glints(mask: BoolArray, unlike_table: BoolArray) -> BoolArray:
    """Fill each hole that is tiny, or through which the table is not seen."""
    holes, _ = ndimage.label(np.pad(~mask, 1, constant_values=True))
    areas = np.bincount(holes.ravel())
    holes = holes[1:-1, 1:-1]
    unlike = np.bincount(holes[unlike_table], minlength=areas.size)
    filled = (areas < _LEAST_HOLE * np.count_nonzero(mask)) | (unlike > areas / 2)
    filled[:2] = True, False
    return filled[holes]


def _rough_object(
    brighter: Array, hue: Array, at: tuple[int, int] | None
) -> tuple[BoolArray, int, float] | None:
    """The object, whether it is light (1) or dark (-1), and the contrast at its edge."""
    distance = np.hypot(brighter, hue)
    noise = max(1.5 * np.median(border(distance)), np.percentile(distance, 99) / 100, _TINY)
    found = {sign: _pieces(_contrast(brighter, hue, sign), 2.5 * noise, at) for sign in (1, -1)}
    sign = max(found, key=lambda sign: found[sign][1])
    seed, strength = found[sign]
    if not strength:
        return None
    contrast, level = _contrast(brighter, hue, sign), 0.0
    for _ in range(4):
        level = np.median(contrast[seed & (contrast > level)]) / 2
    if at is not None:
        level = min(level, 0.7 * contrast[at])
    return _without_glints(_pieces(contrast, level, at)[0], distance > level), sign, level


def _without_specks(mask: BoolArray, area: float) -> BoolArray:
    """Clear, in place, the pieces and holes that are tiny beside an object of this area."""
    if mask.any():
        part = mask[box_around(mask)]
        for side, neighbours in ((True, EIGHT), (False, None)):
            padded = np.pad(part, 1) == side
            labels, _ = ndimage.label(padded, neighbours)
            specks = np.bincount(labels.ravel()) < _LEAST_HOLE * area
            part[specks[labels[1:-1, 1:-1]]] = not side
    return mask


def object_in_photograph(pixels: Array, at: tuple[int, int] | None) -> BoolArray:
    """What stands out from the background of (rows, columns, 1 or 3) pixels, or is like the pixel at."""
    step = math.ceil(max(pixels.shape[:2]) / _WORKING_SIDE)
    small = _reduced(pixels, step)
    if min(small.shape[:2]) >= 32:
        small = ndimage.uniform_filter(small, (3, 3, 1))
    table = _table(small)
    # Light multiplies, but a background near or below zero says nothing of it.
    light = np.maximum(table.mean(axis=-1), 0) + (np.ptp(np.percentile(small, [1, 99])) / 2 or 1)
    light /= light.mean()
    brighter, hue = _differences(small, table, light)
    point = None if at is None else (at[0] // step, at[1] // step)
    found = _rough_object(brighter, hue, point) or _rough_object(brighter, hue, None)
    if found is None:
        return np.zeros(pixels.shape[:2], bool)
    rough, sign, level = found

    # Only the blocks along the edge are judged again, pixel by pixel at full size. The faint ones
    # that adjoin the object are among them, since smoothing fades a stalk or a wire.
    faint, _ = ndimage.label(rough | (_contrast(brighter, hue, sign) > level / 2), EIGHT)
    reach = np.bincount(faint[rough], minlength=faint.max() + 1)[faint] > 0
    edge = ndimage.maximum_filter(reach, 3) & ~ndimage.minimum_filter(rough, 3)
    rows, cols = (
        np.minimum(step * index[:, None] + np.arange(step), side - 1)
        for index, side in zip(np.nonzero(edge), pixels.shape, strict=False)
    )
    blocks = pixels[rows[:, :, None], cols[:, None, :]]
    fine = _differences(blocks, table[edge][:, None, None], light[edge][:, None, None])
    mask = rough.repeat(step, axis=0).repeat(step, axis=1)[: pixels.shape[0], : pixels.shape[1]]
    mask[rows[:, :, None], cols[:, None, :]] = _contrast(*fine, sign) > level
    area = step**2 * np.count_nonzero(rough) / ndimage.label(rough, EIGHT)[1]
    return _without_specks(np.ascontiguousarray(mask), area)
