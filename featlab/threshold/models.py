"""Four models of the two classes, and the likelihood that each gives a split (lesson 15).

All lengths are in grey-level steps, and all likelihoods are natural logarithms for one pixel.
"""

from typing import NamedTuple

import numpy as np

from featlab.threshold.distributions import HALF_LOG_2PI, log_scale, log_shape
from featlab.threshold.levels import Histogram
from featlab.threshold.splits import Splits
from featlab.validation import FloatArray, IntArray

# Rounding to whole steps hides this much variance. Without it one level is infinitely likely.
ROUNDING_VARIANCE = 1 / 12
SMALLEST_CLASS = 0.005
MAX_SKEWNESS = 1.5
_RUNS = 256


class Fit(NamedTuple):
    """For each threshold tried: its log-likelihood, and its classes as rows 0 and 1."""

    tried: IntArray
    log_likelihood: FloatArray
    weight: FloatArray | float
    variance: FloatArray
    skewness: FloatArray | float = 0.0


def _gaussian_fit(
    log_likelihood: FloatArray, weight: FloatArray | float, variance: FloatArray
) -> Fit:
    """Adds the terms of J = Σ c ln w − ½ Σ c ln σ² − ½ ln 2π − ½ that no threshold changes."""
    return Fit(
        np.arange(log_likelihood.size), log_likelihood - (HALF_LOG_2PI + 0.5), weight, variance
    )


def otsu_model(splits: Splits) -> Fit:
    """Gaussians of one variance and equal weights."""
    variance = splits.within_class_variance() + ROUNDING_VARIANCE
    return _gaussian_fit(np.log(0.5) - np.log(variance) / 2, 0.5, variance)


def kurita_model(splits: Splits) -> Fit:
    """Gaussians of one variance, each with its own weight."""
    w, variance = splits.weight, splits.within_class_variance() + ROUNDING_VARIANCE
    return _gaussian_fit((w * np.log(w)).sum(0) - np.log(variance) / 2, w, variance)


def kittler_model(splits: Splits) -> Fit:
    """Gaussians, each with its own variance and weight."""
    w, variance = splits.weight, splits.variance + ROUNDING_VARIANCE
    return _gaussian_fit((w * (np.log(w) - np.log(variance) / 2)).sum(0), w, variance)


def _run_ends(steps: FloatArray) -> IntArray:
    """Cut the levels into short runs: one level each, unless there are more than 256.

    The gamma's likelihood costs (thresholds × levels), so it takes a run at a time. Runs are short
    both in number of levels and in grey value, so neither an outlier nor a wide gap coarsens them.
    """
    if steps.size <= _RUNS:
        return np.arange(steps.size)
    by_number = np.arange(steps.size) * (_RUNS // 2) // steps.size
    by_value = np.floor(steps * (_RUNS // 2 / (steps[-1] + 1)))
    return np.flatnonzero(np.diff(by_number + by_value, append=np.inf))


def plausible_splits(splits: Splits, candidates: IntArray, regularization: float) -> IntArray:
    """Those that separate the classes well enough and, if any does so, leave neither class tiny."""
    between = splits.between_class_variance()[candidates]
    separated = candidates[between >= regularization * between.max() * (1 - 1e-12)]
    sizeable = separated[splits.weight[:, separated].min(0) >= SMALLEST_CLASS]
    return sizeable if sizeable.size else separated


def gamma_shape(
    classes: Splits, lowest: FloatArray, highest: FloatArray, rho: float
) -> tuple[FloatArray, FloatArray]:
    """Each class's variance, pulled towards the shared one by ρ, and its skewness."""
    own = classes.variance + ROUNDING_VARIANCE
    variance = (1 - rho) * own + rho * (classes.weight * own).sum(0)
    skewness = np.clip(classes.third_moment / own**1.5, -MAX_SKEWNESS, MAX_SKEWNESS)
    # A gamma starts at φ = μ − 2σ/g. Keep φ half a step clear of every pixel of its class.
    reach, mean = 2 * np.sqrt(variance), classes.mean
    return variance, np.clip(
        skewness, -reach / (highest + 0.5 - mean), reach / (mean - lowest + 0.5)
    )


def gamma_model(splits: Splits, histogram: Histogram, regularization: float) -> Fit:
    """Four-parameter gammas, matched to each class's mean, variance and skewness."""
    steps, ends = histogram.steps, _run_ends(histogram.steps)
    tried = plausible_splits(splits, ends[:-1], regularization)
    classes = splits.at(tried)
    lowest = np.stack([np.zeros(tried.size), steps[tried + 1]])
    highest = np.stack([steps[tried], np.full(tried.size, steps[-1])])
    variance, skewness = gamma_shape(classes, lowest, highest, regularization)

    starts = np.append(0, ends[:-1] + 1)
    p = np.add.reduceat(histogram.p, starts)
    level = np.add.reduceat(histogram.p * steps, starts) / p
    # J(t) = Σ w ln w + Σ p(i) ln f(i), with each level under the density of its own class.
    w, deviation, in_class0 = classes.weight, np.sqrt(variance), ends <= tried[:, None]
    mean, sigma, g = (
        np.where(in_class0, rows[0, :, None], rows[1, :, None])
        for rows in (classes.mean, deviation, skewness)
    )
    by_level = (p * log_shape((level - mean) / sigma, g)).sum(1)
    by_class = (w * (np.log(w) - log_scale(deviation, skewness))).sum(0)
    return Fit(tried, by_level + by_class, w, variance, skewness)
