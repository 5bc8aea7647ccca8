"""TIFF, in the colour models that scanners, microscopes and editors write."""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
import tifffile
from PIL import Image
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, PLANARCONFIG

from featlab.images.colour import rounded_like, strips, white_level
from featlab.images.formats.decoded import Decoded, Refusal, require_single, require_size
from featlab.images.formats.overrides import diverted_log
from featlab.validation import Array, as_numbers

_CHANNELS = {
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.PALETTE: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.YCBCR: 3,
    PHOTOMETRIC.SEPARATED: 4,
}
_ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
# With these, a strip that lacks pixels decodes short, so a wrong byte count alone does no harm.
_SELF_CHECKING = (
    COMPRESSION.NONE,
    COMPRESSION.LZW,
    COMPRESSION.PACKBITS,
    COMPRESSION.ADOBE_DEFLATE,
)
_LOADER = "tifffile.imread(path)"


def _only_page(tiff: tifffile.TiffFile) -> Any:
    """The one full-sized page, among any thumbnails and pyramid levels."""
    # A few pages are enough to tell a stack, which may have thousands.
    pages = [page.aspage() for page in islice(tiff.pages, 32)]
    if not pages:
        raise ValueError("it has no pages")
    largest = max(pages, key=lambda page: page.imagelength * page.imagewidth)
    area = largest.imagelength * largest.imagewidth
    if tiff.is_dng or (largest.is_reduced and largest.subifds):
        raise Refusal("is a camera's raw file. Export it as JPEG, PNG or an ordinary TIFF.")
    full = [
        page
        for page in pages
        if 3 * page.imagelength * page.imagewidth > area and not (page.is_reduced or page.is_mask)
    ]
    if len(full) > 1:
        require_single(len(tiff.pages) - len(pages) + len(full), "pages", _LOADER)
    slices = (tiff.imagej_metadata or {}).get("images", largest.imagedepth)
    require_single(slices, "slices", _LOADER)
    return largest


def _photometric(page: Any) -> Any:
    """What the values mean, where the tag is missing or says only how ImageJ displays them."""
    if "PhotometricInterpretation" not in page.tags and page.bitspersample != 1:
        return PHOTOMETRIC.RGB if page.samplesperpixel in (3, 4) else PHOTOMETRIC.MINISBLACK
    if page.is_imagej and _CHANNELS.get(page.photometric) == 1:
        return PHOTOMETRIC.MINISBLACK
    return page.photometric


def _require_true_alpha(page: Any, samples: Array) -> None:
    """Unless told otherwise, tifffile tags any four planes as RGB and alpha."""
    unusual = page.planarconfig == PLANARCONFIG.SEPARATE or samples.itemsize > 1
    if (
        page.is_shaped
        and unusual
        and page.extrasamples == (EXTRASAMPLE.UNASSALPHA,)
        and samples.shape[2] == 4
    ):
        opaque, clear = samples[..., 3] == white_level(samples), samples[..., 3] == 0
        if not opaque.any() or (opaque | clear).mean() < 0.5:
            raise Refusal(
                "is tagged as colour with transparency, but may be a stack of 4 grey planes. Save the one "
                f"that you want as a file of its own, or take it from the array that {_LOADER} gives."
            )


def _require_readable(page: Any, file_size: int) -> None:
    require_size(page.imagelength, page.imagewidth)
    if page.photometric not in _CHANNELS or page.dtype is None or page.dtype.kind == "c":
        raise Refusal("holds neither grey, RGB, palette nor CMYK pixels. Save it as grey or RGB.")
    channels = page.samplesperpixel - sum(extra in _ALPHAS for extra in page.extrasamples)
    if _CHANNELS[page.photometric] == 1 or channels > 4:
        require_single(channels, "channels", _LOADER)
    end = max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True)))
    if max(page.dataoffsets) >= file_size or (
        end > file_size and page.compression not in _SELF_CHECKING
    ):
        raise ValueError("pixels are missing")


