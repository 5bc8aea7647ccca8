"""Otsu's threshold: the least within-class variance (lesson 14)."""

from numpy.typing import ArrayLike

from featlab.threshold.likelihood import otsu_model
from featlab.threshold.result import Threshold
from featlab.threshold.splits import first_least, sums_above, sums_up_to
from featlab.threshold.steps import as_histogram
from featlab.validation import FloatArray


def within_class_variance(i: FloatArray, p: FloatArray) -> FloatArray:
    """σw² = w₀σ₀² + w₁σ₁² = Σ i² p − w₀μ₀² − w₁μ₁², for a threshold at each level i but the last."""
    ip = i * p
    w0, w1 = sums_up_to(p), sums_above(p)
    mean0, mean1 = sums_up_to(ip) / w0, sums_above(ip) / w1
    return i @ ip - w0 * mean0**2 - w1 * mean1**2


def otsu(
    image: ArrayLike | None = None,
    *,
    mask: ArrayLike | None = None,
    counts: ArrayLike | None = None,
) -> Threshold:
    """The threshold of least within-class variance (Otsu 1979; lesson 14).

    Give an image, or `counts` of the levels 0, 1, 2 and so on. The result's `criterion` and
    `mixture` are those of the Gaussian model for which this threshold is the most likely.

    >>> otsu([50, 50, 200, 200]).value
    50
    """
    histogram, scale = as_histogram(image, mask, counts)
    i, p = histogram
    within = within_class_variance(i, p)
    best = first_least(within, rounding=2e-15 * (i**2 @ p))
    return Threshold(histogram, scale, otsu_model, best)
