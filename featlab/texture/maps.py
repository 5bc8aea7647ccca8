"""Texture maps: the ten co-occurrence features of the window around every pixel (lesson 07)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from featlab.compiling import kernel
from featlab.images.levels import Limits, robust_limits
from featlab.texture.cooccurrence import GLCMFeatures, number_levels, offset
from featlab.validation import Array, FloatArray, as_base, as_count, as_image, require_at_most

MAX_WINDOW = 501
MAX_MAP_PIXELS = 50_000_000

# Fractions are summed in whole units of this size, so that no rounding builds up along a row.
_UNIT = 2.0**-40


@kernel
def _slide(
    pixels: Array, partners: Array, size: int, height: int, width: int, maps: FloatArray
) -> None:
    """The features of each height × width block of pairs, with natural logarithms.

    The block moves a column at a time, so each sum only loses one column's pairs and gains one's.
    With counts c of n pairs, the entropy is (n ln n - Σ c ln c) / n, and the ASM is Σ c² / n².
    """
    (rows, cols), n = pixels.shape, height * width
    c_ln_c = np.array([round(c * math.log(max(c, 1)) / _UNIT) for c in range(n + 1)])
    closeness = np.array([round(1 / (1 + s * s) / _UNIT) for s in range(size)])
    cells, differences = np.zeros((size, size), np.uint32), np.zeros(size, np.uint32)
    for top in range(rows - height + 1):
        logs = squares = logs_d = squares_d = np.int64(0)
        sum_q = sum_r = qq = rr = qr = sum_s = idm = np.int64(0)
        # The block slides right off the far side, which empties the counts for the next row.
        for front in range(cols + width):
            for col, change in ((front - width, -1), (front, 1)):
                if not 0 <= col < cols:
                    continue
                for row in range(top, top + height):
                    q = np.int64(pixels[np.uint64(row), col])
                    r = np.int64(partners[np.uint64(row), col])
                    s = max(q, r) - min(q, r)
                    c, d = cells[q, r], differences[s]
                    new_c, new_d = np.uint32(c + change), np.uint32(d + change)
                    cells[q, r], differences[s] = new_c, new_d
                    logs += c_ln_c[new_c] - c_ln_c[c]
                    logs_d += c_ln_c[new_d] - c_ln_c[d]
                    squares += change * np.int64(c + new_c)
                    squares_d += change * np.int64(d + new_d)
                    sum_q, sum_r, sum_s = sum_q + change * q, sum_r + change * r, sum_s + change * s
                    qq, rr, qr = qq + change * q * q, rr + change * r * r, qr + change * q * r
                    idm += change * closeness[s]
            if width - 1 <= front < cols:
                spread_q, spread_r = math.sqrt(n * qq - sum_q**2), math.sqrt(n * rr - sum_r**2)
                spreads = spread_q * spread_r
                correlation = (n * qr - sum_q * sum_r) / spreads if spreads else 1.0
                features = GLCMFeatures(
                    entropy=(c_ln_c[n] - logs) * _UNIT / n,
                    asm=squares / n**2,
                    contrast=(qq - 2 * qr + rr) / n,
                    idm=idm * _UNIT / n,
                    correlation=max(-1.0, min(correlation, 1.0)),
                    mean=sum_q / n,
                    deviation=spread_q / n,
                    difference_entropy=(c_ln_c[n] - logs_d) * _UNIT / n,
                    difference_asm=squares_d / n**2,
                    difference_mean=sum_s / n,
                )
                for index, feature in enumerate(features):
                    maps[index, top, front + 1 - width] = feature


def _paired(grey: Array, down: int, right: int) -> Array:
    """The pixels that have a partner at this offset."""
    rows, cols = grey.shape
    return grey[max(0, -down) : rows - max(0, down), max(0, -right) : cols - max(0, right)]


def glcm_maps(
    image: ArrayLike,
    *,
    window: int = 15,
    angle: int = 0,
    distance: int = 1,
    levels: int | None = 32,
    limits: Limits | None = None,
    base: float = 10,
) -> GLCMFeatures:
    """Ten images: at each pixel, the `glcm_features` of the square window around it (lesson 07).

    The whole image is cut into `levels` bins first, so that a level means the same everywhere. The
    bins span `limits`, or else the image's `robust_limits`.

    Near the border the window is moved inwards until it fits: every window then has equally many
    pairs, and none is invented. A window longer than the image is cut to the image's length.

    >>> glcm_maps([[0, 0, 0, 0, 1, 0, 1]], window=3, levels=2).contrast
    array([[0. , 0. , 0. , 0.5, 1. , 1. , 1. ]])
    """
    window, log_base = as_count(window, "window", 3, MAX_WINDOW), math.log(as_base(base))
    if window % 2 == 0:
        raise ValueError(f"window must be odd, so that it has a centre. Try {window + 1}.")
    grey = as_image(image)
    require_at_most(grey.size, MAX_MAP_PIXELS, "pixels to map", "Crop or shrink the image.")
    down, right = offset(angle, distance)
    if limits is None and levels is not None:
        limits = robust_limits(grey)
    grey, size = number_levels(grey, None, levels, limits)
    rows, cols = grey.shape
    height, width = min(window, rows) - abs(down), min(window, cols) - abs(right)
    if min(height, width) < 1:
        raise ValueError(
            f"A window of {min(window, rows)} × {min(window, cols)} pixels has no pairs at {angle}° "
            f"and distance {distance}. Shorten the distance, or use a larger window or image."
        )
    q, r = _paired(grey, down, right), _paired(grey, -down, -right)

    maps = np.empty((10, rows, cols))
    top, left = min(window // 2, rows - 1), min(window // 2, cols - 1)
    bottom, end = top + len(q) - height + 1, left + q.shape[1] - width + 1
    inner = maps[:, top:bottom, left:end]
    _slide(q, r, size, height, width, inner)
    maps[:, top:bottom, :left] = inner[:, :, :1].copy()
    maps[:, top:bottom, end:] = inner[:, :, -1:].copy()
    maps[:, :top] = maps[:, [top]]
    maps[:, bottom:] = maps[:, [bottom - 1]]
    found = GLCMFeatures(*maps)
    for entropy in found.entropy, found.difference_entropy:
        entropy /= log_base
    return found