def _refuse_padding(record: logging.LogRecord) -> None:
    """tifffile fills a short strip or tile with zeros, and says so only by logging an error."""
    if record.levelno >= logging.ERROR:
        raise ValueError("pixels are missing")


def _stretched(samples: Array, bits: Any) -> Array:
    """Fewer than 8 bits are spread over 0 to 255, as in a PNG."""
    if isinstance(bits, int) and bits < 8:
        return (samples.astype(np.uint16) * 255 // (2**bits - 1)).astype(np.uint8)
    return samples


def _inverted(grey: Array, bits: int) -> Array:
    if grey.dtype.kind == "f":
        finite = grey[np.isfinite(grey)]
        return finite.min() + finite.max() - grey if finite.size else grey
    return ~grey if grey.dtype.kind == "i" else 2 ** max(bits, 8) - 1 - grey


def _tones(page: Any, samples: Array) -> Array:
    """Grey or RGB from a band of the page's colour channels."""
    if page.photometric == PHOTOMETRIC.PALETTE:
        # Entries have 16 bits, though some programs write 8 there.
        palette = page.colormap >> 8 if page.colormap.max() > 255 else page.colormap
        return palette.T.astype(np.uint8).take(samples[..., 0], axis=0)
    if page.photometric == PHOTOMETRIC.SEPARATED:
        white = white_level(samples)
        return rounded_like((white - samples[..., :3]) * (1 - samples[..., 3:] / white), samples)
    decoded_as_rgb = page.compression in (COMPRESSION.JPEG, COMPRESSION.OJPEG)
    if page.photometric == PHOTOMETRIC.YCBCR and not decoded_as_rgb:
        size = samples.shape[1::-1]
        return np.asarray(Image.frombytes("YCbCr", size, samples.tobytes()).convert("RGB"))
    return samples


def _with_alpha(tones: Array, alpha: Array, premultiplied: bool) -> Array:
    if premultiplied:
        white = white_level(alpha)
        plain = np.divide(tones, alpha / white, out=np.zeros(tones.shape), where=alpha > 0)
        tones = rounded_like(np.minimum(plain, white), tones)
    return np.dstack([tones, alpha])


def _strips(page: Any, samples: Array) -> Iterator[Array]:
    channels = _CHANNELS[page.photometric]
    extra = page.extrasamples[0] if page.extrasamples else None
    for strip in strips(samples):
        tones = _tones(page, strip[..., :channels])
        if extra in _ALPHAS:
            alpha = strip[..., channels : channels + 1]
            yield _with_alpha(tones, alpha, extra == EXTRASAMPLE.ASSOCALPHA)
        else:
            yield tones[..., 0] if tones.shape[2] == 1 else tones


def decode_tiff(file: BinaryIO) -> Decoded:
    with tifffile.TiffFile(file, name="image.tif") as tiff:
        page = _only_page(tiff)
        page.photometric = _photometric(page)
        _require_readable(page, tiff.filehandle.size)
        with diverted_log("tifffile", _refuse_padding):
            # Unsqueezed, the axes are always (plane, depth, row, column, sample).
            planes = page.asarray(squeeze=False)[:, 0]
        samples = as_numbers(np.moveaxis(planes, 0, -1).reshape(*planes.shape[1:3], -1))
        _require_true_alpha(page, samples)
        if page.photometric != PHOTOMETRIC.PALETTE:
            samples = _stretched(samples, page.bitspersample)
        if page.photometric == PHOTOMETRIC.MINISWHITE:
            samples[..., 0] = _inverted(samples[..., 0], page.bitspersample)
        decoded = Decoded(_strips(page, samples), page.tags.valueof("Orientation", 1))
        if page.bitspersample in (10, 12, 14) and page.photometric != PHOTOMETRIC.PALETTE:
            return decoded._replace(full_scale=2**page.bitspersample - 1)
        return decoded
