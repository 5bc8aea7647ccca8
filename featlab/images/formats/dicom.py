"""DICOM, in the scanner's own units, with bright high."""

import re
from typing import BinaryIO

import imagecodecs
import numpy as np
import pydicom
from pydicom import uid
from pydicom.encaps import get_frame
from pydicom.pixels import apply_color_lut, apply_modality_lut
from scipy import ndimage

from featlab.images.colour import strips
from featlab.images.formats.decoded import Decoded, Refusal, require_single, require_size
from featlab.validation import Array, BoolArray, as_numbers

# For files with no header, by (implicit value representation, little-endian).
_PLAIN_SYNTAXES: dict[tuple[bool | None, bool | None], uid.UID] = {
    (True, True): uid.ImplicitVRLittleEndian,
    (False, True): uid.ExplicitVRLittleEndian,
    (False, False): uid.ExplicitVRBigEndian,
}
# A JFIF or Adobe marker, or components named R, G and B, overrule the DICOM header.
_NAMES_ITS_COLOURS = rb"\xff\xe0..JFIF|\xff\xee\0\x0eAdobe|\xff[\xc0\xc1].{7}\x03R..G..B"
# Hounsfield units. Noise takes air a little below its value, but nothing real is near the floor.
_AIR, _FLOOR = -1000, -1200


def _decompress(scan: pydicom.Dataset, syntax: uid.UID) -> None:
    """Put plain pixels in the place of any kind of JPEG, for pydicom to interpret.

    Its own decoders need a GPL plug-in or GDCM for lossless and 12-bit JPEG, which archives are full of.
    """
    frame = get_frame(scan.PixelData, 0, number_of_frames=1)
    colour, model = scan.SamplesPerPixel == 3, scan.PhotometricInterpretation
    lossy = syntax in (uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit)
    if syntax in uid.JPEG2000TransferSyntaxes:
        pixels = imagecodecs.jpeg2k_decode(frame)
    elif syntax in uid.JPEGLSTransferSyntaxes:
        pixels = imagecodecs.jpegls_decode(frame)
    elif not frame.rstrip(b"\0\xff").endswith(b"\xff\xd9"):
        raise ValueError("pixels are missing")
    elif not colour:
        pixels = imagecodecs.jpeg8_decode(frame)
    elif lossy and re.search(_NAMES_ITS_COLOURS, frame, re.DOTALL):
        pixels, model = imagecodecs.jpeg8_decode(frame), "RGB"
    else:
        # From RGB to RGB is the way to ask for no conversion.
        pixels = imagecodecs.jpeg8_decode(frame, colorspace="RGB", outcolorspace="RGB")
    if colour and pixels.shape != (scan.Rows, scan.Columns, 3):
        pixels = np.moveaxis(pixels, 0, -1)
    if pixels.shape[:2] != (scan.Rows, scan.Columns):
        raise ValueError("its pixels do not have the size that its header gives")
    decoded_models = {"YBR_ICT": "RGB", "YBR_RCT": "RGB", "YBR_FULL_422": "YBR_FULL"}
    scan.PhotometricInterpretation = decoded_models.get(model, model)
    scan.PlanarConfiguration = 0
    scan.BitsAllocated = 8 * pixels.itemsize
    scan.BitsStored = min(scan.BitsStored, scan.BitsAllocated)
    scan.PixelData = pixels.tobytes()
    scan.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian


def _stored_pixels(scan: pydicom.Dataset) -> Array:
    if not scan.file_meta.get("TransferSyntaxUID"):
        scan.file_meta.TransferSyntaxUID = _PLAIN_SYNTAXES[scan.original_encoding]
    syntax = scan.file_meta.TransferSyntaxUID
    if (
        syntax
        in uid.JPEGTransferSyntaxes + uid.JPEGLSTransferSyntaxes + uid.JPEG2000TransferSyntaxes
    ):
        _decompress(scan, syntax)
    try:
        return as_numbers(scan.pixel_array)
    except RuntimeError as error:
        raise Refusal(
            f"holds pixels that could not be decoded as {syntax.name}. "
            "Export it from a DICOM viewer without compression."
        ) from error


def _group(scan: pydicom.Dataset, sequence: str) -> pydicom.Dataset:
    """Enhanced DICOM keeps in a functional group what other files have at the top."""
    for name in ("SharedFunctionalGroupsSequence", "PerFrameFunctionalGroupsSequence"):
        for group in scan.get(name) or ():
            if items := group.get(sequence):
                return items[0]
    return scan


