"""The two classes that each candidate threshold makes (lesson 14)."""

from typing import NamedTuple

import numba
import numpy as np

from featlab.threshold.levels import Histogram
from featlab.validation import FloatArray, IntArray


class Splits(NamedTuple):
    """Row 0 is the class at or below t and row 1 the class above; there is a column for each t."""

    weight: FloatArray
    mean: FloatArray
    variance: FloatArray
    third_moment: FloatArray

    def within_class_variance(self) -> FloatArray:
        """σw² = w₀σ₀² + w₁σ₁²"""
        w, variance = self.weight, self.variance
        return w[0] * variance[0] + w[1] * variance[1]

    def between_class_variance(self) -> FloatArray:
        """σb² = w₀w₁(μ₀ − μ₁)²"""
        w, mean = self.weight, self.mean
        return w[0] * w[1] * (mean[0] - mean[1]) ** 2

    def at(self, columns: IntArray) -> "Splits":
        return Splits(*(moment[:, columns] for moment in self))


@numba.njit(cache=True, error_model="numpy")
def grow_class(levels: FloatArray, p: FloatArray, moments: FloatArray) -> None:
    """Add one level at a time to a class, noting its weight, mean, variance and third moment."""
    w = s1 = s2 = s3 = 0.0
    for t in range(levels.size - 1):
        # Measured from the class's own end, so that a narrow class loses no digits.
        i = levels[t] - levels[0]
        w, s1, s2, s3 = w + p[t], s1 + p[t] * i, s2 + p[t] * i**2, s3 + p[t] * i**3
        mean = s1 / w
        variance = max(s2 / w - mean**2, 0.0)
        moments[0, t], moments[1, t], moments[2, t] = w, levels[0] + mean, variance
        moments[3, t] = s3 / w - 3 * mean * variance - mean**3


def all_splits(histogram: Histogram) -> Splits:
    """A split after each occupied level but the last: class 0 grows upwards, class 1 downwards."""
    moments = np.empty((4, 2, histogram.p.size - 1))
    grow_class(histogram.steps, histogram.p, moments[:, 0])
    grow_class(histogram.steps[::-1], histogram.p[::-1], moments[:, 1, ::-1])
    return Splits(*moments)
