"""What a threshold search returns."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from featlab.threshold.distributions import log_density
from featlab.threshold.levels import Histogram
from featlab.threshold.models import Fit
from featlab.threshold.splits import Splits
from featlab.validation import Array, FloatArray, as_real


class ClassFit(NamedTuple):
    """One class as its model sees it, in the image's units."""

    weight: float
    mean: float
    deviation: float
    skewness: float


class Threshold:
    """A split of a histogram, with its fitted model. Class 0 is `image <= value`.

    Each curve has one entry for each of `levels`, and is worked out when it is first read.
    """

    def __init__(self, histogram: Histogram, splits: Splits, fit: Fit, chosen: int) -> None:
        self._histogram, self._splits, self._fit, self._chosen = histogram, splits, fit, chosen
        self.value: float = histogram.values[fit.tried[chosen]].item()

    def at(self, level: float) -> "Threshold":
        """The same model fitted at this threshold, or at the allowed one below it, or at the lowest."""
        as_real(level, "level")
        allowed = self._histogram.values[self._fit.tried]
        chosen = max(0, int(np.count_nonzero(allowed <= level)) - 1)
        return Threshold(self._histogram, self._splits, self._fit, chosen)

    def __repr__(self) -> str:
        return f"Threshold(value={self.value})"

    @cached_property
    def levels(self) -> Array:
        """0 to 255 for an 8-bit image; otherwise each grey-level step from least to greatest."""
        return self._histogram.grid()[0]

    @cached_property
    def histogram(self) -> FloatArray:
        """The share of the pixels at each level."""
        p = np.zeros(self.levels.size)
        p[self._histogram.grid()[1]] = self._histogram.p
        return p

    @cached_property
    def criterion(self) -> FloatArray:
        """J(t), the log-likelihood for one pixel in grey-level steps; −inf where t is not allowed."""
        return self._at_every_level(self._fit.tried, self._fit.log_likelihood, -np.inf)

    @cached_property
    def within_class_variance(self) -> FloatArray:
        """Otsu's σw² at each level, in the image's units. With one class empty it is the variance."""
        within = self._splits.within_class_variance()
        total = within[0] + self._splits.between_class_variance()[0]
        return (
            self._at_every_level(np.arange(within.size), within, total) * self._histogram.spacing**2
        )

    @cached_property
    def classes(self) -> tuple[ClassFit, ...]:
        """The dark class and the bright class, as fitted at `value`."""
        fit, histogram = self._fit, self._histogram
        weight, variance, skewness = (
            np.broadcast_to(rows, (2, fit.tried.size))[:, self._chosen]
            for rows in (fit.weight, fit.variance, fit.skewness)
        )
        mean = histogram.origin + histogram.spacing * self._splits.mean[:, fit.tried[self._chosen]]
        deviation = histogram.spacing * np.sqrt(variance)
        return tuple(
            ClassFit(*map(float, row))
            for row in zip(weight, mean, deviation, skewness, strict=True)
        )

    @cached_property
    def components(self) -> FloatArray:
        """w₀f₀ and w₁f₁ as two rows, on the scale of `histogram`."""
        level_width = 1 if self._histogram.stored_levels else self._histogram.spacing
        return np.array(
            [
                w * level_width * np.exp(log_density(self.levels, *shape))
                for w, *shape in self.classes
            ]
        )

    @cached_property
    def mixture(self) -> FloatArray:
        """w₀f₀ + w₁f₁, on the scale of `histogram`."""
        return self.components.sum(axis=0)

    def _at_every_level(self, tried: Array, curve: FloatArray, elsewhere: float) -> FloatArray:
        """A level that is empty, or within one of the gamma's runs, repeats the split below it."""
        occupied = self._histogram.grid()[1]
        below = np.searchsorted(occupied[tried], np.arange(self.levels.size), side="right") - 1
        spread = np.where(below >= 0, curve[below], elsewhere)
        spread[occupied[tried[-1] + 1] :] = elsewhere
        return spread
