"""PGM and PPM, with their values as stored. Pillow would stretch them to fill 8 or 16 bits."""

import io
import re
from typing import BinaryIO

from netpbmfile import NetpbmFile

from featlab.images.colour import strips
from featlab.images.formats.decoded import Decoded, require_single, require_size
from featlab.validation import as_numbers

# A comment may stand between any two fields, but netpbmfile allows only one unbroken run of them.
_HEADER = re.compile(rb"(P\d)" + rb"(?:\s|#[^\r\n]*+)++(\d+)" * 3 + rb"(?:#[^\r\n]*+)?\s")


def decode_netpbm(file: BinaryIO) -> Decoded:
    data = file.read()
    if not (header := _HEADER.match(data)):
        raise ValueError("its header is incomplete")
    picture = NetpbmFile(io.BytesIO(b" ".join([*header.groups(), data[header.end() :]])))
    require_size(picture.height, picture.width)
    require_single(picture.frames, "frames", "netpbmfile.imread(path)")
    return Decoded(strips(as_numbers(picture.asarray())), full_scale=picture.maxval)
