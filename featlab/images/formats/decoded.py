"""What every decoder gives back, and the reasons that they share for refusing a file."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from featlab.validation import MAX_PIXELS, Array


class Decoded(NamedTuple):
    """Bands of rows in grey or RGB, perhaps with alpha last, and the EXIF orientation, 1 to 8."""

    strips: Iterable[Array]
    orientation: int = 1
    full_scale: int | Literal["that of the type"] | None = "that of the type"
    spacing: tuple[float, float] | None = None


class Refusal(ValueError):
    """A sound file that is not one readable image. The message goes on from the file's name."""


def require_size(rows: int, cols: int) -> None:
    if rows * cols > MAX_PIXELS:
        raise Refusal(
            f"has {cols:,} × {rows:,} pixels, which is over the limit of {MAX_PIXELS:,}. "
            "Crop it or scale it down."
        )


def require_single(count: int, parts: str, loader: str) -> None:
    if count > 1:
        raise Refusal(
            f"is a stack of {count:,} {parts}, not one image. Save the one that you want as a file "
            f"of its own, or take it from the array that {loader} gives."
        )
