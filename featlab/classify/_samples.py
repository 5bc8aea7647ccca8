"""What the models do alike with a table of samples, which has a row a sample."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from featlab.validation import Array, FloatArray, as_finite

# Within these sizes, a squared distance neither overflows nor rounds to 0.
SMALLEST, LARGEST = 1e-100, 1e100


def training_set(model: Any, X: ArrayLike, y: ArrayLike) -> tuple[FloatArray, Array, Array]:
    """The rows, the sorted class names, and each row's place among those names."""
    rows, labels = validate_data(model, X, y, dtype=np.float64)
    classes = np.unique(labels)
    check_classification_targets(classes[:2] if labels.dtype.kind in "biuU" else labels)
    return rows, classes, np.searchsorted(classes, labels)


def new_rows(model: Any, X: ArrayLike) -> Array:
    """Rows with the features that the model was fitted to."""
    check_is_fitted(model)
    return validate_data(model, X, reset=False)


def as_points(rows: Array, name: str = "table", smallest: float = 0) -> FloatArray:
    """A copy to measure distances in. Each feature lies together in memory, which is faster."""
    points = np.array(rows, np.float64, order="F")
    size = max(-points.min(), points.max())
    if size > LARGEST or 0 < size < smallest:
        raise ValueError(
            f"The {name}'s largest value has size {size:.0e}, and distances need it to be from "
            f"{SMALLEST:g} to {LARGEST:g}. Change its units."
        )
    return points


def as_weights(sample_weight: ArrayLike | None, count: int) -> FloatArray:
    """How many times each row counts."""
    if sample_weight is None:
        return np.ones(count)
    weights = as_finite(sample_weight, "sample_weight")
    if weights.shape != (count,):
        raise ValueError(f"sample_weight has shape {weights.shape}. Give {count}, one a point.")
    if weights.min() < 0 or not weights.any():
        raise ValueError("No sample weight may be negative, and at least one must be above zero.")
    return as_points(weights, "sample_weight", SMALLEST)


def draw(running_total: FloatArray, count: int, rng: np.random.RandomState) -> Array:
    """Random row numbers, given the running total of the rows' chances."""
    return np.searchsorted(running_total, (1 - rng.random(count)) * running_total[-1])


def blocks(count: int, width: int) -> Iterator[slice]:
    """A few rows at a time, so that a result with `width` values for each stays small."""
    size = max(1000, 2**15 // width)
    return (slice(start, start + size) for start in range(0, count, size))


class StandardScores:
    """z = (x - mean) / deviation for each feature, of any size. A constant feature scores 0."""

    def __init__(self, rows: FloatArray, weights: FloatArray | None = None) -> None:
        # In units of the largest value, so that the squares stay within floating point's range.
        unit = np.where(rows.any(axis=0), abs(rows).max(axis=0), 1)
        # About one of the rows, so that rounding in a long sum cannot pass for spread.
        origin = rows[0 if weights is None else weights.argmax()]
        offsets = (rows - origin) / unit
        mean = np.average(offsets, axis=0, weights=weights)
        deviation = np.sqrt(np.average((offsets - mean) ** 2, axis=0, weights=weights))
        self.mean = origin + mean * unit
        self.deviation = np.where(deviation > 1e-13, deviation * unit, 0)

    def of(self, rows: Array) -> FloatArray:
        return in_units(rows - self.mean, np.where(self.deviation > 0, self.deviation, np.inf))

    def undo(self, scores: FloatArray) -> FloatArray:
        return scores * self.deviation + self.mean


def in_units(offsets: FloatArray, unit: FloatArray) -> FloatArray:
    """offsets / unit, but never so far that its square would overflow."""
    with np.errstate(over="ignore"):
        ratio = offsets / unit
    return ratio.clip(-LARGEST, LARGEST, out=ratio)
