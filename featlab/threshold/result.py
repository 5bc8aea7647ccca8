"""What a threshold search returns."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from featlab.images.levels import Histogram
from featlab.threshold.distributions import log_density
from featlab.threshold.splits import Fit, all_splits
from featlab.threshold.steps import Scale
from featlab.validation import Array, FloatArray, IntArray, as_real

type Model = Callable[[Histogram], Fit]
# Likelihoods that differ by less than this are equal.
LIKELIHOOD_ROUNDING = 2e-14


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

    def __init__(self, histogram: Histogram, scale: Scale, model: Model, end: int) -> None:
        self._histogram, self._scale, self._model, self._end = histogram, scale, model, end
        self.value: float = scale.values[end].item()

    def at(self, level: float) -> Threshold:
        """The same model fitted at this threshold, or at the allowed one below it, or at the lowest."""
        as_real(level, "level")
        allowed = self._fit.splits.end
        end = allowed[self._scale.values[allowed] <= level].max(initial=allowed[0])
        moved = Threshold(self._histogram, self._scale, self._model, int(end))
        moved._fit = self._fit
        return moved

    def __repr__(self) -> str:
        return f"Threshold(value={self.value})"

    @cached_property
    def _fit(self) -> Fit:
        return self._model(self._histogram)

    @cached_property
    def _occupied(self) -> IntArray:
        """Where the levels that occur are, among `levels`."""
        scale = self._scale
        return (scale.values if scale.stored_levels else self._histogram.levels).astype(np.int64)

    @cached_property
    def levels(self) -> Array:
        """0 to 255 for an 8-bit image; otherwise each grey-level step from least to greatest."""
        scale = self._scale
        if scale.stored_levels:
            return np.arange(scale.stored_levels)
        levels = scale.origin + scale.spacing * np.arange(self._occupied[-1] + 1)
        if scale.values.dtype.kind != "f" and scale.spacing.is_integer():
            levels[-1] = 0  # As a float, the greatest 64-bit value cannot be cast back.
            levels = levels.round().astype(scale.values.dtype)
        levels[self._occupied] = scale.values
        return levels

    @cached_property
    def histogram(self) -> FloatArray:
        """The fraction of the pixels at each level."""
        p = np.zeros(self.levels.size)
        p[self._occupied] = self._histogram.p
        return p

    @cached_property
    def criterion(self) -> FloatArray:
        """J(t), the log-likelihood for one pixel in grey-level steps; −inf where t is not allowed."""
        J = self._fit.log_likelihood
        J = np.where(J.max() - LIKELIHOOD_ROUNDING <= J, J.max(), J)
        return self._at_every_level(self._fit.splits.end, J, -np.inf)

    @cached_property
    def within_class_variance(self) -> FloatArray:
        """Otsu's σw² at each level, in the image's units. With one class empty it is the variance."""
        splits = all_splits(self._histogram)
        within = splits.within_class_variance()
        total = within[0] + splits.between_class_variance()[0]
        return self._at_every_level(splits.end, within, total) * self._scale.spacing**2

    @cached_property
    def classes(self) -> tuple[ClassFit, ...]:
        """The dark class and the bright class, as fitted at `value`."""
        fit, scale = self._fit, self._scale
        mean = scale.origin + scale.spacing * fit.splits.mean
        deviation = scale.spacing * np.sqrt(fit.variance)
        table = np.array(np.broadcast_arrays(fit.weight, mean, deviation, fit.skewness))
        chosen = table[..., fit.splits.end.searchsorted(self._end)]
        return tuple(ClassFit(*row) for row in chosen.T.tolist())

    @cached_property
    def components(self) -> FloatArray:
        """w₀f₀ and w₁f₁ as two rows, on the scale of `histogram`."""
        width = 1 if self._scale.stored_levels else self._scale.spacing
        rows = [w * np.exp(log_density(self.levels, *shape)) for w, *shape in self.classes]
        return width * np.array(rows)

    @cached_property
    def mixture(self) -> FloatArray:
        """w₀f₀ + w₁f₁, on the scale of `histogram`."""
        return self.components.sum(axis=0)

    def _at_every_level(self, tried: Array, curve: FloatArray, elsewhere: float) -> FloatArray:
        """A level that is empty, or within one of the gamma's runs, repeats the split below it."""
        occupied = self._occupied
        below = np.searchsorted(occupied[tried], np.arange(self.levels.size), side="right") - 1
        spread = np.where(below >= 0, curve[below], elsewhere)
        spread[occupied[tried[-1] + 1] :] = elsewhere
        return spread
