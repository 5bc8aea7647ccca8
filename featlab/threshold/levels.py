"""The histogram that a threshold is searched on, the same for every numeric type."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike

from featlab.images.levels import count_levels
from featlab.validation import Array, FloatArray, IntArray, as_numbers, as_pixels, require_finite

MAX_STEPS = 65535
CONTINUOUS_BINS = 4096


class Histogram(NamedTuple):
    """The occupied levels of an image. They lie on a grid, whose spacing is one grey-level step."""

    values: Array  # in the image's units; of a bin, its largest pixel
    steps: FloatArray  # the same levels, in steps above the lowest
    p: FloatArray  # the share of the pixels at each
    origin: float  # the value of step 0
    spacing: float  # the value of one step
    stored_levels: int | None  # 256 for an 8-bit image, or the length of given counts

    def grid(self) -> tuple[Array, IntArray]:
        """Every level that results are reported at, and where the occupied ones are among them."""
        if self.stored_levels:
            return np.arange(self.stored_levels), self.values
        occupied = self.steps.astype(np.int64)
        levels = self.origin + self.spacing * np.arange(occupied[-1] + 1)
        if self.values.dtype.kind != "f" and self.spacing.is_integer():
            # As a float, the greatest 64-bit value rounds up to one that cannot be cast back.
            levels[occupied] = 0
            levels = levels.round().astype(self.values.dtype)
        levels[occupied] = self.values
        return levels, occupied


@numba.njit(cache=True)
def _bin(pixels: Array, low: float, high: float) -> tuple[Array, Array]:
    """Counts in bins so fine that 16-bit levels never share one, and each bin's largest pixel."""
    counts, tops = np.zeros(MAX_STEPS + 1, np.int32), np.full(MAX_STEPS + 1, low, pixels.dtype)
    scale = MAX_STEPS / (high / 2 - low / 2)
    for i in range(pixels.size):
        index = np.uint16((np.float64(pixels[i]) / 2 - low / 2) * scale + 0.5)
        counts[index] += 1
        tops[index] = max(tops[index], pixels[i])
    return counts, tops


def _integer_steps(values: Array) -> FloatArray:
    offsets = (values - values[0]).view(f"u{values.itemsize}")
    neighbours = (offsets[1:] - offsets[:-1]).min() == 1
    return offsets / (1 if neighbours else np.gcd.reduce(offsets))


def _whole_steps(values: Array, share: FloatArray) -> FloatArray | None:
    """The values as steps on the coarsest grid that holds them all, if there is such a grid."""
    gaps = np.diff(share)
    low, high = float(values[0]), float(values[-1])
    single_precision = 1.2e-7 * max(abs(low), abs(high)) / (high / 2 - low / 2)
    for steps_in_smallest_gap in range(1, min(255, int(gaps.min() * (MAX_STEPS + 4096))) + 1):
        count = np.rint(gaps * steps_in_smallest_gap / gaps.min()).sum()
        steps = np.rint(share * count)
        if count <= MAX_STEPS and np.abs(steps - share * count).max() <= min(
            0.05, single_precision * count
        ):
            return steps
    return None


def _continuous_steps(values: Array, counts: Array) -> tuple[Array, FloatArray, Array]:
    """The values, steps and counts on their own grid if they have one, and otherwise in bins."""
    share = np.multiply(values, 0.5, dtype=np.float64)
    share -= share[0]
    share /= share[-1]
    if (steps := _whole_steps(values, share)) is not None:
        return values, steps, counts
    bins = np.rint(share * (CONTINUOUS_BINS - 1))
    last = np.flatnonzero(np.append(bins[1:] != bins[:-1], True))
    return values[last], bins[last], np.add.reduceat(counts, np.append(0, last[:-1] + 1))


def _on_grid(values: Array, counts: Array, stored_levels: int | None = None) -> Histogram:
    if values.size < 2:
        raise ValueError(
            f"No threshold exists: every pixel has the value {values[0]}. "
            "Use an image, or a mask, that holds at least two different values."
        )
    low, high = float(values[0]), float(values[-1])
    if values.dtype.kind != "f" and int(values[-1]) - int(values[0]) <= MAX_STEPS:
        steps = _integer_steps(values)
    else:
        values, steps, counts = _continuous_steps(values, counts)
    spacing = (high / 2 - low / 2) / float(steps[-1]) * 2
    return Histogram(
        values, steps, counts / counts.sum(dtype=np.float64), low, spacing, stored_levels
    )


def _from_counts(counts: ArrayLike) -> Histogram:
    given = as_numbers(counts, "counts array").astype(np.float64)
    require_finite(given, "counts array")
    if given.ndim != 1 or given.size > MAX_STEPS + 1 or given.min() < 0 or not given.any():
        raise ValueError(
            "counts must be one row of up to 65,536 pixel counts, none negative and not all zero, "
            "such as numpy.bincount(image.ravel())."
        )
    occupied = np.flatnonzero(given)
    return _on_grid(occupied, given[occupied], given.size)


def as_histogram(
    image: ArrayLike | None, mask: ArrayLike | None, counts: ArrayLike | None
) -> Histogram:
    if counts is not None and image is None and mask is None:
        return _from_counts(counts)
    if counts is not None or image is None:
        raise ValueError("Give either an image (with a mask if you wish) or counts=, but not both.")
    pixels = as_pixels(image, mask)
    if pixels.itemsize <= 2 or pixels.size < 4096:
        return _on_grid(*count_levels(pixels), 256 if pixels.dtype == np.uint8 else None)
    low, high = pixels.min(), pixels.max()
    if not float(high) / 2 - float(low) / 2 > 1e-300:
        return _on_grid(*count_levels(pixels))
    counts, tops = _bin(pixels, low, high)
    occupied = np.flatnonzero(counts > 0)
    return _on_grid(tops.take(occupied), counts.take(occupied))
