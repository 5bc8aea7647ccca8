"""The four-parameter gamma distribution, and images drawn from two of them (lesson 15)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from featlab.validation import (
    MAX_VALUE,
    Array,
    FloatArray,
    as_choice,
    as_count,
    as_finite,
    as_mask,
    as_numbers,
    as_real,
)

HALF_LOG_2PI = 0.5 * math.log(2 * math.pi)


class GammaParameters(NamedTuple):
    """Shape α, scale β, location φ, and direction λ: +1 for a tail to the right of φ, −1 to the left."""

    alpha: float
    beta: float
    phi: float
    lam: int


def gamma_parameters(mean: float, deviation: float, skewness: float) -> GammaParameters:
    """α = 4/g², β = σ|g|/2, φ = μ − 2σ/g and λ = sign g, for mean μ, deviation σ and skewness g.

    >>> gamma_parameters(100, 10, 1)
    GammaParameters(alpha=4.0, beta=5.0, phi=80.0, lam=1)
    """
    mean = as_real(mean, "mean", above=-MAX_VALUE, below=MAX_VALUE)
    sigma = as_real(deviation, "deviation", above=0, below=MAX_VALUE)
    g = as_real(skewness, "skewness")
    as_real(abs(g), "The size of a gamma's skewness", above=1 / MAX_VALUE, below=MAX_VALUE)
    return GammaParameters(4 / g**2, sigma * abs(g) / 2, mean - 2 * sigma / g, 1 if g > 0 else -1)


def log_shape(z: FloatArray, g: FloatArray) -> FloatArray:
    """The part of ln f that depends on the level: z²(ln(1+u) − u)/u² − ln(1+u), with u = gz/2."""
    u = g * z / 2
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        log1p = np.log1p(u)
        bend = np.where(np.abs(u) < 1e-4, -1 / 2 + u * (1 / 3 - u / 4), (log1p - u) / u**2)
        return np.where(u <= -1, -np.inf, z**2 * bend - log1p)


def log_scale(deviation: ArrayLike, g: FloatArray) -> FloatArray:
    """The part that makes f integrate to 1: ln σ + ln Γ(α) − (α − ½) ln α + α, with α = 4/g²."""
    r = g**2 / 4
    alpha = 1 / np.maximum(r, 1 / 30)
    exact = gammaln(alpha) - (alpha - 0.5) * np.log(alpha) + alpha
    # From α = 30 those terms nearly cancel, so Stirling's series takes their place.
    series = HALF_LOG_2PI + r / 12 - r**3 / 360 + r**5 / 1260
    return np.log(deviation) + np.where(r > 1 / 30, exact, series)


def log_density(
    level: ArrayLike, mean: ArrayLike, deviation: ArrayLike, skewness: ArrayLike
) -> FloatArray:
    """ln f for the gamma with these moments. At skewness 0 it is the Gaussian's, exactly.

    This is the printed density rearranged around z = (i − μ)/σ: as printed, it overflows from
    α ≈ 127.

    >>> float(np.exp(log_density(0, mean=0, deviation=1, skewness=0)).round(4))
    0.3989
    """
    i, mu, sigma, g = (np.asarray(x, dtype=float) for x in (level, mean, deviation, skewness))
    if not ((sigma > 0).all() and all((abs(x) <= MAX_VALUE).all() for x in (i, mu, sigma, g))):
        raise ValueError(
            f"The level, mean, deviation and skewness must be within ±{MAX_VALUE:g}, "
            "and the deviation above 0."
        )
    return log_shape((i - mu) / sigma, g) - log_scale(sigma, g)


def gamma_density(
    level: ArrayLike, alpha: float, beta: float, phi: float = 0, lam: int = 1
) -> FloatArray:
    """f(i) = (λ(i − φ))^(α−1) e^(−λ(i − φ)/β) / (β^α Γ(α)) where λ(i − φ) > 0, and 0 elsewhere.

    De Ford and Martinez (2014). It is a density only for λ = ±1.

    >>> gamma_density([-1, 1], alpha=1, beta=1).round(4)
    array([0.    , 0.3679])
    """
    alpha = as_real(alpha, "alpha", above=0, below=MAX_VALUE)
    beta = as_real(beta, "beta", above=0, below=MAX_VALUE)
    phi = as_real(phi, "phi", above=-MAX_VALUE, below=MAX_VALUE)
    i, lam, root = as_numbers(level, "level"), as_choice(lam, "lam", (1, -1)), math.sqrt(alpha)
    log_f = log_density(i, phi + lam * alpha * beta, root * beta, 2 * lam / root)
    return np.where(lam * (i - phi) > 0, np.exp(log_f), 0.0)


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
    given = means, deviations, skewnesses
    if any(np.shape(pair) != (2,) for pair in given) or as_finite(given, "source")[1].min() <= 0:
        raise ValueError("Give two means, two deviations above 0 and two skewnesses: one a class.")
    rng, image = np.random.default_rng(as_count(seed, "seed", 0)), np.empty(classes.shape)
    for pixels, mean, deviation, g in zip((~classes, classes), *given, strict=True):
        if abs(g) < 1e-6:
            image[pixels] = rng.normal(mean, deviation, pixels.sum())
        else:
            alpha, beta, phi, lam = gamma_parameters(mean, deviation, g)
            image[pixels] = phi + lam * rng.gamma(alpha, beta, pixels.sum())
    return image.round().clip(0, 255).astype(np.uint8)
