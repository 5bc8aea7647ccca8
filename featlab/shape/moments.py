"""Moments, from the raw sums to Hu's seven invariants (lesson 05).

Moment pq is entry [p, q] of a 4x4 array, with x = col and y = -row. For many regions at once, the
array has a third axis.
"""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.runs import Runs
from featlab.validation import Array, FloatArray, as_mask, as_numbers

_ORDER = np.add.outer(np.arange(4), np.arange(4))
_BINOMIAL = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 2, 1, 0], [1, 3, 3, 1]])
_POWER_LEFT = np.tril(np.subtract.outer(np.arange(4), np.arange(4)))


@numba.njit(cache=True, fastmath={"reassoc", "contract"})
def _sum_rows(f: Array, x: FloatArray, sums: FloatArray) -> None:
    """sums[p, row] = Σ x^p f, along each row."""
    for row in range(f.shape[0]):
        s0 = s1 = s2 = s3 = 0.0
        for col in range(f.shape[1]):
            # The second term is 0, unless the pixel is NaN or infinite: then so are the sums.
            weight = (1.0 if f[row, col] else 0.0) + 0 * f[row, col]
            s0 += weight
            s1 += weight * x[col]
            s2 += weight * x[col] * x[col]
            s3 += weight * x[col] * x[col] * x[col]
        sums[0, row], sums[1, row], sums[2, row], sums[3, row] = s0, s1, s2, s3


class RowSums:
    """One pass over a mask, from which its moments about any point follow."""

    def __init__(self, mask: ArrayLike) -> None:
        f = as_numbers(mask, "mask")
        f = np.ascontiguousarray(f if f.ndim == 2 else as_mask(f))
        self._middle, self._sums = f.shape[1] // 2, np.empty((4, len(f)))
        x = np.arange(f.shape[1], dtype=np.float64) - self._middle
        _sum_rows(f.view(np.uint8) if f.dtype == bool else f, x, self._sums)
        if not self._sums[0].sum() > 0:
            as_mask(f)  # It says whether the mask is empty or not finite.

    def about(self, x0: float, y0: float) -> FloatArray:
        """Σ Σ (x - x0)^p (y - y0)^q f(x, y), with (x - x0)^p expanded by the binomial theorem."""
        # A whole number of columns first, which keeps the large sums exact; then the fraction.
        whole, sums = round(x0), self._sums
        for shift in (whole - self._middle, x0 - whole):
            sums = _BINOMIAL * float(-shift) ** _POWER_LEFT @ sums
        return sums @ np.vander(-np.arange(sums.shape[1]) - y0, 4, increasing=True)

    def centroid(self) -> tuple[float, float]:
        counts, xs = self._sums[:2]
        area = counts.sum()
        return float(counts @ np.arange(len(counts)) / area), float(
            (xs.sum() + self._middle * area) / area
        )

    def central(self) -> FloatArray:
        row, col = self.centroid()
        return _without_rounding(self.about(col, -row))


def _without_rounding(mu: FloatArray) -> FloatArray:
    """Where symmetry makes a moment 0, give 0 and not 1e-12 of either sign."""
    radius = np.sqrt((mu[2, 0] + mu[0, 2]) / mu[0, 0])
    typical = mu[0, 0] * np.power.outer(radius, _ORDER).T
    return np.where(np.abs(mu) > 1e-11 * typical, mu, 0.0)


def raw_moments(mask: ArrayLike) -> FloatArray:
    """m[p, q] = Σ Σ x^p y^q f(x, y), where f is 1 inside the mask, for p, q up to 3 (lesson 05).

    >>> raw_moments([[0, 1, 1]])[:, 0]
    array([2., 3., 5., 9.])
    """
    return RowSums(mask).about(0.0, 0.0) + 0.0


def centroid(mask: ArrayLike) -> tuple[float, float]:
    """The balance point x̄ = m10 / m00, ȳ = m01 / m00, given as (row, col) (lesson 05).

    >>> centroid([[0, 1, 1]])
    (0.0, 1.5)
    """
    return RowSums(mask).centroid()


def central_moments(mask: ArrayLike) -> FloatArray:
    """μ[p, q] = Σ Σ (x - x̄)^p (y - ȳ)^q f(x, y), which moving leaves unchanged (lesson 05).

    >>> mu = central_moments(np.ones((2, 4)))
    >>> print(mu[2, 0], mu[0, 2])
    10.0 2.0
    """
    return RowSums(mask).central()


