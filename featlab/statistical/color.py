"""The colours of a region, as a few numbers for a classifier (lesson 16)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from skimage.color import rgb2lab

from featlab.images.levels import robust_limits
from featlab.validation import Array, FloatArray, as_mask, as_numbers, require_finite

# A mean of this many pixels is within about 1/200 of a deviation of the mean of them all.
_SAMPLE = 50_000


class ColorFeatures(NamedTuple):
    """Red, green, blue and saturation run from 0 to 1. `_p10` and `_p90` are percentiles.

    Lightness (0 to 100), a (green to red) and b (blue to yellow) are CIELAB's. Hue is an angle, so
    its mean is given as a cosine and a sine, which are both near 0 for grey or for mixed hues.
    """

    red_mean: float
    green_mean: float
    blue_mean: float
    red_deviation: float
    green_deviation: float
    blue_deviation: float
    lightness_p10: float
    lightness_median: float
    lightness_p90: float
    a_p10: float
    a_median: float
    a_p90: float
    b_p10: float
    b_median: float
    b_p90: float
    saturation_mean: float
    saturation_deviation: float
    hue_cos: float
    hue_sin: float


def _sampled_colors(image: ArrayLike, mask: ArrayLike | None) -> Array:
    """A row of red, green and blue for each pixel inside the mask, or for a fixed sample of them."""
    picture = np.atleast_3d(array := as_numbers(image))
    if array.ndim not in (2, 3) or picture.shape[2] > 4:
        raise ValueError(
            f"A colour image has shape (rows, columns, 3), but this has shape {array.shape}. "
            "Load one with featlab.read_image(path, color=True)."
        )
    rows, cols, channels = picture.shape
    places = None if mask is None else np.flatnonzero(as_mask(mask, (rows, cols)))
    count = rows * cols if places is None else places.size
    # At random, since every nth pixel could fall in step with a pattern.
    rng = np.random.default_rng(0)
    chosen = np.arange(count) if count <= _SAMPLE else np.sort(rng.integers(count, size=_SAMPLE))
    colors = picture[np.divmod(chosen if places is None else places[chosen], cols)]
    require_finite(colors)
    return colors[:, [0, 1, 2] if channels > 2 else [0, 0, 0]]


def _from_0_to_1(colors: Array) -> FloatArray:
    """Each channel, clipped to its robust limits, as a fraction of white."""
    white = {"f": 1, "b": 1}.get(colors.dtype.kind, 65535 if colors.itemsize == 2 else 255)
    rgb = np.column_stack([np.clip(c, *robust_limits(c)) for c in colors.T]) / float(white)
    # Resampling and sharpening overshoot a little.
    if rgb.min() < -0.5 or rgb.max() > 1.5:
        raise ValueError(
            f"White is {white} in a {colors.dtype} image, but its values run from {colors.min():g} "
            f"to {colors.max():g}. Scale it to floats from 0 to 1."
        )
    return rgb.clip(0, 1).astype(np.float64)


def color_features(rgb: ArrayLike, mask: ArrayLike | None = None) -> ColorFeatures:
    """19 statistics of the colours inside the mask. See `ColorFeatures`.

    The image is taken as sRGB, with white at 1 for floats, 65,535 for 16 bits and otherwise 255.
    Alpha is ignored, and a grey image has three equal channels. Each channel is clipped to its
    `robust_limits`, and a region of over 50,000 pixels is measured on a sample of that many.

    >>> red = color_features([[[255, 0, 0]]])
    >>> red.red_mean, round(red.a_median), red.saturation_mean, red.hue_cos
    (1.0, 80, 1.0, 1.0)
    """
    colors = _from_0_to_1(_sampled_colors(rgb, mask))
    red, green, blue = channels = np.ascontiguousarray(colors.T)
    brightest = channels.max(axis=0)
    saturation = (brightest - channels.min(axis=0)) / np.maximum(brightest, 1e-12)
    # Seen along the grey axis, a colour's angle is its hue and its length is its chroma.
    plane = red - (green + blue) / 2 + 1j * np.sqrt(3) / 2 * (green - blue)
    # The floor keeps the faint tint of a nearly grey region from counting as a full hue.
    hue = plane.mean() / max(np.abs(plane).mean(), 0.02)
    found = (
        *channels.mean(axis=1),
        *channels.std(axis=1),
        *np.percentile(rgb2lab(colors), [10, 50, 90], axis=0).T.ravel(),
        *(saturation.mean(), saturation.std(), hue.real, hue.imag),
    )
    return ColorFeatures(*map(float, found))
