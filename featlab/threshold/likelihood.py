"""Four models of the two classes, and the threshold that is most likely under each (lesson 15).

All lengths are in grey-level steps, and all likelihoods are natural logarithms for one pixel.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from featlab.images.levels import Histogram
from featlab.threshold.distributions import HALF_LOG_2PI, log_scale, log_shape
from featlab.threshold.faults import sound_histogram
from featlab.threshold.result import LIKELIHOOD_ROUNDING, Model, Threshold
from featlab.threshold.splits import Fit, Splits, all_splits, first_least
from featlab.threshold.steps import Scale, as_histogram
from featlab.validation import FloatArray, IntArray, as_real

# Rounding to whole steps hides this much variance. Without it one level is infinitely likely.
ROUNDING_VARIANCE = 1 / 12
SMALLEST_CLASS = 0.005
MAX_SKEWNESS = 1.5
_CONSTANTS = HALF_LOG_2PI + 0.5
_RUNS = 256


def most_likely(histogram: Histogram, scale: Scale, model: Model) -> Threshold:
    """Fit the model at every split, and keep the split of greatest likelihood."""
    fit = model(histogram)
    best = first_least(-fit.log_likelihood, LIKELIHOOD_ROUNDING)
    return Threshold(histogram, scale, model, fit.splits.end[best])


def otsu_model(histogram: Histogram) -> Fit:
    """Gaussians of one variance and equal weights."""
    splits = all_splits(histogram)
    variance = splits.within_class_variance() + ROUNDING_VARIANCE
    return Fit(splits, np.log(0.5) - np.log(variance) / 2 - _CONSTANTS, 0.5, variance)


def kurita_model(histogram: Histogram) -> Fit:
    """Gaussians of one variance, each with its own weight."""
    splits = all_splits(histogram)
    w, variance = splits.weight, splits.within_class_variance() + ROUNDING_VARIANCE
    return Fit(splits, (w * np.log(w)).sum(0) - np.log(variance) / 2 - _CONSTANTS, w, variance)


def kittler_model(histogram: Histogram) -> Fit:
    """Gaussians, each with its own variance and weight."""
    splits = all_splits(histogram)
    w, variance = splits.weight, splits.variance + ROUNDING_VARIANCE
    return Fit(splits, (w * (np.log(w) - np.log(variance) / 2)).sum(0) - _CONSTANTS, w, variance)


def gamma_model(histogram: Histogram, rho: float) -> Fit:
    """Four-parameter gammas, fitted by the method of moments: mean, variance and skewness."""
    starts, runs = _in_runs(histogram)
    splits = _plausible(all_splits(histogram, starts), rho)
    variance, skewness = gamma_shape(splits, histogram.levels, rho)
    w, t = splits.weight, histogram.levels[splits.end]
    J = gamma_likelihood(runs, t, w, splits.mean, np.sqrt(variance), skewness)
    return Fit(splits, J, w, variance, skewness)


def gamma_shape(splits: Splits, i: FloatArray, rho: float) -> tuple[FloatArray, FloatArray]:
    """Each class's variance, moved towards the shared one by ρ, and its skewness."""
    own = splits.variance + ROUNDING_VARIANCE
    variance = (1 - rho) * own + rho * (splits.weight * own).sum(0)
    g = np.clip(splits.third_moment / own**1.5, -MAX_SKEWNESS, MAX_SKEWNESS)
    # The support ends at the location φ = μ − 2σ/g. Keep it half a step beyond the class's pixels.
    lowest = np.stack(np.broadcast_arrays(i[0], i[splits.end + 1]))
    highest = np.stack(np.broadcast_arrays(i[splits.end], i[-1]))
    reach, mean = 2 * np.sqrt(variance), splits.mean
    return variance, np.clip(g, -reach / (highest + 0.5 - mean), reach / (mean - lowest + 0.5))


def gamma_likelihood(
    histogram: Histogram,
    t: FloatArray,
    w: FloatArray,
    mean: FloatArray,
    sigma: FloatArray,
    g: FloatArray,
) -> FloatArray:
    """J(t) = Σ w ln w + Σ p(i) ln f(i), with each level i under the density f of its own class."""
    i, p = histogram
    in_class0 = i <= t[:, None]

    def own(parameter: FloatArray) -> FloatArray:  # a row for each t, and a column for each i
        return np.where(in_class0, parameter[0, :, None], parameter[1, :, None])

    log_f = log_shape((i - own(mean)) / own(sigma), own(g)) - own(log_scale(sigma, g))
    return (w * np.log(w)).sum(0) + log_f @ p


def _plausible(splits: Splits, rho: float) -> Splits:
    """Those that separate the classes well enough and, if any does so, leave neither class tiny."""
    between = splits.between_class_variance()
    separated = between >= rho * between.max() * (1 - 1e-12)
    sizeable = separated & (splits.weight.min(0) >= SMALLEST_CLASS)
    return splits.at(sizeable if sizeable.any() else separated)


def _in_runs(histogram: Histogram) -> tuple[IntArray, Histogram]:
    """Where each of at most 256 runs of levels starts, and the histogram of the runs' means.

    The gamma's likelihood costs (thresholds × levels). Runs are short both in number of levels and
    in grey value, so neither an outlier nor a wide gap coarsens them.
    """
    i, p = histogram
    if i.size <= _RUNS:
        return np.arange(i.size), histogram
    by_number = np.ceil(np.arange(_RUNS // 2) * i.size / (_RUNS // 2)).astype(np.int64)
    by_value = i.searchsorted(np.arange(_RUNS // 2) * (i[-1] + 1) / (_RUNS // 2))
    starts = np.union1d(by_number, by_value)
    fractions = np.add.reduceat(p, starts)
    means = np.add.reduceat(p * i, starts) / fractions
    # Rounding must not carry a mean past the end of its run.
    return starts, Histogram(np.minimum(means, np.maximum.reduceat(i, starts)), fractions)


def kurita(
    image: ArrayLike | None = None,
    *,
    mask: ArrayLike | None = None,
    counts: ArrayLike | None = None,
) -> Threshold:
    """Like `otsu`, but the classes may differ in size (Kurita, Otsu and Abdelmalek 1992; lesson 15)."""
    return most_likely(*as_histogram(image, mask, counts), kurita_model)


def kittler(
    image: ArrayLike | None = None,
    *,
    mask: ArrayLike | None = None,
    counts: ArrayLike | None = None,
) -> Threshold:
    """Like `kurita`, but they may differ in variance too (Kittler and Illingworth 1986; lesson 15).

    Every level is tried, since the usual iteration stops at local optima.
    """
    return most_likely(*as_histogram(image, mask, counts), kittler_model)


def gamma(
    image: ArrayLike | None = None,
    *,
    mask: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    regularization: float = 0.5,
) -> Threshold:
    """Like `kittler`, but the classes may be skewed (De Ford and Martinez 2014; lesson 15).

    The model and likelihood are theirs; the estimator and `regularization` are featlab's. At 0 it
    maximises their plain criterion. Above 0 it leaves out a few hot or dead pixels, and at 1 it
    picks Otsu's threshold for the rest.
    """
    rho = as_real(regularization, "regularization", at_least=0, at_most=1)
    histogram, scale = (sound_histogram if rho else as_histogram)(image, mask, counts)
    return most_likely(histogram, scale, partial(gamma_model, rho=rho))
