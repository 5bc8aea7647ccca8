"""Which library decodes a file. No one of them keeps the depth of every format."""

import pkgutil
import re
from collections.abc import Callable
from typing import BinaryIO

from featlab.images.formats.decoded import Decoded, Refusal

HEAD_SIZE = 132
# Decoders are named, not imported, because their libraries are slow to load.
_DECODERS = {
    # DICOM comes first, because its preamble may imitate a TIFF. Older files start with a tag.
    rb".{128}DICM|[\x02\x08]\0[\0-\x18]\0|\0\x08\0[\0-\x18][A-Z]{2}": "dicom:decode_dicom",
    rb"II[*+]\0|MM\0[*+]": "tiff:decode_tiff",
    rb"\x89PNG": "pictures:decode_png",
    rb"\xff\xd8\xff": "pictures:decode_jpeg",
    rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51": "pictures:decode_jpeg2000",
    rb"GIF8[79]a": "pictures:decode_gif",
    rb"BM.{13}\0\0\0": "pictures:decode_bmp",
    rb"RIFF....WEBP": "pictures:decode_webp",
    rb"P[14]\s+\d|P[14]\s*#": "pictures:decode_pbm",
    rb"P[2356]\s+\d|P[2356]\s*#": "netpbm:decode_netpbm",
    rb"....ftyp(....){0,8}avi[fs]": "pictures:decode_avif",
    rb"....ftyp(hei|hev|mif1|msf1)": "heif:decode_heif",
}


def format_of(head: bytes) -> str | None:
    """The name of the decoder for a file that starts with these bytes, if it is an image."""
    return next((name for sign, name in _DECODERS.items() if re.match(sign, head, re.DOTALL)), None)


def decoder_for(file: BinaryIO) -> Callable[[BinaryIO], Decoded]:
    file.seek(0)
    head = file.read(HEAD_SIZE)
    file.seek(0)
    if not head:
        raise Refusal("is empty. Copy or download it again.")
    if (name := format_of(head)) is None:
        raise Refusal(
            "is not a PNG, JPEG, HEIC, AVIF, TIFF, BMP, GIF, WebP, PGM or DICOM image. "
            "Save it as one of those."
        )
    return pkgutil.resolve_name(f"{__package__}.{name}")