def region_moments(runs: Runs) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The centroids' rows and columns, and the central moments, of many regions at once."""
    n, middle = (runs.stop - runs.start).astype(float), (runs.start + runs.stop - 1) / 2
    row, col = runs.total(n * runs.row) / runs.total(n), runs.total(n * middle) / runs.total(n)
    x, y = middle - runs.spread(col), runs.spread(row) - runs.row
    # The sums of x^p along a run of n pixels, from its middle x and its variance v.
    v = (n * n - 1) / 12
    along_runs = n, n * x, n * (x * x + v), n * x * (x * x + 3 * v)
    y_powers = 1, y, y * y, y * y * y
    mu = np.array([[runs.total(sums * power) for power in y_powers] for sums in along_runs])
    return row, col, _without_rounding(mu)


def normalize_moments(mu: FloatArray) -> FloatArray:
    """η_pq = μ_pq / μ00^γ, with γ = (p + q) / 2 + 1."""
    return mu / np.power.outer(mu[0, 0], _ORDER / 2 + 1).T


def normalized_moments(mask: ArrayLike) -> FloatArray:
    """η[p, q] = μ[p, q] / μ00^((p + q) / 2 + 1), which scaling leaves unchanged too (lesson 05).

    >>> print(normalized_moments(np.ones((2, 4)))[2, 0])
    0.15625
    """
    return normalize_moments(central_moments(mask))


def hu_invariants(eta: FloatArray) -> FloatArray:
    """φ1 to φ7, from the normalised moments."""
    stretch, shear = eta[2, 0] - eta[0, 2], 2 * eta[1, 1]
    a, b = eta[3, 0] - 3 * eta[1, 2], 3 * eta[2, 1] - eta[0, 3]
    c, d = eta[3, 0] + eta[1, 2], eta[2, 1] + eta[0, 3]
    phi1 = eta[2, 0] + eta[0, 2]
    phi2 = stretch**2 + shear**2
    phi3 = a**2 + b**2
    phi4 = c**2 + d**2
    phi5 = a * c * (c**2 - 3 * d**2) + b * d * (3 * c**2 - d**2)
    phi6 = stretch * (c**2 - d**2) + 2 * shear * c * d
    phi7 = b * c * (c**2 - 3 * d**2) - a * d * (3 * c**2 - d**2)
    return np.array([phi1, phi2, phi3, phi4, phi5, phi6, phi7]) + 0.0


def hu_moments(mask: ArrayLike) -> FloatArray:
    """Hu's φ1 to φ7, which moving, scaling and turning leave unchanged (lesson 05).

    A mirror changes the sign of φ7. Since y points up, that sign is the opposite of OpenCV's.

    >>> hu_moments([[1, 0, 0], [1, 0, 0], [1, 0, 0], [1, 1, 1]])[:2].round(6)
    array([0.319444, 0.043403])
    """
    return hu_invariants(normalized_moments(mask))


class Ellipse(NamedTuple):
    """The axes are full lengths. `angle` is the major one's, above -90 and up to 90 degrees."""

    centroid_row: float
    centroid_col: float
    major_axis: float
    minor_axis: float
    eccentricity: float
    angle: float


def ellipse_of(mu: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
    """The major and minor axes, eccentricity and angle, from the central moments."""
    mean = (mu[2, 0] + mu[0, 2]) / (2 * mu[0, 0])
    stretch, shear = (mu[2, 0] - mu[0, 2]) / (2 * mu[0, 0]), mu[1, 1] / mu[0, 0]
    stretch = np.where(np.abs(stretch) > 1e-11 * mean, stretch, 0.0)
    swing = np.hypot(stretch, shear)
    most, least = mean + swing, np.maximum(mean - swing, 0)
    eccentricity = np.sqrt((most - least) / np.where(most > 0, most, 1))
    angle = np.degrees(np.arctan2(shear, stretch)) / 2
    return 4 * np.sqrt(most), 4 * np.sqrt(least), eccentricity, angle


def equivalent_ellipse(mask: ArrayLike) -> Ellipse:
    """The ellipse with the region's centroid, and its variance in every direction (lesson 05).

    Each axis is four standard deviations long, and tan 2θ = 2 μ11 / (μ20 - μ02). Pixels count as
    points, so a line has a minor axis of 0. With equal axes there is no direction: the angle is 0.

    >>> equivalent_ellipse([[0, 1], [1, 0]]).angle
    45.0
    """
    sums = RowSums(mask)
    return Ellipse(*sums.centroid(), *map(float, ellipse_of(sums.central())))
