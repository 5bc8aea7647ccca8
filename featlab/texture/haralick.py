"""The chapter's ten features of a co-occurrence matrix (lesson 07)."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.texture.cooccurrence import (
    ANGLES,
    as_counts,
    count_directions,
    group_sums,
    number_levels,
)
from featlab.validation import Array, FloatArray, as_base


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


Average = Callable[[FloatArray], FloatArray]
Tally = Callable[[FloatArray], tuple[FloatArray, FloatArray]]


def ten_features(q: FloatArray, r: FloatArray, average: Average, tally: Tally) -> GLCMFeatures:
    """`average(f)` is Σ f H; `tally(f)` is the entropy and ASM of the histogram of f.

    Whoever supplies those two decides what H is: one matrix, or that of every window at once.
    """
    s = np.abs(q - r)
    mean_q, mean_r = average(q), average(r)
    sigma_q, sigma_r = _deviation(average(q**2), mean_q), _deviation(average(r**2), mean_r)
    entropy, asm = tally(q * (r.max() + 1) + r)  # a different number for each cell (q, r)
    difference_entropy, difference_asm = tally(s)
    return GLCMFeatures(
        entropy=entropy,
        asm=asm,
        contrast=average(s**2),
        idm=average(1 / (1 + s**2)),
        correlation=_correlation(average(q * r) - mean_q * mean_r, sigma_q * sigma_r),
        mean=mean_q,
        deviation=sigma_q,
        difference_entropy=difference_entropy,
        difference_asm=difference_asm,
        difference_mean=average(s),
    )


def _deviation(mean_square: FloatArray, mean: FloatArray) -> FloatArray:
    variance = mean_square - mean**2
    # Below this it is rounding error, and a flat patch must have no deviation at all.
    return np.sqrt(np.where(variance > 1e-14 * mean_square, variance, 0))


def _correlation(covariance: FloatArray, sigmas: FloatArray) -> FloatArray:
    """A flat patch is perfectly predictable, so its 0/0 is taken as 1."""
    return np.divide(covariance, sigmas, out=np.ones_like(sigmas), where=sigmas > 0).clip(-1, 1)


def _entropy_and_asm(counts: FloatArray) -> tuple[float, float]:
    p = counts / counts.sum()
    # The floor changes no term but 0 log 0, which it makes 0.
    log_p = np.maximum(p, 1e-300)
    return abs(np.vecdot(p, np.log(log_p, out=log_p))), np.vecdot(p, p)


def glcm_features(counts: ArrayLike, *, base: float = 10) -> GLCMFeatures:
    """The ten features of a co-occurrence matrix, or of each in a stack (lesson 07).

    Row q stands for level q, from 0. Counts or shares will do. `base` is that of the logarithm
    in the entropies. See `GLCMFeatures` for the formulas.

    >>> found = glcm_features([[2, 2, 0], [0, 1, 0], [2, 1, 1]])
    >>> round(found.entropy, 4), round(found.contrast, 4)
    (0.7536, 1.2222)
    """
    array, log_base = as_counts(counts), math.log(as_base(base))
    size = array.shape[-1]
    cells = array.reshape(-1, size * size)
    occupied = np.flatnonzero(cells.max(axis=0) > 0)
    pairs = np.empty((len(cells), occupied.size))
    for row, matrix in zip(pairs, cells, strict=True):
        row[:] = matrix.take(occupied)
    total = pairs.sum(axis=1)

    def tally(values: FloatArray) -> tuple[FloatArray, FloatArray]:
        all_differ = (values[1:] > values[:-1]).all()
        sums = pairs if all_differ else group_sums(pairs, values.astype(np.int64))
        entropy, asm = np.transpose([_entropy_and_asm(row) for row in sums])
        return entropy / log_base, asm

    q = np.floor(occupied / size)
    r = occupied - q * size
    found = ten_features(q, r, lambda values: pairs @ values / total, tally)
    return found if array.ndim == 3 else GLCMFeatures(*(feature.item() for feature in found))


def features_by_direction(grey: Array, size: int, distance: int) -> FloatArray:
    """Ten rows, and a column for each direction with pairs; with none, those of a flat patch."""
    counts = count_directions(grey, size, ANGLES, distance, symmetric=True)
    counts = counts[counts.any(axis=(1, 2))]
    return np.array(glcm_features(counts if len(counts) else [[[1]]]))


def region_features(
    image: ArrayLike, mask: ArrayLike | None = None, *, distance: int = 1, levels: int | None = 32
) -> GLCMFeatures:
    """The ten features of a region, averaged over the directions in which it has pairs.

    The matrices are symmetric, so a quarter turn or a mirror changes nothing. The region's own
    range is cut into `levels` bins, so neither do its brightness and numeric type. A region with
    no pairs, such as one pixel, counts as flat: ASMs, IDM and correlation 1, and the rest 0.

    >>> region_features([[0, 9, 0, 9]], levels=2).contrast
    1.0
    """
    found = features_by_direction(*number_levels(image, levels, mask), distance)
    return GLCMFeatures(*found.mean(axis=1).tolist())
