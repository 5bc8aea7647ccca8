"""One maximum-likelihood search, and the four thresholds that it gives (lessons 14 and 15)."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from featlab.threshold.levels import Histogram, as_histogram
from featlab.threshold.models import Fit, gamma_model, kittler_model, kurita_model, otsu_model
from featlab.threshold.result import Threshold
from featlab.threshold.splits import Splits, all_splits
from featlab.validation import FloatArray, as_real


def _peak(likelihood: FloatArray) -> int:
    """Where the curve is greatest. The lowest t wins a tie, which is mended if rounding broke it."""
    best = int(np.argmax(likelihood >= likelihood.max() - 2e-14))
    likelihood[best] = likelihood.max()
    return best


def most_likely(histogram: Histogram, model: Callable[[Splits], Fit]) -> Threshold:
    """Fit the model at every split, and keep the split of greatest likelihood."""
    splits = all_splits(histogram)
    fit = model(splits)
    return Threshold(histogram, splits, fit, _peak(fit.log_likelihood))


def otsu(
    image: ArrayLike | None = None,
    *,
    mask: ArrayLike | None = None,
    counts: ArrayLike | None = None,
) -> Threshold:
    """The threshold of least within-class variance (Otsu 1979; lesson 14).

    Give an image, or `counts` of the levels 0, 1, 2 and so on.

    >>> otsu([50, 50, 200, 200]).value
    50
    """
    return most_likely(as_histogram(image, mask, counts), otsu_model)


def kurita(
    image: ArrayLike | None = None,
    *,
    mask: ArrayLike | None = None,
    counts: ArrayLike | None = None,
) -> Threshold:
    """Like `otsu`, but the classes may differ in size (Kurita, Otsu and Abdelmalek 1992; lesson 15)."""
    return most_likely(as_histogram(image, mask, counts), kurita_model)


def kittler(
    image: ArrayLike | None = None,
    *,
    mask: ArrayLike | None = None,
    counts: ArrayLike | None = None,
) -> Threshold:
    """Like `kurita`, but they may differ in variance too (Kittler and Illingworth 1986; lesson 15).

    Every level is tried, since the usual iteration stops at local optima.
    """
    return most_likely(as_histogram(image, mask, counts), kittler_model)


def gamma(
    image: ArrayLike | None = None,
    *,
    mask: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    regularization: float = 0.5,
) -> Threshold:
    """Like `kittler`, but the classes may be skewed (De Ford and Martinez 2014; lesson 15).

    The model and likelihood are theirs; the estimator and `regularization` are featlab's.
    At 0 it maximises their plain criterion, and at 1 it picks Otsu's threshold.
    """
    if not 0 <= as_real(regularization, "regularization") <= 1:
        raise ValueError(f"regularization must be from 0 to 1, not {regularization}.")
    histogram = as_histogram(image, mask, counts)
    return most_likely(
        histogram, partial(gamma_model, histogram=histogram, regularization=regularization)
    )
