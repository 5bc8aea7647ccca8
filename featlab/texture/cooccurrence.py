"""The grey-level co-occurrence matrix (GLCM), its histograms and its ten features (lesson 07)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.compiling import kernel
from featlab.images.directions import NEIGHBOURS
from featlab.images.levels import Limits, quantize, robust_limits
from featlab.statistical.histograms import entropy
from featlab.validation import Array, FloatArray, IntArray, as_count, as_mask, as_numbers, as_region

ANGLES = (0, 45, 90, 135)
MAX_LEVELS = 4096

_STEPS = {45 * digit: step for digit, step in enumerate(NEIGHBOURS.tolist())}


def offset(angle: int, distance: int = 1) -> tuple[int, int]:
    """The (row, col) step from a pixel to its partner. A diagonal moves `distance` along both.

    >>> offset(45, 2)
    (-2, 2)
    """
    distance = as_count(distance, "distance", 1, 2**31)
    if np.ndim(angle) or angle not in _STEPS:
        raise ValueError(
            f"angle must be one of {', '.join(map(str, _STEPS))}, in degrees, not {angle!r}. "
            "For the four directions at once, use glcm_directions."
        )
    down, right = _STEPS[angle]
    return down * distance, right * distance


def number_levels(
    image: ArrayLike, mask: ArrayLike | None, levels: int | None, limits: Limits | None
) -> tuple[Array, int]:
    """The image as levels 0 to L - 1, and L. Pixels outside the mask get the spare level L."""
    if levels is None:
        if limits is not None:
            raise ValueError("limits is the range to cut into bins. Pass levels too, such as 32.")
        grey, inside = as_region(image, mask)
        values = grey if inside is None else grey[inside]
        size = int(values.max()) + 1
        if grey.dtype.kind == "f" or size > 256 or values.min() < 0:
            raise ValueError(
                f"Only integers from 0 to 255 are counted as stored, and this is {grey.dtype} from "
                f"{values.min():g} to {values.max():g}. Pass levels, such as levels=32."
            )
    else:
        size = as_count(levels, "levels", 1, MAX_LEVELS)
        grey = quantize(image, size, mask, limits=limits)
    if mask is None:
        return np.ascontiguousarray(grey, np.min_scalar_type(size - 1)), size
    numbered = grey.astype(np.min_scalar_type(size), order="C")
    numbered[~as_mask(mask)] = size
    return numbered, size


@kernel
def _count_pairs(grey: Array, down: int, right: int, counts: Array) -> None:
    """Add 1 to counts[q, r] for each pixel of level q whose partner has level r."""
    (rows, cols), size = grey.shape, len(counts)
    left, width = max(0, -right), max(0, cols - abs(right))
    for row in range(max(0, -down), rows - max(0, down)):
        pixels, partners = grey[row, left:], grey[row + down, left + right :]
        for col in range(width):
            q, r = pixels[col], partners[col]
            if q < size and r < size:  # Both are inside the mask.
                counts[q, r] += 1


def _count_directions(
    grey: Array, size: int, angles: tuple[int, ...], distance: int, symmetric: bool
) -> IntArray:
    """One matrix for each angle, from the result of `number_levels`. Some may be empty."""
    matrices = np.empty((len(angles), size, size), np.int64)
    for angle, matrix in zip(angles, matrices, strict=True):
        counts = np.zeros((size, size), np.int32)
        _count_pairs(grey, *offset(angle, distance), counts)
        matrix[:] = counts + counts.T if symmetric else counts
    return matrices


def _require_pairs(counts: IntArray, angles: tuple[int, ...], distance: int) -> IntArray:
    for angle, matrix in zip(angles, counts, strict=True):
        if not matrix.max():
            raise ValueError(
                f"There are no pairs of pixels at {angle}° and distance {distance}: the image or "
                "its mask is too small that way. Try a shorter distance or another angle."
            )
    return counts


def glcm(
    image: ArrayLike,
    *,
    angle: int = 0,
    distance: int = 1,
    levels: int | None = None,
    limits: Limits | None = None,
    mask: ArrayLike | None = None,
    symmetric: bool = False,
) -> IntArray:
    """counts[q, r] is the number of pixels of level q whose partner has level r (lesson 07).

    The partner lies `distance` steps away at `angle` degrees, counter-clockwise on screen. Both
    pixels must be inside the mask. `symmetric` also counts each pair backwards.

    Without `levels`, integers from 0 to 255 are counted as stored, and the matrix runs from 0 to
    the highest of them. With it, `limits` or else the range of the masked values is cut into that
    many equal bins.

    >>> image = [[1, 1, 2, 2], [1, 1, 2, 2], [3, 3, 1, 1], [3, 3, 1, 1]]
    >>> glcm(image, angle=45)[1:, 1:]
    array([[2, 2, 0],
           [0, 1, 0],
           [2, 1, 1]])
    """
    grey, size = number_levels(image, mask, levels, limits)
    counts = _count_directions(grey, size, (angle,), distance, symmetric)
    return _require_pairs(counts, (angle,), distance)[0]


def glcm_directions(
    image: ArrayLike,
    *,
    distance: int = 1,
    levels: int | None = None,
    limits: Limits | None = None,
    mask: ArrayLike | None = None,
    symmetric: bool = False,
) -> IntArray:
    """The `glcm` at each of `ANGLES`, 0°, 45°, 90° and 135°, as a stack of four (lesson 07).

    >>> glcm_directions([[0, 1], [0, 1]])[:, 0, 1]
    array([2, 1, 0, 0])
    """
    grey, size = number_levels(image, mask, levels, limits)
    counts = _count_directions(grey, size, ANGLES, distance, symmetric)
    return _require_pairs(counts, ANGLES, distance)


def _as_counts(counts: ArrayLike) -> Array:
    """A co-occurrence matrix, or a stack of them, with some pairs in each."""
    array = as_numbers(counts, "co-occurrence matrix")
    if array.ndim not in (2, 3) or array.shape[-1] != array.shape[-2]:
        raise ValueError(
            f"A co-occurrence matrix has shape (L, L), and a stack (n, L, L), not {array.shape}. "
            "Make one with glcm(image), or take [:, :, 0, 0] of scikit-image's result."
        )
    highest = array.max(axis=(-2, -1))
    if not (array.min() >= 0 and np.isfinite(highest).all()):
        raise ValueError("Counts must be finite and not negative. Make them with glcm(image).")
    if not highest.all():
        raise ValueError("The co-occurrence matrix holds no pairs. Try a shorter distance.")
    return array


def _normalized(counts: ArrayLike) -> FloatArray:
    """H(q, r) = counts[q, r] / the number of pairs."""
    array = _as_counts(counts)
    return array / array.sum(axis=(-2, -1), keepdims=True, dtype=np.float64)


def marginals(counts: ArrayLike) -> tuple[FloatArray, FloatArray]:
    """H_m(q) = Σ_r H(q, r) and H_m(r) = Σ_q H(q, r): the histograms of pixels and of partners.

    >>> marginals([[3, 1], [0, 0]])
    (array([1., 0.]), array([0.75, 0.25]))
    """
    H = _normalized(counts)
    return H.sum(axis=-1), H.sum(axis=-2)


def difference_histogram(counts: ArrayLike) -> FloatArray:
    """H_d(s) = Σ H(q, r) over |q - r| = s, from s = 0 (lesson 07).

    >>> 9 * difference_histogram([[2, 2, 0], [0, 1, 0], [2, 1, 1]])
    array([4., 3., 2.])
    """
    H = _normalized(counts)
    q, r = np.indices(H.shape[-2:])
    return _group_sums(H.reshape(*H.shape[:-2], -1), np.abs(q - r).ravel())


def _group_sums(values: FloatArray, groups: IntArray) -> FloatArray:
    """Along the last axis, add up the values that have the same group number."""
    sums = [np.bincount(groups, row) for row in values.reshape(-1, groups.size)]
    return np.reshape(sums, (*values.shape[:-1], -1))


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
    q, r, H = _occupied_cells(_as_counts(counts))
    s = np.abs(q - r)
    H_d = _group_sums(H, s.astype(int))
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
    counts = _count_directions(grey, size, ANGLES, distance, symmetric=True)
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
    if limits is None and levels is not None:
        limits = robust_limits(image, mask)
    numbered, size = number_levels(image, mask, levels, limits)
    return GLCMFeatures(*mean_features(numbered, size, distance).tolist())
