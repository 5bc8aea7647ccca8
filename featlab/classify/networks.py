"""What the neural networks share: standard scores, and checks of their input (lesson 13)."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from featlab.validation import Array, FloatArray

_FARTHEST = 1e15
_ROUNDING = 1e-13


class StandardScores:
    """z = (x - mean) / deviation for each feature, of any size. A constant feature scores 0."""

    def __init__(self, rows: FloatArray, weights: FloatArray | None = None) -> None:
        # Dividing by the largest value first keeps the squares within floating point's range.
        largest = abs(rows).max(axis=0)
        self._unit = np.where(largest > 0, largest, 1)
        scaled = rows / self._unit
        self._mean = np.average(scaled, axis=0, weights=weights)
        # A second pass removes the rounding error of a long sum, which would pass for spread.
        self._mean += np.average(scaled - self._mean, axis=0, weights=weights)
        deviation = np.sqrt(np.average((scaled - self._mean) ** 2, axis=0, weights=weights))
        self._deviation = np.where(deviation > _ROUNDING, deviation, 0)

    def of(self, rows: Array) -> FloatArray:
        with np.errstate(over="ignore"):
            scaled = np.clip(rows / self._unit, -_FARTHEST, _FARTHEST)
        return (scaled - self._mean) / np.where(self._deviation > 0, self._deviation, np.inf)

    def undo(self, scores: FloatArray) -> FloatArray:
        return (scores * self._deviation + self._mean) * self._unit


def in_blocks(rows: Array, width: int) -> Iterator[Array]:
    """A few rows at a time, so that the output of a layer this wide stays small."""
    size = max(256, 2**16 // width)
    return (rows[start : start + size] for start in range(0, len(rows), size))


def training_set(model: Any, X: ArrayLike, y: ArrayLike) -> tuple[FloatArray, Array, Array]:
    """The rows, the sorted class names, and each row's place among those names."""
    rows, labels = validate_data(model, X, y, dtype=np.float64)
    check_classification_targets(labels)
    return rows, *np.unique(labels, return_inverse=True)


def require_between(value: Any, name: str, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
