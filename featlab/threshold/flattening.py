"""Dividing out uneven light, so that one threshold serves the whole image (lesson 14)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scipy import ndimage

from featlab.images.levels import quantize, robust_limits
from featlab.statistical.histograms import histogram
from featlab.threshold.variance import within_class_variance
from featlab.validation import Array, as_count, as_image

# A window has removed the objects when no more than this fraction of their edges is left.
_EDGES_LEFT = 0.05
# Each window tried is this much wider than the last, and the one used this much wider again.
_GROWTH = 1.5
# The light is smooth, so it is estimated at about this many points across a window.
_POINTS = 6
# No light counts as dimmer than this fraction of the image's range.
_DIMMEST = 0.1
# On this many pixels, glow or haze must separate the classes by this much more than a lamp does.
_SAMPLE, _LEAD = 5000, 0.02


def flatten(
    image: ArrayLike, *, dark: bool | None = None, window: int | None = None
) -> NDArray[np.float32]:
    """The image divided by its background, which becomes about 1 everywhere (lesson 14).

    The background is the image with its objects removed: by a closing if they are `dark`, and by
    an opening if they are light (lesson 06). The `window` must be wider, in pixels, than the
    thickest object. Both are chosen from the image unless you give them.

    Glow and haze add to an image, where a lamp multiplies it. If that clearly fits better, the
    background is subtracted instead, and the result still has it at 1.

    >>> page = np.tile(np.linspace(60, 240, 90), (60, 1))
    >>> page[:, 20::25] /= 2
    >>> np.flatnonzero(flatten(page)[0] < 0.75)
    array([20, 45, 70])
    """
    grey = _as_picture(as_image(image))
    preview, factor, span = _preview(grey)
    if dark is None:
        dark = objects_are_dark(preview)
    if window is None:
        window = round(factor * _GROWTH * removing_window(preview if dark else ~preview))
    window = min(as_count(window, "window", 3), 2 * max(grey.size))

    step = max(1, window // _POINTS)
    small, side = np.asarray(grey.reduce(step)), window // step | 1
    background = closing(small, side) if dark else -closing(-small, side)
    offset, slope = _contrast_law(small, background, span)
    whole = 0, 0, grey.width / step, grey.height / step
    light = np.asarray(
        Image.fromarray(background).resize(grey.size, Image.Resampling.BILINEAR, whole)
    )
    # Under a lamp the offset is 0 and the slope 1, and this is image / light.
    return 1 + (np.asarray(grey) - light) / (offset + slope * light)


def closing(values: Array, side: int) -> Array:
    """The greatest value in each square, then the least of those: dark detail is filled in."""
    # With the border repeated, a gradient of light continues to the image's edge.
    down, across = (min(side, 2 * length) for length in values.shape)
    padded = np.pad(values, ((down - 1,), (across - 1,)), "edge")
    return _running(np.minimum, _running(np.maximum, padded, down, across), down, across)


def _running(extreme: Callable[..., Array], values: Array, down: int, across: int) -> Array:
    """The extreme of every down × across block. Each step doubles the length that is covered."""
    for length in down, across:
        covered = 1
        while covered < length:
            shift = min(covered, length - covered)
            values, covered = extreme(values[shift:], values[:-shift]), covered + shift
        values = values.T
    return values


def objects_are_dark(grey: Array) -> bool:
    """An edge lies halfway between object and background, and the wider surroundings are mostly
    background. So the objects are dark if the edges are darker than their surroundings."""
    f = grey.astype(np.float32)
    excess = ndimage.uniform_filter(f, max(3, max(f.shape) // 4)) - f
    down, across = (f[2:] - f[:-2]) ** 2, (f[:, 2:] - f[:, :-2]) ** 2
    return bool(np.vdot(down, excess[1:-1]) + np.vdot(across, excess[:, 1:-1]) >= 0)


def removing_window(grey: Array) -> int:
    """The smallest window whose closing removes the edges: objects are sharp, and light is not."""
    sides = [3]
    while sides[-1] * _GROWTH < 0.75 * max(grey.shape):
        sides.append(int(sides[-1] * _GROWTH) | 1)
    # What even the widest window leaves, such as the edge of a shadow, belongs to the light.
    allowed = _edge_energy(closing(grey, sides[-1])) + _EDGES_LEFT * _edge_energy(grey)
    return next(side for side in sides if _edge_energy(closing(grey, side)) <= allowed)


def _contrast_law(grey: Array, background: Array, span: float) -> tuple[float, float]:
    """The objects' contrast is offset + slope × background. Choose the law that evens it out best."""
    every = max(1, round((grey.size / _SAMPLE) ** 0.5))
    f, light = grey[::every, ::every], background[::every, ::every]
    brightest = float(background.max())
    # Dividing by a black or negative background would blow up the noise.
    lift = max(0.0, _DIMMEST * span - float(background.min()))
    white = max(robust_limits(f)[1], brightest + span / 4)
    lamp, glow, haze = (lift, 1.0), (brightest + lift, 0.0), (white, -1.0)

    def merit(law: tuple[float, float]) -> float:
        return _separability((f - light) / (law[0] + law[1] * light)) + _LEAD * (law is lamp)

    return max(lamp, glow, haze, key=merit)


def _separability(values: Array) -> float:
    """The fraction of the variance that Otsu's threshold explains."""
    i, p = histogram(quantize(values, 256, limits=robust_limits(values)))
    i = i - p @ i
    return float(1 - within_class_variance(i, p).min() / (p @ i**2)) if i.size > 1 else 0.0


def _edge_energy(grey: Array) -> float:
    f = grey.astype(np.float32)
    down, across = f[1:] - f[:-1], f[:, 1:] - f[:, :-1]
    return float(np.vdot(down, down) + np.vdot(across, across))


def _as_picture(grey: Array) -> Image.Image:
    """In single precision, which is what Pillow resamples. Doubles are first scaled to fit it."""
    if grey.dtype == np.float64:
        unit = max(-grey.min(), grey.max()) or 1
        return Image.fromarray(np.divide(grey, unit, out=np.empty(grey.shape, np.float32)))
    return Image.fromarray(grey.astype(np.float32, order="C"))


def _preview(grey: Image.Image) -> tuple[Array, int, float]:
    """A small 8-bit copy to make choices on, the factor it is reduced by, and the range it spans."""
    factor = max(1, round((grey.width * grey.height) ** 0.25 / 6))
    small = np.asarray(grey.reduce(factor))
    low, high = robust_limits(small)
    # Room for objects too sparse to move those limits, but not for a faulty pixel to outweigh all.
    low, high = max(2 * low - high, float(small.min())), min(2 * high - low, float(small.max()))
    return quantize(small, 256, limits=(low, high)), factor, high - low or 1.0
