"""Wavelet sub-bands and their energies (lesson 08)."""

from typing import NamedTuple

import numpy as np
import pywt
from numpy.typing import ArrayLike

from featlab.texture.variation import cropped_region, standard_scores
from featlab.validation import FloatArray, as_count, as_image


class SubBands(NamedTuple):
    """Four half-size images. Each detail is named for the edges that it responds to."""

    approximation: FloatArray
    horizontal: FloatArray
    vertical: FloatArray
    diagonal: FloatArray


class WaveletEnergies(NamedTuple):
    """Each detail's fraction of the variance, one number for each level, the finest first."""

    horizontal: FloatArray
    vertical: FloatArray
    diagonal: FloatArray


def haar_step(image: ArrayLike) -> SubBands:
    """Each 2×2 block [[a, b], [c, d]] as one sum and three differences (lesson 08).

    An odd last row or column is repeated. The result is that of `pywt.dwt2(image, "haar")`.

    >>> [band.item() for band in haar_step([[9, 7], [3, 1]])]
    [10.0, 6.0, 2.0, 0.0]
    """
    return _haar(as_image(image).astype(np.float64, copy=False))


def _haar(f: FloatArray) -> SubBands:
    if any(odd := [side % 2 for side in f.shape]):
        f = np.pad(f, [(0, extra) for extra in odd], "edge")
    a, b = f[0::2, 0::2], f[0::2, 1::2]
    c, d = f[1::2, 0::2], f[1::2, 1::2]
    return SubBands(
        approximation=(a + b + c + d) / 2,
        horizontal=(a + b - c - d) / 2,
        vertical=(a - b + c - d) / 2,
        diagonal=(a - b - c + d) / 2,
    )


def _mean_square(band: FloatArray) -> float:
    known = band[~np.isnan(band)]
    return float(known @ known) / max(known.size, 1)


def wavelet_energies(
    image: ArrayLike, mask: ArrayLike | None = None, *, wavelet: str = "haar", levels: int = 3
) -> WaveletEnergies:
    """The fraction of the variance in each sub-band, at levels 1 to `levels` (lesson 08).

    Each step divides what is left of the variance among its four bands, in proportion to their mean
    squares, so the fractions never add up to more than 1. `wavelet` is any of
    `pywt.wavelist(kind="discrete")`. If it is orthogonal and 2^levels divides both sides, a band's
    fraction is exactly Σ w² / (N σ²). Only coefficients made wholly from pixels in the mask count;
    a band with none, and any band of a flat image, has energy 0.

    >>> wavelet_energies([[0, 1, 0, 1]] * 4, levels=2).vertical
    array([1., 0.])
    """
    levels = as_count(levels, "levels", 1, 16)
    if wavelet not in pywt.wavelist(kind="discrete"):
        raise ValueError(f"There is no wavelet {wavelet!r}. Try 'haar', 'db2', 'sym4' or 'coif1'.")
    # NaN spreads to every coefficient that touches the outside.
    approximation = standard_scores(*cropped_region(image, mask), outside=np.nan)
    energies, left = np.empty((3, levels)), 1.0
    for level in range(levels):
        if wavelet == "haar":
            approximation, *details = _haar(approximation)
        else:
            approximation, details = pywt.dwt2(approximation, wavelet, "periodization")
        # An odd side repeats a row, and a mask drops some, so a step need not keep the total.
        squares = np.array([_mean_square(band) for band in (approximation, *details)])
        left, *energies[:, level] = left * squares / (squares.sum() or 1)
    return WaveletEnergies(*energies)
