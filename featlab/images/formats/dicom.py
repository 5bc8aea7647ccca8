"""DICOM, in the scanner's own units, with bright high."""

from typing import BinaryIO

import imagecodecs
import numpy as np
import pydicom
from pydicom import uid
from pydicom.encaps import get_frame
from pydicom.pixels import apply_color_lut, apply_modality_lut, convert_color_space

from featlab.images.colour import strips
from featlab.images.formats.decoded import Decoded, Refusal, require_single, require_size
from featlab.validation import Array, as_numbers

# Common in hospital archives; pydicom decodes these only with plug-ins that featlab does not need.
_CODECS = {
    uid.JPEGLossless: "jpeg8_decode",
    uid.JPEGLosslessSV1: "jpeg8_decode",
    uid.JPEGExtended12Bit: "jpeg8_decode",
    uid.JPEGLSLossless: "jpegls_decode",
    uid.JPEGLSNearLossless: "jpegls_decode",
    uid.HTJ2KLossless: "jpeg2k_decode",
    uid.HTJ2KLosslessRPCL: "jpeg2k_decode",
    uid.HTJ2K: "jpeg2k_decode",
}
# For files with no header, by (implicit value representation, little-endian).
_PLAIN_SYNTAXES: dict[tuple[bool | None, bool | None], uid.UID] = {
    (True, True): uid.ImplicitVRLittleEndian,
    (False, True): uid.ExplicitVRLittleEndian,
    (False, False): uid.ExplicitVRBigEndian,
}


def _decompressed(scan: pydicom.Dataset, codec: str) -> Array:
    frame = get_frame(scan.PixelData, 0, number_of_frames=1)
    pixels = getattr(imagecodecs, codec)(frame)
    if scan.SamplesPerPixel == 3:
        if pixels.shape != (scan.Rows, scan.Columns, 3):
            pixels = np.moveaxis(pixels, 0, -1)
        if codec == "jpegls_decode" and scan.PhotometricInterpretation == "YBR_FULL":
            return convert_color_space(pixels, "YBR_FULL", "RGB")
    if scan.PixelRepresentation == 1:
        # The codecs know nothing of signs: spread the top stored bit over the unused ones.
        unused = 8 * pixels.itemsize - scan.BitsStored
        return (pixels.view(f"i{pixels.itemsize}") << unused) >> unused
    return pixels


def _stored_pixels(scan: pydicom.Dataset) -> Array:
    if not scan.file_meta.get("TransferSyntaxUID"):
        scan.file_meta.TransferSyntaxUID = _PLAIN_SYNTAXES[scan.original_encoding]
    syntax = scan.file_meta.TransferSyntaxUID
    if syntax in _CODECS:
        return _decompressed(scan, _CODECS[syntax])
    try:
        return as_numbers(scan.pixel_array)
    except RuntimeError as error:
        raise Refusal(
            f"holds pixels that could not be decoded as {syntax.name}. "
            "Export it from a DICOM viewer without compression."
        ) from error


def _rescaling(scan: pydicom.Dataset) -> pydicom.Dataset:
    """The part of the file that gives its units. Enhanced DICOM keeps that in a group."""
    for name in ("SharedFunctionalGroupsSequence", "PerFrameFunctionalGroupsSequence"):
        for group in scan.get(name) or ():
            if group.get("PixelValueTransformationSequence"):
                return group.PixelValueTransformationSequence[0]
    return scan


def _in_units(stored: Array, scan: pydicom.Dataset) -> Array:
    if scan.get("ModalityLUTSequence"):
        return apply_modality_lut(stored.astype(np.int64), scan)
    units = _rescaling(scan)
    slope, intercept = (
        float(units.get("RescaleSlope") or 1),
        float(units.get("RescaleIntercept") or 0),
    )
    return stored if (slope, intercept) == (1, 0) else stored.astype(np.float64) * slope + intercept


def _grey(stored: Array, scan: pydicom.Dataset) -> Array:
    values = _in_units(stored, scan)
    if scan.PhotometricInterpretation == "MONOCHROME1":
        lowest = -(2 ** (scan.BitsStored - 1)) if scan.PixelRepresentation else 0
        ends = _in_units(np.array([lowest, lowest + 2**scan.BitsStored - 1]), scan)
        values = float(ends.sum()) - values
    if values is stored or stored.dtype.kind == "f" or (values != np.floor(values)).any():
        return values
    for whole in (stored.dtype, np.dtype(np.int16), np.dtype(np.int32)):
        if np.iinfo(whole).min <= values.min() and values.max() <= np.iinfo(whole).max:
            return values.astype(whole)
    return values


def decode_dicom(file: BinaryIO) -> Decoded:
    header = pydicom.dcmread(file, force=True, stop_before_pixels=True)
    if not (header.get("Rows") and header.get("Columns")):
        raise Refusal(
            "is a DICOM file with no image: a report, a plan, an index, or a file that was cut off. "
            "Choose one of the scan's slices."
        )
    require_size(header.Rows, header.Columns)
    frames = int(header.get("NumberOfFrames") or 1)
    require_single(frames, "frames", "pydicom.dcmread(path).pixel_array")
    file.seek(0)
    scan = pydicom.dcmread(file, force=True)
    pixels = _stored_pixels(scan)
    if pixels.shape[:2] != (scan.Rows, scan.Columns):
        raise ValueError("its pixels do not have the size that its header gives")
    if scan.PhotometricInterpretation == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, scan)
    return Decoded(strips(pixels if pixels.ndim == 3 else _grey(pixels, scan)))
