"""The four-parameter gamma distribution, and images drawn from two of them (lesson 15)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.validation import Array, FloatArray, as_count, as_mask, as_numbers, as_real

HALF_LOG_2PI = 0.5 * math.log(2 * math.pi)
# The fourth power of a skewness, or of a distance in deviations, must still be a float.
_LARGEST = 1e75
_log_gamma = np.vectorize(math.lgamma, otypes=[float])


class GammaParameters(NamedTuple):
    """Shape α, scale β, start φ, and direction λ: +1 for a tail to the right of φ, −1 to the left."""

    alpha: float
    beta: float
    phi: float
    lam: int


def gamma_parameters(mean: float, deviation: float, skewness: float) -> GammaParameters:
    """α = 4/g², β = σ|g|/2, φ = μ − 2σ/g and λ = sign g, for mean μ, deviation σ and skewness g.

    >>> gamma_parameters(100, 10, 1)
    GammaParameters(alpha=4.0, beta=5.0, phi=80.0, lam=1)
    """
    mean, deviation = as_real(mean, "mean"), as_real(deviation, "deviation")
    g = as_real(skewness, "skewness")
    if not (deviation > 0 and 1 / _LARGEST < abs(g) < _LARGEST and math.isfinite(mean + deviation)):
        raise ValueError(
            "A gamma needs a finite mean, a deviation above 0, and a skewness that is neither huge "
            "nor 0, which is the Gaussian."
        )
    return GammaParameters(
        4 / g**2, deviation * abs(g) / 2, mean - 2 * deviation / g, 1 if g > 0 else -1
    )


def _stirling_remainder(g: FloatArray) -> FloatArray:
    """S(α) = ln Γ(α) − (α − ½) ln α + α − ½ ln 2π at α = 4/g²; by its series from α = 30."""
    r = g**2 / 4
    alpha = 1 / np.maximum(r, 1 / 30)
    exact = _log_gamma(alpha) - (alpha - 0.5) * np.log(alpha) + alpha - HALF_LOG_2PI
    return np.where(r > 1 / 30, exact, r / 12 - r**3 / 360 + r**5 / 1260)


def log_shape(z: FloatArray, g: FloatArray) -> FloatArray:
    """The part of ln f that depends on the level: z²(ln(1+u) − u)/u² − ln(1+u), with u = gz/2."""
    u = g * z / 2
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        log1p = np.log1p(u)
        bend = np.where(np.abs(u) < 1e-4, -1 / 2 + u * (1 / 3 - u / 4), (log1p - u) / u**2)
        return np.where(u <= -1, -np.inf, z**2 * bend - log1p)


def log_scale(deviation: ArrayLike, g: FloatArray) -> FloatArray:
    """The part that makes f integrate to 1: ln σ + ½ ln 2π + S(α)."""
    return np.log(deviation) + HALF_LOG_2PI + _stirling_remainder(g)


def log_density(
    level: ArrayLike, mean: ArrayLike, deviation: ArrayLike, skewness: ArrayLike
) -> FloatArray:
    """ln f for the gamma with these moments. At skewness 0 it is the Gaussian's, exactly.

    This is the printed density rearranged around z = (i − μ)/σ: as printed, it overflows from
    α ≈ 127.

    >>> float(np.exp(log_density(0, mean=0, deviation=1, skewness=0)).round(4))
    0.3989
    """
    given = [np.asarray(value, dtype=float) for value in (level, mean, deviation, skewness)]
    i, mu, sigma, g = given
    if not (all(np.isfinite(value).all() for value in given) and (sigma > 0).all()):
        raise ValueError("Levels and moments must be finite, and the deviation above 0.")
    with np.errstate(over="ignore"):
        z = (i - mu) / sigma
    if (np.abs(z) > _LARGEST).any() or (np.abs(g) > _LARGEST).any():
        raise ValueError(
            f"The skewness, or a level's distance from the mean in deviations, is over {_LARGEST:g}. "
            "Check the parameters."
        )
    return log_shape(z, g) - log_scale(sigma, g)


def gamma_density(
    level: ArrayLike, alpha: float, beta: float, phi: float = 0, lam: int = 1
) -> FloatArray:
    """f(i) = (λ(i − φ))^(α−1) e^(−λ(i − φ)/β) / (β^α Γ(α)) where λ(i − φ) > 0, and 0 elsewhere.

    De Ford and Martinez (2014). It is a density only for λ = ±1.

    >>> gamma_density([-1, 1], alpha=1, beta=1).round(4)
    array([0.    , 0.3679])
    """
    alpha, beta, phi = as_real(alpha, "alpha"), as_real(beta, "beta"), as_real(phi, "phi")
    if not (alpha > 0 and beta > 0 and lam in (1, -1) and math.isfinite(alpha + beta + phi)):
        raise ValueError(
            "The gamma needs finite parameters with alpha > 0, beta > 0, and lam = 1 or -1."
        )
    levels = as_numbers(level, "level")
    root = math.sqrt(alpha)
    inside = lam * (levels - phi) > 0
    log_f = log_density(levels, phi + lam * alpha * beta, root * beta, 2 * lam / root)
    return np.where(inside, np.exp(log_f), 0.0)


def sample_source(
    truth: ArrayLike,
    means: Sequence[float],
    deviations: Sequence[float],
    skewnesses: Sequence[float] = (0, 0),
    *,
    seed: int = 0,
) -> Array:
    """An 8-bit image from the information source: each pixel is drawn from its class's density.

    Class 1 is where `truth` is non-zero. A class is a gamma, or at skewness 0 a Gaussian.
    """
    classes = as_mask(truth, allow_empty=True)
    pairs = all(np.shape(pair) == (2,) for pair in (means, deviations, skewnesses))
    if not (pairs and np.isfinite([means, deviations, skewnesses]).all() and min(deviations) > 0):
        raise ValueError(
            "Give two finite means, two deviations above 0 and two skewnesses: one for each class."
        )
    rng, image = np.random.default_rng(as_count(seed, "seed", 0)), np.empty(classes.shape)
    for pixels, mean, deviation, g in zip(
        (~classes, classes), means, deviations, skewnesses, strict=True
    ):
        count = np.count_nonzero(pixels)
        if abs(g) < 1e-6:
            image[pixels] = rng.normal(mean, deviation, count)
        else:
            alpha, beta, phi, lam = gamma_parameters(mean, deviation, g)
            image[pixels] = phi + lam * rng.gamma(alpha, beta, count)
    return image.round().clip(0, 255).astype(np.uint8)
