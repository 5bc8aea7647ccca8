"""The nearest-mean classifier (lesson 11)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from featlab.classify.distances import distance_table, nearest_labels, units_of
from featlab.validation import Array, FloatArray


def split_by_class(model: Any, X: ArrayLike, y: ArrayLike) -> tuple[Array, list[FloatArray]]:
    """The class names, sorted, and a copy of each class's rows."""
    rows, labels = validate_data(model, X, y, dtype=np.float64)
    classes = np.unique(labels)
    check_classification_targets(classes[:2] if labels.dtype.kind in "biuU" else labels)
    return classes, [rows.compress(labels == name, axis=0) for name in classes]


def mean_row(rows: FloatArray) -> FloatArray:
    """Taken about the first row, so that a constant feature keeps exactly its value."""
    return rows[0] + np.full(len(rows), 1 / len(rows)) @ (rows - rows[0])


class NearestMean(ClassifierMixin, BaseEstimator):
    """Chooses the class j with the least D_j(f) = |f - u_j|, where u_j is its mean (lesson 11).

    Features count by their numerical size, so put a StandardScaler first if their units differ.
    Fitting sets `classes_` and `means_`. The first class wins a tie.

    >>> model = NearestMean().fit([[1], [3], [10]], ["small", "small", "large"])
    >>> model.predict([[5], [7]]).tolist()
    ['small', 'large']
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the mean of each class."""
        self.classes_, groups = split_by_class(self, X, y)
        self.means_ = np.array([mean_row(rows) for rows in groups])
        self._units = units_of(self.means_)
        return self

    def _new_rows(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "means_")
        return validate_data(self, X, reset=False)

    def distances(self, X: ArrayLike) -> FloatArray:
        """D_j for each row, a column a class."""
        return distance_table(self._new_rows(X), self.means_, self._units)

    def predict(self, X: ArrayLike) -> Array:
        """The class whose mean is nearest to each row."""
        nearest = nearest_labels(self._new_rows(X), self.means_, self._units)
        return self.classes_[nearest]
