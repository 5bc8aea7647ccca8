"""The histogram of a region, and the numbers that describe it (lesson 01)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.levels import Histogram, Limits, count_levels, heights_above, quantize
from featlab.validation import Array, FloatArray, as_base, as_count, as_pixels


class Features(NamedTuple):
    """The kurtosis is the excess over a Gaussian's. A constant region has skewness and kurtosis 0."""

    mean: float
    variance: float
    skewness: float
    kurtosis: float
    energy: float
    entropy: float
    minimum: float
    maximum: float
    third_moment: float
    fourth_moment: float


def histogram(image: ArrayLike, mask: ArrayLike | None = None) -> Histogram:
    """p(r) = n(r) / n, for each level r that occurs inside the mask (lesson 01).

    >>> histogram([2, 2, 2, 7])
    Histogram(levels=array([2, 7]), p=array([0.75, 0.25]))
    """
    pixels = as_pixels(image, mask)
    levels, counts = count_levels(pixels)
    return Histogram(levels, counts / pixels.size)


def entropy(p: FloatArray, base: float) -> FloatArray:
    """-Σ p log p, along the last axis."""
    # The floor changes no term but 0 log 0, which it makes 0.
    return abs(np.vecdot(p, np.log2(np.maximum(p, 1e-300)))) / math.log2(as_base(base))


def central_moment(image: ArrayLike, order: int, mask: ArrayLike | None = None) -> float:
    """μn = Σ p(r) (r - m)^n, for any order n (lesson 01).

    >>> central_moment([1, 1, 1, 5], 3)
    6.0
    """
    order = as_count(order, "order", 0)
    pixels = as_pixels(image, mask)
    # Counting pays only where levels repeat. Otherwise each pixel is a level, with p = 1 / n.
    levels, counts = count_levels(pixels) if pixels.itemsize <= 2 else (pixels, None)
    distance = heights_above(levels, levels.min())
    distance -= np.average(distance, weights=counts)
    with np.errstate(over="ignore", invalid="ignore"):
        # Squared first, since NumPy is slow to raise a negative number to a power.
        power = np.square(distance) ** (order // 2)
        moment = float(np.average(power * distance if order % 2 else power, weights=counts))
    if not math.isfinite(moment):
        raise ValueError(f"Moment {order} is too large for a float. Scale the image down.")
    return moment


def features(
    image: ArrayLike,
    mask: ArrayLike | None = None,
    *,
    levels: int | None = None,
    limits: Limits | None = None,
    base: float = 2,
) -> Features:
    """The features of the histogram inside the mask (lesson 01).

    Skewness is μ3 / σ³ and kurtosis is μ4 / σ⁴ - 3. For energy and entropy every distinct value is
    a level, unless `levels` says how many equal bins to cut the range into: give it for floats
    and 16 bits, in which hardly any two pixels are equal. That range is `limits`, or else from the
    minimum to the maximum. `base` is that of the entropy's logarithm.

    >>> found = features([2, 2, 4, 4])
    >>> found.mean, found.variance, found.energy, found.entropy
    (3.0, 1.0, 0.5, 1.0)
    """
    if levels is None and limits is not None:
        raise ValueError("limits is the range to cut into bins. Pass levels too, such as 32.")
    return summarize(*histogram(image, mask), levels, limits, base)


def summarize(
    values: Array,
    p: Array,
    levels: int | None = None,
    limits: Limits | None = None,
    base: float = 2,
) -> Features:
    """The `features` of a histogram: distinct values in ascending order, and their probabilities."""
    # On a scale of 0 to 1, no power overflows or vanishes, and a large offset costs no precision.
    r = heights_above(values, values[0])
    span = float(r[-1])
    r /= span or 1
    mean = float(p @ r)
    distance = r - mean
    squared = distance**2
    mu2, mu3, mu4 = (float(p @ power) for power in (squared, squared * distance, squared**2))
    if levels is not None:
        p = np.bincount(quantize(values[None], levels, limits=limits)[0], p)
        p = p / p.sum()
    return Features(
        mean=float(values[0]) + mean * span,
        variance=mu2 * span**2,
        skewness=mu3 / mu2**1.5 if span else 0.0,
        kurtosis=mu4 / mu2**2 - 3 if span else 0.0,
        energy=float(p @ p),
        entropy=float(entropy(p, base)),
        minimum=values[0].item(),
        maximum=values[-1].item(),
        third_moment=mu3 * span**3,
        fourth_moment=mu4 * span**4,
    )
