"""Telling a few hot or dead pixels from a small object, by the histogram alone."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.levels import Histogram
from featlab.threshold.splits import all_splits
from featlab.threshold.steps import Scale, as_histogram

_FEW_PIXELS, _FEW_FRACTION, _MOST_FRACTION = 32, 1e-4, 0.005

type Scaled = tuple[Histogram, Scale]


def _bulk(histogram: Histogram, fraction: float) -> slice:
    """The levels that no wide gap separates from those left when `fraction` is cut off each end."""
    i, p = histogram
    low, high = p.cumsum().searchsorted([fraction * (1 + 1e-9), 1 - fraction * (1 + 1e-9)])
    span = i[high] - i[low]
    gaps = 1 + np.flatnonzero(np.diff(i) > max(span / 4, min(span, 1)))
    return slice(gaps[gaps <= low].max(initial=0), gaps[gaps > high].min(initial=i.size))


def _has_two_classes(histogram: Histogram) -> bool:
    """Whether a threshold explains 80% of the variance. Of one Gaussian's it explains 64%."""
    splits = all_splits(histogram)
    between, within = splits.between_class_variance(), splits.within_class_variance()
    return bool((between > 4 * (within + 1 / 12)).any())


def _without_strays(found: Scaled, recount: Callable[..., Scaled], fraction: float) -> Scaled:
    """Counted again until none is left: one far outlier can crowd all other floats into one bin."""
    low = -np.inf
    while (kept := _bulk(found[0], fraction)) != slice(0, found[0].p.size):
        values = found[1].values
        low = values[kept.start - 1] if kept.start else low
        try:
            found = recount(between=(low, values[kept.stop - 1]))
        except ValueError:  # The rest has one value, so the stray pixels are the object.
            break
    return found


def sound_histogram(
    image: ArrayLike | None, mask: ArrayLike | None, counts: ArrayLike | None
) -> Scaled:
    """`as_histogram`, without faulty pixels.

    Stray pixels, far from all the rest, are faulty if they are very few. Up to 0.5% of the image
    are too, provided that the rest holds two classes: otherwise they are the object.
    """
    recount = partial(as_histogram, image, mask, counts)
    whole = recount()
    bulk = _without_strays(whole, recount, _MOST_FRACTION)
    if bulk is whole or _has_two_classes(bulk[0]):
        return bulk
    few = max(_FEW_PIXELS / whole[1].pixels, _FEW_FRACTION)
    return _without_strays(whole, recount, min(few, _MOST_FRACTION))
