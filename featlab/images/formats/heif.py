"""HEIC, as phones save it."""

from typing import BinaryIO

import numpy as np
import pillow_heif

from featlab.images.colour import rounded_like, strips
from featlab.images.formats.decoded import Decoded, require_size


def decode_heif(file: BinaryIO) -> Decoded:
    """The main picture. libheif turns it upright, so its EXIF orientation must not be applied again."""
    picture = pillow_heif.open_heif(file, convert_hdr_to_8bit=False, hdr_to_16bit=False)
    require_size(*picture.size[::-1])
    pixels, bits = np.asarray(picture), picture.info["bit_depth"]
    if bits <= 8:
        return Decoded(strips(pixels))
    return Decoded(rounded_like(strip * (65535 / (2**bits - 1)), strip) for strip in strips(pixels))
