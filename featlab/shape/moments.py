"""Moments, from the raw sums to Hu's seven invariants and matching by them (lesson 05).

Moment pq is entry [p, q] of a 4x4 array, with x = col and y = -row. For many regions at once, the
array has a third axis. `spacing` is a pixel's size in millimetres, as one number or (row, col).
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.compiling import kernel
from featlab.shape.outline_points import as_spacing
from featlab.shape.runs import Runs
from featlab.validation import Array, BoolArray, FloatArray, as_mask

_P, _Q = np.indices((4, 4))


# Adding in any order lets the processor take several pixels at once.
@partial(kernel, fastmath={"reassoc", "contract"})
def _moments_about(f: BoolArray, x0: float, y0: float) -> FloatArray:
    """m[p, q] = Σ Σ (x - x0)^p (y - y0)^q f(x, y), summed first along each row."""
    m = np.zeros((4, 4))
    x, y = np.arange(f.shape[1]) - x0, -np.arange(f.shape[0]) - y0
    for row in range(len(y)):
        s0 = s1 = s2 = s3 = 0.0
        for col in range(len(x)):
            weight = 1.0 if f[row, col] else 0.0
            s0 += weight
            s1 += weight * x[col]
            s2 += weight * x[col] * x[col]
            s3 += weight * x[col] * x[col] * x[col]
        for p, along_row in enumerate((s0, s1, s2, s3)):
            y_to_the_q = 1.0
            for q in range(4):
                m[p, q] += along_row * y_to_the_q
                y_to_the_q *= y[row]
    return m


def raw_moments(mask: ArrayLike) -> FloatArray:
    """m[p, q] = Σ Σ x^p y^q f(x, y), where f is 1 inside the mask, for p, q up to 3 (lesson 05).

    >>> raw_moments([[0, 1, 1]])[:, 0]
    array([2., 3., 5., 9.])
    """
    return _moments_about(np.ascontiguousarray(as_mask(mask)), 0.0, 0.0)


def _centroid(f: BoolArray) -> tuple[float, float]:
    m = _moments_about(f, 0.0, 0.0)
    return float(0 - m[0, 1] / m[0, 0]), float(m[1, 0] / m[0, 0])


def centroid(mask: ArrayLike) -> tuple[float, float]:
    """The balance point x̄ = m10 / m00, ȳ = m01 / m00, given as (row, col) (lesson 05).

    >>> centroid([[0, 1, 1]])
    (0.0, 1.5)
    """
    return _centroid(np.ascontiguousarray(as_mask(mask)))


def _about_centroid(mask: BoolArray) -> tuple[float, float, FloatArray]:
    """The centroid's row and column, and the moments about it."""
    f = np.ascontiguousarray(mask)
    row, col = _centroid(f)
    return row, col, _moments_about(f, col, -row)


def central_moments(mask: ArrayLike, *, spacing: ArrayLike | None = None) -> FloatArray:
    """μ[p, q] = Σ Σ (x - x̄)^p (y - ȳ)^q f(x, y), which moving leaves unchanged (lesson 05).

    >>> mu = central_moments(np.ones((2, 4)))
    >>> print(mu[2, 0], mu[0, 2])
    10.0 2.0
    """
    return _in_units(_about_centroid(as_mask(mask))[2], spacing)


def region_moments(runs: Runs, spacing: ArrayLike | None = None) -> tuple[Array, Array, Array]:
    """The centroids' rows and columns, and the central moments, of many regions at once."""
    (rows, cols), mu = np.empty((2, len(runs.label))), np.empty((4, 4, len(runs.label)))
    for k, (box, mask) in enumerate(runs.masks()):
        row, col, mu[:, :, k] = _about_centroid(mask)
        rows[k], cols[k] = box[0].start + row, box[1].start + col
    return rows, cols, _in_units(mu, spacing)


def _in_units(mu: FloatArray, spacing: ArrayLike | None) -> FloatArray:
    """Central moments in the spacing's units. Where symmetry makes one 0, it is 0 and not ±1e-12."""
    radius = np.sqrt((mu[2, 0] + mu[0, 2]) / mu[0, 0])
    typical = mu[0, 0] * np.power.outer(radius, _P + _Q).T
    dy, dx = as_spacing(spacing)
    return (np.where(abs(mu) > 1e-11 * typical, mu, 0.0).T * (dx**_P * dy**_Q * dx * dy).T).T


