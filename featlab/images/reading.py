"""Reading an image or a mask from a file (lesson 00)."""

import errno
import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from featlab.images.colour import luma, over_white
from featlab.images.finding import find_object
from featlab.images.formats.decoded import Refusal
from featlab.images.formats.signatures import decoder_for
from featlab.validation import Array, BoolArray

type Source = str | os.PathLike[str] | BinaryIO

# EXIF orientation: whether to mirror left and right, then how many quarter turns counter-clockwise.
_UPRIGHT = {
    2: (True, 0),
    3: (False, 2),
    4: (True, 2),
    5: (True, 1),
    6: (False, 3),
    7: (True, 3),
    8: (False, 1),
}


class Picture(NamedTuple):
    """All that featlab takes from an image file."""

    pixels: Array
    """Upright grey or RGB, with alpha last if the file has it. `to_grey` and `find_object` take it."""
    full_scale: int | None
    """The greatest value that the file could hold. None for floats and units such as Hounsfield's."""
    spacing: tuple[float, float] | None
    """Millimetres from row to row and from column to column, if the file is DICOM and gives them."""


def _name(source: Source) -> str:
    return str(
        source if isinstance(source, str | os.PathLike) else getattr(source, "name", "The file")
    )


def _open(path: str | os.PathLike[str]) -> BinaryIO:
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser fails on "~draft.png")
    if file.is_dir():
        raise IsADirectoryError(
            f"{path} is a folder. List its images with featlab.images.image_files."
        )
    if not file.exists():
        where = "" if file.is_absolute() else f" The search began in {Path.cwd()}."
        raise FileNotFoundError(f"There is no file {path}.{where} Check its name and its folder.")
    return file.open("rb")


@contextmanager
def _decoding() -> Iterator[None]:
    """Blame the file for a decoder's error, unless the machine or the installation is at fault."""
    try:
        yield
    except Refusal, ImportError, MemoryError:
        raise
    # The decoders report damage with errors of a dozen types.
    except Exception as error:
        # A damaged offset gives EINVAL. Any other number comes from the disk.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise Refusal(
            f"is damaged or cut off ({str(error).strip().rstrip('.')}). Copy or export it again."
        ) from error


def _checked(strips: Iterable[Array]) -> Iterator[Array]:
    with _decoding():
        yield from strips


def _read(source: Source, convert: Callable[[Array], Array]) -> Picture:
    """The file's picture, converted a band at a time and then turned upright."""
    if isinstance(source, io.TextIOBase):
        raise ValueError(
            f"{_name(source)} is open as text. Open it with mode 'rb', or give its path."
        )
    if not (isinstance(source, str | os.PathLike) or hasattr(source, "read")):
        raise TypeError(f"Give a file's path or an open binary file, not {type(source).__name__}.")
    with _open(source) if isinstance(source, str | os.PathLike) else nullcontext(source) as file:
        try:
            decode = decoder_for(file)
            with _decoding():
                strips, orientation, full_scale, spacing = decode(file)
            pixels = np.concatenate([convert(strip) for strip in _checked(strips)])
        except Refusal as refusal:
            raise ValueError(f"{_name(source)} {refusal}") from refusal.__cause__
        except MemoryError as error:
            raise OSError(f"{_name(source)} does not fit in memory. Scale it down.") from error
    mirror, turns = _UPRIGHT.get(orientation, (False, 0))
    pixels = np.ascontiguousarray(np.rot90(pixels[:, ::-1] if mirror else pixels, turns))
    if isinstance(full_scale, str):
        full_scale = None if pixels.dtype.kind == "f" else int(np.iinfo(pixels.dtype).max)
    return Picture(pixels, full_scale, spacing)


def _grey(strip: Array) -> Array:
    return luma(over_white(strip))


def read_picture(path: Source) -> Picture:
    """A file's pixels with their colour and transparency, its full scale and its pixel spacing.

    >>> read_picture(io.BytesIO(b"P2 2 1 4095  0 300"))
    Picture(pixels=array([[  0, 300]], dtype=uint16), full_scale=4095, spacing=None)
    """
    return _read(path, np.asarray)


def read_spacing(path: Source) -> tuple[float, float] | None:
    """A DICOM file's (row, col) pixel spacing in millimetres, or None if the file gives none."""
    return read_picture(path).spacing


def read_image(path: Source, *, color: bool = False) -> Array:
    """A 2-D grey image at the depth that it was stored in, upright as a viewer shows it.

    `path` names a PNG, JPEG, HEIC, TIFF, DICOM or other image file, or is one open in binary mode.
    With color=True a colour file gives (rows, columns, 3) RGB; a grey file is still 2-D.
    Transparency is laid over white. DICOM values are in the scanner's units, with bright high.

    >>> read_image(io.BytesIO(b"P2 3 1 4095  0 300 4095"))
    array([[   0,  300, 4095]], dtype=uint16)
    """
    return _read(path, over_white if color else _grey).pixels


def read_mask(path: Source) -> BoolArray:
    """A mask that is True on the object, whether it is drawn dark, light or by transparency.

    The file may be a drawing, a mask or a photograph: see `featlab.images.find_object`.

    >>> read_mask(io.BytesIO(b"P2 5 1 255  255 255 0 0 255"))
    array([[False, False,  True,  True, False]])
    """
    pixels = read_picture(path).pixels
    if not np.isfinite(pixels).all():
        raise ValueError(
            f"{_name(path)} holds NaN or infinite values, so it is not a mask. Use read_image."
        )
    mask = find_object(pixels)
    if not mask.any():
        raise ValueError(
            f"{_name(path)} shows no object: it is one flat tone, or nothing stands out. Choose another file."
        )
    return mask
