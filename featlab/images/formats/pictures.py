"""PNG, JPEG, BMP, GIF, WebP and PBM.

Pillow's format classes are called directly. `Image.open` would apply Pillow's own pixel limit,
which warns of an ordinary phone photograph and can be lifted only for the whole process.
"""

import logging
import struct
from collections.abc import Callable, Iterator
from typing import BinaryIO

import imagecodecs
import numpy as np
from PIL import ExifTags, Image, PngImagePlugin

from featlab.images.colour import strip_rows, strips
from featlab.images.formats.decoded import Decoded, Refusal, require_size
from featlab.validation import Array

_PNG_DEPTH_OFFSET = 24


def _require_still(image: Image.Image) -> None:
    require_size(image.height, image.width)
    if getattr(image, "is_animated", False):
        raise Refusal(
            "is an animation, not one image. Save the frame that you want as a file of its own, "
            "or take it from imageio.v3.imread(path, index=0)."
        )


def _orientation(image: Image.Image) -> int:
    try:
        # The base method reads only the header; PNG's own would decode the pixels too.
        return Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)
    except (SyntaxError, ValueError, struct.error):
        # Viewers show a picture whose EXIF block is damaged.
        return 1


def _strips(image: Image.Image) -> Iterator[Array]:
    mode = "L" if Image.getmodebase(image.mode) == "L" else "RGB"
    if image.has_transparency_data:
        mode += "A"
    for rows in strip_rows(image.height, image.width):
        yield np.asarray(image.crop((0, rows.start, image.width, rows.stop)).convert(mode))


def decode_picture(kind: Callable[[BinaryIO], Image.Image], file: BinaryIO) -> Decoded:
    image = kind(file)
    _require_still(image)
    return Decoded(_strips(image), _orientation(image))


def _sixteen_bits(file: BinaryIO) -> Array:
    """Pillow would keep only 8 bits of colour, and of grey with alpha."""
    file.seek(0)
    # libpng warns of every interlaced file, though it decodes them correctly.
    log, hush = logging.getLogger("imagecodecs"), logging.Filter("nothing")
    log.addFilter(hush)
    try:
        return imagecodecs.png_decode(file.read())
    finally:
        log.removeFilter(hush)


def decode_png(file: BinaryIO) -> Decoded:
    depth = file.read(_PNG_DEPTH_OFFSET + 1)[_PNG_DEPTH_OFFSET]
    file.seek(0)
    image = PngImagePlugin.PngImageFile(file)
    _require_still(image)
    if depth == 16:
        return Decoded(strips(_sixteen_bits(file)), _orientation(image))
    if image.mode == "L" and image.info.get("transparency", 256) < 2**depth:
        # Pillow stretches 2 and 4 bits to 8, but not the level that is marked as transparent.
        image.info["transparency"] *= 255 // (2**depth - 1)
    return Decoded(_strips(image), _orientation(image))
