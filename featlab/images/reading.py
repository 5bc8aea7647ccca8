"""Reading an image or a mask from a file (lesson 00)."""

import io
import os
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

import numpy as np

from featlab.images.colour import luma, over_white
from featlab.images.finding import find_object
from featlab.images.formats.decoded import Refusal
from featlab.images.formats.signatures import decode
from featlab.validation import Array, BoolArray

Source = str | os.PathLike[str] | BinaryIO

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


def _read(source: Source, convert: Callable[[Array], Array]) -> Array:
    """The file's pixels, converted a band at a time and then turned upright."""
    if isinstance(source, io.TextIOBase):
        raise ValueError(
            f"{_name(source)} is open as text. Open it with mode 'rb', or give its path."
        )
    if not (isinstance(source, str | os.PathLike) or hasattr(source, "read")):
        raise TypeError(f"Give a file's path or an open binary file, not {type(source).__name__}.")
    with _open(source) if isinstance(source, str | os.PathLike) else nullcontext(source) as file:
        try:
            strips, orientation = decode(file)
            pixels = np.concatenate([convert(strip) for strip in strips])
        except Refusal as refusal:
            raise ValueError(f"{_name(source)} {refusal}") from refusal.__cause__
        except MemoryError as error:
            raise OSError(f"{_name(source)} does not fit in memory. Scale it down.") from error
        # The decoders report damage with errors of a dozen types.
        except Exception as error:
            raise ValueError(
                f"{_name(source)} is damaged or cut off ({str(error).rstrip('.')}). Copy or export it again."
            ) from error
    mirror, turns = _UPRIGHT.get(orientation, (False, 0))
    return np.ascontiguousarray(np.rot90(pixels[:, ::-1] if mirror else pixels, turns))


def _grey(strip: Array) -> Array:
    return luma(over_white(strip))


def read_image(path: Source, *, color: bool = False) -> Array:
    """A 2-D grey image at the depth that it was stored in, upright as a viewer shows it.

    `path` names a PNG, JPEG, TIFF, BMP, GIF, WebP, PGM or DICOM file, or is one open in binary mode.
    With color=True a colour file gives (rows, columns, 3) RGB; a grey file is still 2-D.
    Transparency is laid over white. DICOM values are in the scanner's units, with bright high.

    >>> read_image(io.BytesIO(b"P2 3 1 4095  0 300 4095"))
    array([[   0,  300, 4095]], dtype=uint16)
    """
    return _read(path, over_white if color else _grey)


def read_mask(path: Source) -> BoolArray:
    """A mask that is True on the object, whether it is drawn dark, light or by transparency.

    The background is the tone that holds most of the border, the corners and the area.

    >>> read_mask(io.BytesIO(b"P2 5 1 255  255 255 0 0 255"))
    array([[False, False,  True,  True, False]])
    """
    layers = _read(path, np.asarray)
    if not np.isfinite(layers).all():
        raise ValueError(
            f"{_name(path)} holds NaN or infinite values, so it is not a mask. Use read_image."
        )
    mask = find_object(layers)
    if not mask.any():
        raise ValueError(
            f"{_name(path)} is one flat tone, so it shows no object. Choose another file."
        )
    return mask
