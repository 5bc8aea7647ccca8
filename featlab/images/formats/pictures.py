"""PNG, JPEG, JPEG 2000, AVIF, BMP, GIF, WebP and PBM."""

import struct
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

import imagecodecs
import numpy as np
from PIL import (
    AvifImagePlugin,
    BmpImagePlugin,
    ExifTags,
    GifImagePlugin,
    Image,
    Jpeg2KImagePlugin,
    JpegImagePlugin,
    PngImagePlugin,
    PpmImagePlugin,
    WebPImagePlugin,
)

from featlab.images.colour import strip_rows, strips
from featlab.images.formats.decoded import Decoded, Refusal, require_size
from featlab.images.formats.jpeg_ending import if_complete
from featlab.images.formats.overrides import diverted_log, our_pixel_limit
from featlab.validation import Array, as_numbers

_PNG_DEPTH_OFFSET = 24
_JPEG2000_START, _JPEG2000_DEPTH_OFFSET = b"\xff\x4f\xff\x51", 42


@our_pixel_limit()
def _open_still(kind: Callable[[BinaryIO], Image.Image], file: BinaryIO) -> Image.Image:
    image = kind(file)
    require_size(image.height, image.width)
    if getattr(image, "is_animated", False):
        raise Refusal(
            "is an animation, not one image. Save the frame that you want as a file of its own, "
            "or take it from imageio.v3.imread(path, index=0)."
        )
    return image


def _orientation(image: Image.Image) -> int:
    try:
        # The base method reads only the header; PNG's own would decode the pixels too.
        return Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)
    except SyntaxError, ValueError, struct.error:
        # Viewers show a picture whose EXIF block is damaged.
        return 1


def _strips(image: Image.Image) -> Iterator[Array]:
    mode = "L" if Image.getmodebase(image.mode) == "L" else "RGB"
    if image.has_transparency_data:
        mode += "A"
    for rows in strip_rows(image.height, image.width):
        yield np.asarray(image.crop((0, rows.start, image.width, rows.stop)).convert(mode))


def _decode(kind: Callable[[BinaryIO], Image.Image], file: BinaryIO) -> Decoded:
    image = _open_still(kind, file)
    return Decoded(_strips(image), _orientation(image))


decode_bmp = partial(_decode, BmpImagePlugin.BmpImageFile)
decode_gif = partial(_decode, GifImagePlugin.GifImageFile)
decode_pbm = partial(_decode, PpmImagePlugin.PpmImageFile)
decode_webp = partial(_decode, WebPImagePlugin.WebPImageFile)


@our_pixel_limit()
def decode_avif(file: BinaryIO) -> Decoded:
    image = _open_still(AvifImagePlugin.AvifImageFile, file)
    image.load()
    return Decoded(_strips(image), _orientation(image))


def decode_jpeg(file: BinaryIO) -> Decoded:
    # As plain JPEG, a phone's previews and depth maps are passed over rather than counted as frames.
    image = _open_still(JpegImagePlugin.JpegImageFile, file)
    try:
        image.load()
    except OSError:
        file.seek(0)
        if (complete := if_complete(file.read())) is None:
            raise
        image = complete
    return Decoded(_strips(image), _orientation(image))


def decode_jpeg2000(file: BinaryIO) -> Decoded:
    """Pillow would stretch 12 bits to 16, and keep only 8 bits of colour."""
    _open_still(Jpeg2KImagePlugin.Jpeg2KImageFile, file)
    file.seek(0)
    data = file.read()
    signed, depth = divmod(data[data.index(_JPEG2000_START) + _JPEG2000_DEPTH_OFFSET], 128)
    pixels = as_numbers(imagecodecs.jpeg2k_decode(data))
    return Decoded(strips(pixels), full_scale=2 ** (depth + 1 - signed) - 1)


def _sixteen_bits(file: BinaryIO) -> Array:
    """Pillow would keep only 8 bits of colour, and of grey with alpha."""
    file.seek(0)
    # libpng warns of every interlaced file, though it decodes them correctly.
    with diverted_log("imagecodecs", lambda record: None):
        return imagecodecs.png_decode(file.read())


def decode_png(file: BinaryIO) -> Decoded:
    depth = file.read(_PNG_DEPTH_OFFSET + 1)[_PNG_DEPTH_OFFSET]
    file.seek(0)
    image = _open_still(PngImagePlugin.PngImageFile, file)
    if depth == 16:
        return Decoded(strips(_sixteen_bits(file)), _orientation(image))
    if image.mode == "L" and image.info.get("transparency", 256) < 2**depth:
        # Pillow stretches 2 and 4 bits to 8, but not the level that is marked as transparent.
        image.info["transparency"] *= 255 // (2**depth - 1)
    return Decoded(_strips(image), _orientation(image))
