"""From colour and transparency to the grey that a viewer shows (lesson 00)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from featlab.validation import Array, as_numbers

_STRIP_PIXELS = 1 << 16


def strip_rows(rows: int, cols: int) -> Iterator[slice]:
    """Bands of rows, small enough that a large photograph is never held as floats."""
    step = max(1, _STRIP_PIXELS // cols)
    return (slice(top, min(top + step, rows)) for top in range(0, rows, step))


def strips(pixels: Array) -> Iterator[Array]:
    return (pixels[rows] for rows in strip_rows(*pixels.shape[:2]))


def white_level(pixels: Array) -> float:
    """What white, and full opacity, are stored as: an integer type's largest value, or 1."""
    return np.iinfo(pixels.dtype).max if pixels.dtype.kind in "iu" else 1


def rounded_like(values: Array, pixels: Array) -> Array:
    """Computed values, back in the type of the pixels that they came from."""
    return (values if pixels.dtype.kind == "f" else np.floor(values + 0.5)).astype(pixels.dtype)


def has_alpha(pixels: Array) -> bool:
    return pixels.shape[2:] in ((2,), (4,))


def over_white(pixels: Array) -> Array:
    """Grey or RGB with no alpha channel: whatever was transparent shows white paper."""
    if not has_alpha(pixels):
        return pixels
    tones, alpha, white = pixels[..., :-1], pixels[..., -1:], white_level(pixels)
    if (alpha != white).any():
        opacity = alpha / white
        tones = rounded_like(opacity * tones + (1 - opacity) * white, pixels)
    return tones[..., 0] if tones.shape[2] == 1 else tones


def luma(pixels: Array) -> Array:
    """0.299 R + 0.587 G + 0.114 B, arranged so that R = G = B gives exactly that value."""
    if pixels.ndim == 2:
        return pixels
    exact: Any = np.float32 if pixels.itemsize == 1 else np.float64
    red, green, blue = (pixels[..., channel].astype(exact) for channel in range(3))
    return rounded_like(green + (299 * (red - green) + 114 * (blue - green)) / 1000, pixels)


def to_grey(image: ArrayLike) -> Array:
    """0.299 R + 0.587 G + 0.114 B, in the image's own type (lesson 00).

    The last axis holds grey and alpha, RGB, or RGB and alpha. Transparency is laid over white,
    and a 2-D image is returned as it is.

    >>> to_grey(np.array([[[255, 0, 0], [0, 255, 0], [0, 0, 255]]], np.uint8))
    array([[ 76, 150,  29]], dtype=uint8)
    """
    pixels = as_numbers(image)
    if pixels.ndim == 2:
        return pixels
    if pixels.ndim != 3 or pixels.shape[2] > 4:
        raise ValueError(
            f"A colour image has shape (rows, columns, 3), but this has shape {pixels.shape}. "
            "From a stack, choose one slice. If the channels come first, use numpy.moveaxis(image, 0, -1)."
        )
    if pixels.shape[2] == 1:
        return pixels[..., 0]
    if has_alpha(pixels) and pixels.itemsize > 2:
        alpha, white = pixels[..., -1], white_level(pixels)
        if pixels.dtype.kind == "i" or alpha.min() < 0 or alpha.max() > white:
            raise ValueError(
                f"It is not clear which alpha is opaque in this {pixels.dtype} image. "
                "Convert it to uint8, or to floats from 0 to 1, or drop the last channel."
            )
    return np.concatenate([luma(over_white(strip)) for strip in strips(pixels)])
