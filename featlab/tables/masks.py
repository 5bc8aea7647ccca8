"""The masks that come with a study: what is inside one, and which parts it marks."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from featlab.images import find_object, read_picture
from featlab.images.colour import has_alpha
from featlab.images.extent import border
from featlab.images.levels import count_levels
from featlab.validation import Array, BoolArray, as_picture

# More tones than this number separate objects, or come from smoothing or JPEG.
MOST_PARTS = 8


class Mask(NamedTuple):
    """`parts` maps a name, such as "part128" or "partff0000", to its value in `tones`."""

    inside: BoolArray
    tones: Array
    parts: dict[str, int | float]


def _tones(pixels: Array) -> tuple[Array, str]:
    """One number for each grey or colour, and the format in which to write it."""
    if pixels.ndim == 2:
        return pixels, "g"
    first = pixels[..., 0]
    if pixels.shape[2] == 2 or all(np.array_equal(first, pixels[..., c]) for c in (1, 2)):
        return first, "g"
    codes = np.zeros(first.shape, np.uint32 if pixels.itemsize == 1 else np.int64)
    for channel in range(3):
        codes <<= 8 * min(pixels.itemsize, 2)
        codes |= pixels[..., channel].astype(codes.dtype)
    return codes, "06x"


def read_study_mask(file: Path) -> Mask:
    """All but the background: that is what is transparent, or white paper all round, or black."""
    pixels = as_picture(read_picture(file).pixels)
    tones, style = _tones(pixels)
    edge = border(tones)
    on_paper = tones.min() < tones.max() and np.mean(edge == tones.max()) > 0.9
    if has_alpha(pixels) and pixels[..., -1].min() < pixels[..., -1].max():
        inside = find_object(pixels)
    elif on_paper or not tones.min() > 0:
        inside = tones != (tones.max() if on_paper else 0)
    else:
        inside = find_object(pixels) if tones.min() < tones.max() else tones > 0
    if not inside.any():
        raise ValueError(f"Its mask {file.name} is empty. Mark the object in it.")
    values = count_levels(tones[inside])[0].tolist()
    if len(values) > MOST_PARTS:
        return Mask(find_object(pixels), tones, {})
    return Mask(inside, tones, {f"part{value:{style}}": value for value in values})


def looks_like_mask(pixels: Array) -> bool:
    """Whether a few flat tones fill nearly all of a picture, and the next few do not shade them."""
    step = max(1, min(pixels.shape[:2]) // 128)
    tones = _tones(pixels[::step, ::step])[0]
    counts = np.sort(np.unique(tones, return_counts=True)[1])[::-1]
    flat = np.mean(tones[:, 1:] == tones[:, :-1]) if tones.shape[1] > 1 else 0
    return bool(flat > 0.8 and counts[1 : MOST_PARTS + 1].sum() >= 0.8 * counts[1:].sum())
