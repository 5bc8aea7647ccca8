"""The chapter's ten features of a co-occurrence matrix (lesson 07)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.levels import Limits, robust_limits
from featlab.statistical.histograms import entropy
from featlab.texture.cooccurrence import (
    ANGLES,
    as_counts,
    count_directions,
    group_sums,
    number_levels,
)
from featlab.validation import Array, FloatArray, as_region


class GLCMFeatures(NamedTuple):
    """Each is a float for one matrix, an array for a stack, and an image for `glcm_maps`.

    H is the normalised matrix, and H_d the histogram of the differences s = |q - r|.
    """

    entropy: Any  # -Σ H log H
    asm: Any  # Σ H², the angular second moment
    contrast: Any  # Σ (q - r)² H
    idm: Any  # Σ H / (1 + (q - r)²), the inverse difference moment
    correlation: Any  # Σ (q - μ_q)(r - μ_r) H / (σ_q σ_r), and 1 if either σ is 0
    mean: Any  # μ_q = Σ q H
    deviation: Any  # σ_q = √Σ (q - μ_q)² H
    difference_entropy: Any  # -Σ H_d log H_d
    difference_asm: Any  # Σ H_d²
    difference_mean: Any  # Σ s H_d


def glcm_features(counts: ArrayLike, *, base: float = 10) -> GLCMFeatures:
    """The ten features of a co-occurrence matrix, or of each in a stack (lesson 07).

    Row q stands for level q, from 0. It may hold counts or probabilities. `base` is that of the logarithm
    in the entropies.

    >>> found = glcm_features([[2, 2, 0], [0, 1, 0], [2, 1, 1]])
    >>> round(found.entropy, 4), round(found.contrast, 4)
    (0.7536, 1.2222)
    """
    q, r, H = _occupied_cells(as_counts(counts))
    s = np.abs(q - r)
    H_d = group_sums(H, s.astype(int))
    mean_q, mean_r = H @ q, H @ r
    sigma_q, sigma_r = _deviation(H @ q**2, mean_q), _deviation(H @ r**2, mean_r)
    found = GLCMFeatures(
        entropy=entropy(H, base),
        asm=np.vecdot(H, H),
        contrast=H @ s**2,
        idm=H @ (1 / (1 + s**2)),
        correlation=_correlation(H @ (q * r) - mean_q * mean_r, sigma_q * sigma_r),
        mean=mean_q,
        deviation=sigma_q,
        difference_entropy=entropy(H_d, base),
        difference_asm=np.vecdot(H_d, H_d),
        difference_mean=H @ s,
    )
    return found if H.ndim == 2 else GLCMFeatures(*map(float, found))


def _occupied_cells(counts: Array) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The row q, column r and probability H of each cell that holds pairs. The rest add to no sum."""
    size = counts.shape[-1]
    cells = np.flatnonzero(counts.reshape(-1, size * size).max(axis=0) > 0)
    H = counts.reshape(*counts.shape[:-2], -1).take(cells, axis=-1).astype(np.float64)
    H /= H.sum(axis=-1, keepdims=True)
    q = np.floor(cells / size)
    return q, cells - q * size, H


def _deviation(mean_square: FloatArray, mean: FloatArray) -> FloatArray:
    variance = mean_square - mean**2
    # Below this it is rounding error, and a flat patch must have no deviation at all.
    return np.sqrt(np.where(variance > 1e-14 * mean_square, variance, 0))


def _correlation(covariance: FloatArray, sigmas: FloatArray) -> FloatArray:
    """A flat patch is perfectly predictable, so its 0/0 is taken as 1."""
    return np.divide(covariance, sigmas, out=np.ones_like(sigmas), where=sigmas > 0).clip(-1, 1)


def mean_features(grey: Array, size: int, distance: int) -> FloatArray:
    """The ten, averaged over the directions with pairs; with none, those of a flat patch."""
    counts = count_directions(grey, size, ANGLES, distance, symmetric=True)
    counts = counts[counts.any(axis=(1, 2))]
    return np.array(glcm_features(counts if len(counts) else [[[1]]])).mean(axis=1)


def region_features(
    image: ArrayLike,
    mask: ArrayLike | None = None,
    *,
    distance: int = 1,
    levels: int | None = 32,
    limits: Limits | None = None,
) -> GLCMFeatures:
    """The ten features of a region, averaged over the directions in which it has pairs.

    The matrices are symmetric, so a rotation by 90° or a reflection changes nothing. The region's
    `robust_limits` are cut into `levels` bins, so neither do its brightness, its numeric type or a
    few faulty pixels. Give `limits` for the same bins across a study. A region with no pairs, such
    as one pixel, counts as flat: ASMs, IDM and correlation 1, and the rest 0.

    >>> region_features([[0, 9, 0, 9]], levels=2).contrast
    1.0
    """
    grey, inside = as_region(image, mask)
    if limits is None and levels is not None:
        limits = robust_limits(grey, inside)
    numbered, size = number_levels(grey, inside, levels, limits)
    return GLCMFeatures(*mean_features(numbered, size, distance).tolist())
