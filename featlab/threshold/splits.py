"""The two classes that each candidate threshold makes (lessons 14 and 15)."""

from typing import NamedTuple

import numpy as np

from featlab.images.levels import Histogram
from featlab.validation import Array, FloatArray, IntArray


class Splits(NamedTuple):
    """Row 0 is the class at or below t and row 1 the class above; there is a column for each t."""

    end: IntArray  # where t, the last level of class 0, is in the histogram
    weight: FloatArray
    mean: FloatArray
    variance: FloatArray
    third_moment: FloatArray

    def within_class_variance(self) -> FloatArray:
        """σw² = w₀σ₀² + w₁σ₁²"""
        return (self.weight * self.variance).sum(0)

    def between_class_variance(self) -> FloatArray:
        """σb² = w₀w₁(μ₀ − μ₁)²"""
        w, mean = self.weight, self.mean
        return w[0] * w[1] * (mean[0] - mean[1]) ** 2

    def at(self, columns: Array) -> Splits:
        return Splits._make(field[..., columns] for field in self)


class Fit(NamedTuple):
    """A model at each of the splits: its log-likelihood, and its classes as rows 0 and 1."""

    splits: Splits
    log_likelihood: FloatArray
    weight: FloatArray | float
    variance: FloatArray
    skewness: FloatArray | float = 0.0


def sums_up_to(terms: FloatArray) -> FloatArray:
    """For each t but the last level, the sum of the terms at or below it."""
    return terms[:-1].cumsum()


def sums_above(terms: FloatArray) -> FloatArray:
    """For each t but the last level, the sum of the terms above it."""
    return terms[:0:-1].cumsum()[::-1]


def all_splits(histogram: Histogram, starts: IntArray | None = None) -> Splits:
    """A split between every two occupied levels, or between the runs that begin at `starts`."""
    i, p = histogram
    end = np.arange(i.size - 1) if starts is None else starts[1:] - 1
    sums = np.empty((4, 2, end.size))
    for j, (origin, class_sums) in enumerate([(i[0], sums_up_to), (i[-1], sums_above)]):
        # Measured from the class's own end, so that a narrow class loses no digits.
        terms, distance = p.copy(), i - origin
        for power in range(4):
            sums[power, j] = class_sums(terms if starts is None else np.add.reduceat(terms, starts))
            terms *= distance
    weight, (m1, m2, m3) = sums[0], sums[1:] / sums[0]
    variance = np.maximum(m2 - m1**2, 0)
    third_moment = m3 - m1 * (3 * variance + m1**2)
    return Splits(end, weight, m1 + i[[0, -1], None], variance, third_moment)


def first_least(curve: FloatArray, rounding: float) -> int:
    """Where the curve is least. The lowest t wins a tie, even one that rounding has broken."""
    return int(np.argmax(curve <= curve.min() + rounding))
