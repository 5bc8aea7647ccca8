"""A texture as a primitive and a rule for placing it, and the way back (lesson 08)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from featlab.texture.variation import standard_scores
from featlab.validation import Array, FloatArray, IntArray, as_count, as_image, as_real, as_shape

# A repeat is a peak of the match that is this high, and this far above the lowest match before it.
_LEAST_MATCH = 0.2
# Multiples of the period match about as well as it does, and by chance a little better.
_NEARLY_BEST = 0.85


class Period(NamedTuple):
    """In pixels, and not always whole. None where the image does not repeat."""

    down: float | None
    across: float | None


type Periods = tuple[float | None, float | None]


def _as_steps(period: Periods, shape: tuple[int, ...]) -> list[float]:
    """The period down and across, with the side of `shape` in place of None."""
    if np.array(period, object).shape != (2,):
        raise ValueError(f"period must be (down, across), such as (24, 32), not {period!r}.")
    return [
        side if step is None else as_real(step, "A period", at_least=1, below=np.inf)
        for step, side in zip(period, shape, strict=True)
    ]


def _places(length: int, period: float, side: int) -> IntArray:
    """Where each of `length` pixels falls in a primitive that is `side` pixels long."""
    return np.floor(np.arange(length) * side / period + 0.5).astype(np.int64) % side


def tile(primitive: ArrayLike, shape: tuple[int, int], period: Periods = (None, None)) -> Array:
    """f[row, col] = primitive[row mod its height, col mod its width] (lesson 08).

    A `period` stretches the primitive, to the nearest pixel, so as to repeat that often.

    >>> tile([[1, 2]], (2, 5))
    array([[1, 2, 1, 2, 1],
           [1, 2, 1, 2, 1]])
    """
    cell = as_image(primitive)
    rows, cols = map(
        _places, as_shape(shape), _as_steps(period, cell.shape), cell.shape, strict=True
    )
    return cell[np.ix_(rows, cols)]


def self_match(image: ArrayLike, axis: int) -> FloatArray:
    """m(d) = 2 Σ a b / Σ (a² + b²), for pixels a and b that are d apart along `axis` (lesson 08).

    Each line's own mean is taken off first. This is an autocorrelation that never passes 1, and
    reaches it only if a = b throughout. Axis 0 is down, and 1 is across.

    >>> self_match([[0, 1, 0, 1]], axis=1).round(6)
    array([ 1., -1.,  1., -1.])
    """
    z = standard_scores(as_image(image), None)
    lines = z if as_count(axis, "axis", 0, 1) else np.ascontiguousarray(z.T)
    lines -= lines.mean(axis=1, keepdims=True)
    length = lines.shape[1]
    size = fft.next_fast_len(2 * length, real=True)
    spectra = fft.rfft(lines, size)
    products = fft.irfft((spectra.real**2 + spectra.imag**2).sum(axis=0), size)[:length]
    squares = (lines**2).sum(axis=0)
    both = (squares.cumsum() + squares[::-1].cumsum())[::-1]
    return np.divide(2 * products, both, out=np.ones(length), where=both > 1e-14 * z.size)


def _refine(match: FloatArray, whole: int) -> float:
    """The period within half a pixel of `whole` whose multiples match best."""
    multiples = np.arange(1, min(max(len(match) // (2 * whole), 1), 50) + 1)
    # Nearest first, so that a tie leaves the period whole.
    periods = whole + np.array(sorted(range(-50, 51), key=abs)) / 100
    fits = np.interp(np.outer(periods, multiples), np.arange(len(match)), match)
    return round(float(periods[fits.sum(axis=1).argmax()]), 2)


def _first_repeat(match: FloatArray) -> float | None:
    shifts = np.arange(1, len(match) // 2 + 1)
    if (exact := shifts[match[shifts] > 1 - 1e-9]).size:
        return float(exact[0])
    shifts = shifts[shifts < len(match) - 1]
    before, here, after = match[shifts - 1], match[shifts], match[shifts + 1]
    lowest = np.minimum.accumulate(match)[shifts].clip(0)
    peak = (here > before) & (here >= after) & (here - lowest >= _LEAST_MATCH)
    if not peak.any():
        return None
    before, here, after = before[peak], here[peak], after[peak]
    # The top of the parabola through three points: the true peak may lie between two pixels.
    heights = here + (after - before) ** 2 / (8 * (2 * here - before - after))
    return _refine(match, shifts[peak][np.argmax(heights >= _NEARLY_BEST * heights.max())])


def find_period(image: ArrayLike) -> Period:
    """The shortest shifts, down and across, that lay the image on itself (lesson 08).

    An exact repeat is taken if there is one. Otherwise it is the first peak of `self_match` that
    is nearly as high as any. The image must hold two periods, and its pattern must be upright.

    >>> find_period(tile([[0, 0, 9], [0, 5, 0]], (8, 8)))
    Period(down=2.0, across=3.0)
    """
    return Period(*(_first_repeat(self_match(image, axis)) for axis in (0, 1)))


def recover_primitive(image: ArrayLike, period: Periods) -> FloatArray:
    """Cut the image into tiles, from its top left corner, and average them (lesson 08).

    The primitive's sides are the periods, rounded down. With None, that side is the image's.

    >>> recover_primitive([[1, 8, 3, 6]], (None, 2))
    array([[2., 7.]])
    """
    grey = as_image(image)
    steps = _as_steps(period, grey.shape)
    if np.greater(steps, grey.shape).any():
        raise ValueError(f"A period of {tuple(period)} does not fit in {grey.shape}. Shorten it.")
    height, width = int(steps[0]), int(steps[1])
    rows, cols = _places(len(grey), steps[0], height), _places(grey.shape[1], steps[1], width)
    sums = np.bincount((rows[:, None] * width + cols).ravel(), grey.ravel())
    return sums.reshape(height, width) / np.outer(np.bincount(rows), np.bincount(cols))


def center_primitive(primitive: ArrayLike) -> Array:
    """The same tiling's primitive, cut so that whatever differs from the background is central.

    >>> center_primitive([[9, 0, 0, 0, 0, 9]])
    array([[0, 0, 9, 9, 0, 0]])
    """
    cell = as_image(primitive)
    z = standard_scores(cell, None)
    weight = (z - np.median(z)) ** 2
    for axis, side in enumerate(cell.shape):
        # The two ends of a tile meet, so the centre of mass is taken round a circle.
        angle = np.angle(weight.sum(axis=1 - axis) @ np.exp(2j * np.pi * np.arange(side) / side))
        cell = np.roll(cell, round((side - 1) / 2 - angle * side / (2 * np.pi)), axis)
    return cell