def _spacing(scan: pydicom.Dataset) -> tuple[float, float] | None:
    given = _group(scan, "PixelMeasuresSequence").get("PixelSpacing")
    try:
        row, col = map(float, given or scan.get("ImagerPixelSpacing"))
    except TypeError, ValueError:
        return None
    return (row, col) if 0 < row < np.inf and 0 < col < np.inf else None


def _in_units(stored: Array, scan: pydicom.Dataset) -> Array:
    if scan.get("ModalityLUTSequence"):
        return apply_modality_lut(stored.astype(np.int64), scan)
    units = _group(scan, "PixelValueTransformationSequence")
    slope, intercept = (
        float(units.get("RescaleSlope") or 1),
        float(units.get("RescaleIntercept") or 0),
    )
    return stored if (slope, intercept) == (1, 0) else stored.astype(np.float64) * slope + intercept


def _declared_padding(stored: Array, scan: pydicom.Dataset) -> BoolArray:
    first, last = scan.get("PixelPaddingValue"), scan.get("PixelPaddingRangeLimit")
    if not isinstance(first, int):
        return np.zeros(stored.shape, bool)
    # Files mix up signed and unsigned here, and write -2000 as 63536.
    ends = np.array([first, last if isinstance(last, int) else first]).astype(stored.dtype)
    return (ends.min() <= stored) & (stored <= ends.max())


def _without_padding(values: Array, padding: BoolArray, is_ct: bool) -> Array:
    """What lies outside the scanned field becomes air in CT, and otherwise the darkest real value."""
    if is_ct and values[0, 0] < _FLOOR and (padding.any() or np.ptp(values[0, :4]) == 0):
        # Padding is not always declared, and lossy compression smears its value.
        pieces, _ = ndimage.label(np.pad(values < _FLOOR, 1, constant_values=True))
        padding = padding | (pieces[1:-1, 1:-1] == 1)
    if padding.all() or not padding.any():
        return values
    darkest = values[~padding].min()
    return np.where(padding, max(darkest, _AIR) if is_ct and darkest < 0 else darkest, values)


def _grey(stored: Array, scan: pydicom.Dataset) -> Array:
    values = _in_units(stored, scan)
    if scan.PhotometricInterpretation == "MONOCHROME1":
        lowest = -(2 ** (scan.BitsStored - 1)) if scan.PixelRepresentation else 0
        ends = _in_units(np.array([lowest, lowest + 2**scan.BitsStored - 1]), scan)
        values = float(ends.sum()) - values
    values = _without_padding(values, _declared_padding(stored, scan), scan.get("Modality") == "CT")
    if values is stored or stored.dtype.kind == "f" or (values != np.floor(values)).any():
        return values
    for whole in (stored.dtype, np.dtype(np.int16), np.dtype(np.int32)):
        if np.iinfo(whole).min <= values.min() and values.max() <= np.iinfo(whole).max:
            return values.astype(whole)
    return values


def _require_image(header: pydicom.Dataset) -> None:
    if not (header.get("Rows") and header.get("Columns")):
        kind = uid.UID(
            header.get("SOPClassUID") or header.file_meta.get("MediaStorageSOPClassUID") or ""
        ).name
        if "Storage" not in kind or "Image" in kind:
            raise ValueError("it ends before its image")
        remedy = "Choose one of the scan's slices."
        if "Structure Set" in kind:
            remedy += " To use these outlines, export them as masks, for example from 3D Slicer."
        raise Refusal(f"is a DICOM {kind.partition(' Storage')[0]}, which holds no image. {remedy}")
    require_size(header.Rows, header.Columns)
    frames = int(header.get("NumberOfFrames") or 1)
    require_single(frames, "frames", "pydicom.dcmread(path).pixel_array")


def decode_dicom(file: BinaryIO) -> Decoded:
    _require_image(pydicom.dcmread(file, force=True, stop_before_pixels=True))
    file.seek(0)
    scan = pydicom.dcmread(file, force=True)
    pixels = _stored_pixels(scan)
    if pixels.shape[:2] != (scan.Rows, scan.Columns):
        raise ValueError("its pixels do not have the size that its header gives")
    if scan.PhotometricInterpretation == "PALETTE COLOR":
        return Decoded(strips(apply_color_lut(pixels, scan)), spacing=_spacing(scan))
    corner = pixels[:1, :1]
    has_units = (
        pixels.dtype.kind == "f"
        or scan.get("Modality") == "CT"
        or _in_units(corner, scan) is not corner
    )
    return Decoded(
        strips(pixels if pixels.ndim == 3 else _grey(pixels, scan)),
        full_scale=None if has_units else 2 ** (scan.BitsStored - scan.PixelRepresentation) - 1,
        spacing=_spacing(scan),
    )
