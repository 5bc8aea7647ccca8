"""One row of numbers that describes a texture to a classifier (lessons 07, 08 and 16)."""

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.levels import Limits, count_levels, robust_limits
from featlab.statistical.histograms import summarize
from featlab.texture.cooccurrence import GLCMFeatures, mean_features, number_levels
from featlab.texture.variation import cropped_region
from featlab.texture.wavelets import WaveletEnergies, wavelet_energies
from featlab.validation import Array, FloatArray

_DISTANCES = (1, 4)
_WAVELET_LEVELS = 5
_PERCENTILES = (5, 25, 50, 75, 95)
# Added before each logarithm, so that an empty band is not infinitely far from a faint one.
_FLOOR = 1e-4

FEATURE_NAMES = (
    *(f"{name}_d{distance}" for distance in _DISTANCES for name in GLCMFeatures._fields),
    *(
        f"log_{band}_energy_{level + 1}"
        for band in WaveletEnergies._fields
        for level in range(_WAVELET_LEVELS)
    ),
    "skewness",
    "log_kurtosis",
    "log_relative_deviation",
    *(f"score_percentile_{percent}" for percent in _PERCENTILES),
)


def _histogram_shape(pixels: Array) -> FloatArray:
    levels, counts = count_levels(pixels)
    r = levels.astype(np.float64)
    r /= np.abs(r).max() or 1
    mean, variance, skewness, kurtosis, *_ = summarize(r, counts / pixels.size)
    if not variance:
        return np.array([0, 0, np.log(_FLOOR), *np.zeros(len(_PERCENTILES))])
    # Over the root mean square, since the mean of a signed image may be 0.
    relative_deviation = np.sqrt(variance / (variance + mean**2))
    shape = skewness, np.log(kurtosis + 3), np.log(relative_deviation + _FLOOR)
    ranks = np.multiply(_PERCENTILES, pixels.size - 1) / 100
    below, above = r[counts.cumsum().searchsorted([np.floor(ranks), np.ceil(ranks)], "right")]
    percentiles = below + ranks % 1 * (above - below)
    return np.append(shape, (percentiles - mean) / np.sqrt(variance))


def feature_vector(
    image: ArrayLike,
    mask: ArrayLike | None = None,
    *,
    levels: int = 32,
    limits: Limits | None = None,
) -> FloatArray:
    """43 finite numbers, named by `FEATURE_NAMES`. Standardise them before measuring distances.

    They are the ten `region_features` at distances 1 and 4, the Haar `wavelet_energies` of five
    levels, and the shape of the histogram. Multiplying the image by a positive number changes
    none, so neither does its numeric type. Only the wavelet energies tell rows from columns.

    Values are first clipped to `limits`, or else to the region's `robust_limits`, and the
    co-occurrence matrices cut that range into `levels` bins.

    >>> feature_vector(np.eye(8)).shape == (len(FEATURE_NAMES),)
    True
    """
    grey, inside = cropped_region(image, mask)
    limits = robust_limits(grey, inside) if limits is None else limits
    numbered, size = number_levels(grey, inside, levels, limits)
    grey = np.clip(grey, *limits)
    energies = wavelet_energies(grey, inside, levels=_WAVELET_LEVELS)
    return np.concatenate(
        [
            *(mean_features(numbered, size, distance) for distance in _DISTANCES),
            np.log(np.ravel(energies) + _FLOOR),
            _histogram_shape(grey.ravel() if inside is None else grey[inside]),
        ]
    )
