"""PGM and PPM, with their values as stored. Pillow would stretch them to fill 8 or 16 bits."""

from typing import BinaryIO

from netpbmfile import NetpbmFile

from featlab.images.colour import strips
from featlab.images.formats.decoded import Decoded, require_single, require_size
from featlab.validation import as_numbers


def decode_netpbm(file: BinaryIO) -> Decoded:
    picture = NetpbmFile(file)
    require_size(picture.height, picture.width)
    require_single(picture.frames, "frames", "netpbmfile.imread(path)")
    return Decoded(strips(as_numbers(picture.asarray())))
