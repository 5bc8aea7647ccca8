"""From colour and transparency to the grey that a viewer shows (lesson 00)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from featlab.compiling import kernel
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


@kernel
def _mix(rgb: Array, rounds: bool, grey: Array) -> None:
    """0.299 R + 0.587 G + 0.114 B, arranged so that R = G = B gives exactly that value."""
    for i in range(grey.size):
        red, green, blue = 1.0 * rgb[3 * i], 1.0 * rgb[3 * i + 1], 1.0 * rgb[3 * i + 2]
        value = green + (299 * (red - green) + 114 * (blue - green)) / 1000
        grey[i] = np.floor(value + 0.5) if rounds else value


def luma(pixels: Array) -> Array:
    if pixels.ndim == 2:
        return pixels
    grey = np.empty(pixels.shape[:2], pixels.dtype)
    _mix(pixels.ravel(), pixels.dtype.kind != "f", grey.ravel())
    return grey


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
    if not has_alpha(pixels):
        return luma(pixels)
    if pixels.itemsize > 2:
        alpha, white = pixels[..., -1], white_level(pixels)
        if pixels.dtype.kind == "i" or alpha.min() < 0 or alpha.max() > white:
            raise ValueError(
                f"It is not clear which alpha is opaque in this {pixels.dtype} image. "
                "Convert it to uint8, or to floats from 0 to 1, or drop the last channel."
            )
    return np.concatenate([luma(over_white(strip)) for strip in strips(pixels)])