def normalize_moments(mu: FloatArray) -> FloatArray:
    """η_pq = μ_pq / μ00^γ, with γ = (p + q) / 2 + 1."""
    return mu / np.power.outer(mu[0, 0], (_P + _Q) / 2 + 1).T


def normalized_moments(mask: ArrayLike, *, spacing: ArrayLike | None = None) -> FloatArray:
    """η[p, q] = μ[p, q] / μ00^((p + q) / 2 + 1), which scaling leaves unchanged too (lesson 05).

    >>> print(normalized_moments(np.ones((2, 4)))[2, 0])
    0.15625
    """
    return normalize_moments(central_moments(mask, spacing=spacing))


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


def hu_moments(mask: ArrayLike, *, spacing: ArrayLike | None = None) -> FloatArray:
    """Hu's φ1 to φ7, which moving, scaling and rotating leave unchanged (lesson 05).

    A mirror changes the sign of φ7. Since y points up, that sign is the opposite of OpenCV's.

    >>> hu_moments([[1, 0, 0], [1, 0, 0], [1, 0, 0], [1, 1, 1]])[:2].round(6)
    array([0.319444, 0.043403])
    """
    return hu_invariants(normalized_moments(mask, spacing=spacing))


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


def equivalent_ellipse(mask: ArrayLike, *, spacing: ArrayLike | None = None) -> Ellipse:
    """The ellipse with the region's centroid, and its variance in every direction (lesson 05).

    Each axis is four standard deviations long, and tan 2θ = 2 μ11 / (μ20 - μ02). Pixels count as
    points, so a line has a minor axis of 0. With equal axes there is no direction: the angle is 0.
    With `spacing`, the axes are in millimetres, and the centroid is still a row and a column.

    >>> equivalent_ellipse([[0, 1], [1, 0]]).angle
    45.0
    """
    row, col, mu = _about_centroid(as_mask(mask))
    return Ellipse(row, col, *map(float, ellipse_of(_in_units(mu, spacing))))


def hu_signature(mask: ArrayLike, *, spacing: ArrayLike | None = None) -> FloatArray:
    """Hu's seven moments, rescaled so that distances between them are meaningful (lesson 05).

    A disc gives zeros, and a shape that is nearly symmetric gives values that are nearly 0. A mirror
    changes the sign of the last.

    >>> hu_signature(np.ones((10, 20))).round(3)
    array([0.135, 0.6  , 0.   , 0.   , 0.   , 0.   , 0.   ])
    """
    mu, (dy, dx) = central_moments(mask, spacing=spacing), as_spacing(spacing)
    # Each pixel is a small rectangle with a variance of its own, so even one pixel has a spread.
    mu[2, 0] += mu[0, 0] * dx**2 / 12
    mu[0, 2] += mu[0, 0] * dy**2 / 12
    phi = hu_invariants(normalize_moments(mu))
    spread = phi[0]
    p2, p3, p4, p5, p6, p7 = phi[1:] / spread ** np.array([2, 3, 3, 6, 4, 6])
    # φ5 to φ7 are products of three or four η. Dividing by all but one of them keeps noise
    # small, where a logarithm or a root, being steep near 0, would magnify it.
    third, mixed = p4 * np.sqrt(p3 + p4) or 1, np.sqrt(p4 * (p2 + p4)) or 1
    roots = np.sqrt([p2, p3, p4])
    return np.array([np.log(2 * np.pi * spread) / 2, *roots, p5 / third, p6 / mixed, p7 / third])


def hu_distance(mask: ArrayLike, other: ArrayLike, *, mirrors_match: bool = False) -> float:
    """The Euclidean distance between two shapes' `hu_signature`s: 0 for the same shape (lesson 05).

    >>> round(hu_distance(np.ones((10, 20)), np.ones((6, 3))), 9)
    0.0
    """
    signatures = np.array([hu_signature(mask), hu_signature(other)])
    if mirrors_match:
        signatures[:, 6] = np.abs(signatures[:, 6])
    return float(np.linalg.norm(signatures[0] - signatures[1]))
