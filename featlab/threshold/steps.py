"""An image's histogram in grey-level steps, which is the same for every numeric type."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.compiling import kernel
from featlab.images.levels import Histogram, Limits, count_levels
from featlab.validation import Array, FloatArray, as_finite, as_pixels

MAX_STEPS = 65535
CONTINUOUS_BINS = 4096


class Scale(NamedTuple):
    """The way back from a histogram's steps to the image's own units."""

    values: Array  # of each occupied level; of a bin, its largest pixel
    origin: float  # the value of step 0
    spacing: float  # the value of one step
    pixels: float  # how many were counted
    stored_levels: int | None  # 256 for an 8-bit image, or the length of given counts


def as_histogram(
    image: ArrayLike | None,
    mask: ArrayLike | None,
    counts: ArrayLike | None,
    between: Limits | None = None,
) -> tuple[Histogram, Scale]:
    """The histogram in steps above its lowest level; of only the values `between` two, if given."""
    if counts is not None and image is None and mask is None:
        given = as_finite(counts, "counts array")
        if given.ndim != 1 or given.size > MAX_STEPS + 1 or given.min() < 0 or not given.any():
            raise ValueError(
                "counts must be one row of up to 65,536 pixel counts, none negative and not all zero, "
                "such as numpy.bincount(image.ravel())."
            )
        values = np.flatnonzero(given)
        if between:
            values = values[(values > between[0]) & (values <= between[1])]
        return _in_steps(values, given[values], given.size)
    if counts is not None or image is None:
        raise ValueError("Give either an image (with a mask if you wish) or counts=, but not both.")
    pixels = as_pixels(image, mask)
    if between:
        pixels = pixels[(pixels > between[0]) & (pixels <= between[1])]
    if pixels.itemsize <= 2 or pixels.size < 4096:
        return _in_steps(*count_levels(pixels), 256 if pixels.dtype == np.uint8 else None)
    tallies, tops = _bin(pixels, pixels.min(), pixels.max())
    occupied = np.flatnonzero(tallies > 0)
    return _in_steps(tops.take(occupied), tallies.take(occupied))


@kernel
def _bin(pixels: Array, low: float, high: float) -> tuple[Array, Array]:
    """Counts in bins so fine that 16-bit levels never share one, and each bin's largest pixel."""
    counts, tops = np.zeros(MAX_STEPS + 1, np.int32), np.full(MAX_STEPS + 1, low, pixels.dtype)
    scale = MAX_STEPS / max(np.float64(high) - np.float64(low), 1e-300)
    for i in range(pixels.size):
        index = np.uint16((np.float64(pixels[i]) - np.float64(low)) * scale + 0.5)
        counts[index] += 1
        tops[index] = max(tops[index], pixels[i])
    return counts, tops


def _in_steps(
    values: Array, counts: Array, stored_levels: int | None = None
) -> tuple[Histogram, Scale]:
    """The values on their own grid if they have one, and otherwise in equal bins."""
    if values.size < 2:
        raise ValueError(
            f"No threshold exists: every pixel has the value {values[0]}. "
            "Use an image, or a mask, that holds at least two different values."
        )
    low, span = float(values[0]), values[-1].item() - values[0].item()
    if values.dtype.kind != "f" and span <= MAX_STEPS:
        heights = (values - values[0]).view(f"u{values.itemsize}")
        steps = heights / (1 if np.diff(heights).min() == 1 else np.gcd.reduce(heights))
    else:
        fraction = np.subtract(values, low, dtype=np.float64) / span
        steps = _whole_steps(fraction, single_precision=2.4e-7 * max(-low, low + span) / span)
        if not steps.size:
            bins = np.rint(fraction * (CONTINUOUS_BINS - 1))
            last = np.flatnonzero(np.append(bins[1:] != bins[:-1], True))
            values, steps = values[last], bins[last]
            counts = np.add.reduceat(counts, np.append(0, last[:-1] + 1))
    pixels = float(counts.sum())
    scale = Scale(values, low, span / float(steps[-1]), pixels, stored_levels)
    return Histogram(steps, counts / pixels), scale


def _whole_steps(fraction: FloatArray, single_precision: float) -> FloatArray:
    """Fractions of the range as steps on the coarsest grid that holds them all; empty if none does."""
    gaps = np.diff(fraction)
    for steps_in_smallest_gap in range(1, min(255, int(gaps.min() * (MAX_STEPS + 4096))) + 1):
        count = np.rint(gaps * steps_in_smallest_gap / gaps.min()).sum()
        steps, tolerance = np.rint(fraction * count), min(0.05, single_precision * count)
        if count <= MAX_STEPS and np.abs(steps - fraction * count).max() <= tolerance:
            return steps
    return np.empty(0)
