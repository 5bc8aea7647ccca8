"""A table's grey-level statistics, which mean the same for any numeric type and ignore hot pixels."""

import numpy as np
from scipy import ndimage

from featlab import statistical
from featlab.images.levels import Limits, robust_limits
from featlab.validation import Array, BoolArray

# A larger patch of extreme values is something in the picture, not a fault of the sensor.
_LARGEST_FAULT = 4


def robust_statistics(
    grey: Array, inside: BoolArray | None, levels: int, limits: Limits | None
) -> statistical.Features:
    """`statistical.features`, with energy and entropy over `levels` bins of the robust range.

    Specks that lie further outside that range than it is wide are left out as faulty, unless they
    are within `limits`.

    >>> grey = np.tile([10, 20], (10, 5))
    >>> grey[0, 0] = 4095
    >>> robust_statistics(grey, None, 32, None).maximum
    20
    """
    low, high = robust_limits(grey, inside)
    bins = (low, high) if limits is None else limits
    found = statistical.features(grey, inside, levels=levels, limits=bins)
    least, most = min(2 * low - high, bins[0]), max(2 * high - low, bins[1])
    if least <= found.minimum and found.maximum <= most:
        return found
    sound = np.ones(grey.shape, bool) if inside is None else inside.copy()
    extreme = sound & ((grey < least) | (grey > most))
    patches = ndimage.label(extreme, np.ones((3, 3)))[0][extreme]
    sound[extreme] = np.bincount(patches)[patches] > _LARGEST_FAULT
    return statistical.features(grey, sound, levels=levels, limits=bins)
