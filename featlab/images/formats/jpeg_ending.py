"""A JPEG that has lost its end marker, which Pillow does not tell from one that has lost pixels."""

import io
import re

from PIL.JpegImagePlugin import JpegImageFile

from featlab.images.formats.overrides import our_pixel_limit

_SEGMENT = re.compile(rb"\xff+([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)
_END_OF_SCAN = re.compile(rb"\xff[^\0\xd0-\xd7]|\xff?\Z")


def _scans(data: bytes, components: int) -> bytes | None:
    """The file up to the end of its last scan, or None if a scan is missing (ITU-T T.81, B.2.3)."""
    at, coefficients = 2, 0
    while coefficients < 64 * components:
        if not (segment := _SEGMENT.match(data, at)):
            return None
        at = segment.start(2) + max(2, int.from_bytes(segment[2]))
        if segment[1] == b"\xda" and at < len(data) and (end := _END_OF_SCAN.search(data, at)):
            first, last, bits = data[at - 3 : at]
            if bits % 16 == 0:
                coefficients += data[segment.end()] * (last - first + 1)
            at = end.start()
    return data[:at]


@our_pixel_limit()
def if_complete(data: bytes) -> JpegImageFile | None:
    """The picture, if it makes no difference what is put after its last scan."""
    header = JpegImageFile(io.BytesIO(data))
    if (scans := _scans(data, header.layers)) is None:
        return None
    # Only a progressive decoder waits for the marker. Any other would take it as leave to fill in grey.
    end = b"\xff\xd9" if header.info.get("progressive") else b""
    one, other = (
        JpegImageFile(io.BytesIO(scans + filler * 32 + end)) for filler in (b"\0", b"\xb6")
    )
    return one if one.tobytes() == other.tobytes() else None
