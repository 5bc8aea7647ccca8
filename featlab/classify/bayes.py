"""The Bayes classifier of least risk, and maximum likelihood as its special case (lesson 11)."""

from collections.abc import Iterator
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from featlab.classify.gaussians import Gaussians
from featlab.classify.nearest_mean import split_by_class
from featlab.validation import Array, FloatArray, as_numbers, require_finite


def posteriors(log_likelihoods: FloatArray, priors: FloatArray) -> FloatArray:
    """P(c_k | f) = p(f | c_k) P(c_k) / p(f), with a row a class and a column a vector f."""
    with np.errstate(divide="ignore"):
        log_joint = log_likelihoods + np.log(priors)[:, None]
    # Far from every class all the densities round to 0, but their ratios do not.
    joint = np.exp(log_joint - log_joint.max(axis=0))
    return joint / joint.sum(axis=0)


def risks(posterior: FloatArray, loss: FloatArray) -> FloatArray:
    """r_j = sum_k Z_kj P(c_k | f): the loss to expect from deciding on class j."""
    return loss.T @ posterior


def _as_share(value: float | str, name: str) -> float | None:
    if isinstance(value, str) and value == "auto":
        return None
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise ValueError(f"{name} must be 'auto' or a number from 0 to 1, not {value!r}.")
    return float(value)


def _by_class(values: ArrayLike, name: str, classes: Array, ndim: int) -> FloatArray:
    table = as_numbers(values, name).astype(np.float64)
    require_finite(table, name)
    if table.shape != (shape := (len(classes),) * ndim):
        raise ValueError(
            f"The {name} has shape {table.shape}. Give shape {shape}, "
            f"in the order of the classes {classes.tolist()}."
        )
    return table


class Bayes(ClassifierMixin, BaseEstimator):
    """Chooses the class j of least risk r_j = sum_k loss[k, j] P(c_k | f) (lesson 11).

    `priors` is a number for each class, in sorted order of their names; None for their shares of
    the training set; or "equal", which with no `loss` is the maximum-likelihood classifier.
    `loss[true, decided]` is the cost of each outcome; by default every mistake costs 1.

    Each class is a Gaussian. `pooling` blends its own covariance with one that all classes share:
    0 gives curved boundaries and 1 straight ones. `shrinkage` then blends in uncorrelated features.
    Both at 0 is the textbook estimate, which needs many more samples in each class than there are
    features. "auto" blends more when there are fewer. The scale of a feature never matters.

    Fitting sets `classes_`, `priors_`, `loss_`, `means_`, `covariances_`, `pooling_`, `shrinkage_`.

    >>> X, y = [[1], [3], [7], [9]], ["benign", "benign", "malignant", "malignant"]
    >>> Bayes().fit(X, y).predict([[4.8]]).tolist()
    ['benign']
    >>> Bayes(loss=[[0, 1], [10, 0]]).fit(X, y).predict([[4.8]]).tolist()
    ['malignant']
    """

    def __init__(
        self,
        priors: ArrayLike | str | None = None,
        loss: ArrayLike | None = None,
        *,
        pooling: float | str = "auto",
        shrinkage: float | str = "auto",
    ) -> None:
        self.priors, self.loss, self.pooling, self.shrinkage = priors, loss, pooling, shrinkage

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit a Gaussian to each class."""
        blends = _as_share(self.pooling, "pooling"), _as_share(self.shrinkage, "shrinkage")
        self.classes_, groups = split_by_class(self, X, y)
        self.priors_ = self._priors([len(rows) for rows in groups])
        self._gaussians = fitted = Gaussians(groups, *blends)
        loss = 1 - np.eye(len(groups)) if self.loss is None else self.loss
        self.loss_ = _by_class(loss, "loss matrix", self.classes_, 2)
        self.means_, self.pooling_, self.shrinkage_ = fitted.means, fitted.pooling, fitted.shrinkage
        return self

    def _priors(self, counts: list[int]) -> FloatArray:
        given = counts if self.priors is None else self.priors
        if isinstance(given, str):
            if given != "equal":
                raise ValueError(f"priors must be None, 'equal' or numbers, not {given!r}.")
            given = [1] * len(counts)
        priors = _by_class(given, "list of priors", self.classes_, 1)
        if priors.min() < 0 or not priors.any():
            raise ValueError("No prior may be negative, and at least one must be above zero.")
        return priors / priors.sum()

    @property
    def covariances_(self) -> FloatArray:
        check_is_fitted(self, "means_")
        return self._gaussians.covariances()

    def _log_likelihoods(self, X: ArrayLike) -> Iterator[FloatArray]:
        check_is_fitted(self, "means_")
        return self._gaussians.log_densities(validate_data(self, X, reset=False))

    def _posteriors(self, X: ArrayLike) -> Iterator[FloatArray]:
        return (posteriors(block, self.priors_) for block in self._log_likelihoods(X))

    def log_likelihood(self, X: ArrayLike) -> FloatArray:
        """ln p(f | c_k) for each row, a column a class."""
        return np.hstack(list(self._log_likelihoods(X))).T

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """P(c_k | f) for each row, a column a class. The loss plays no part in it."""
        return np.hstack(list(self._posteriors(X))).T

    def risk(self, X: ArrayLike) -> FloatArray:
        """r_j for each row, a column a decision."""
        return risks(self.predict_proba(X).T, self.loss_).T

    def predict(self, X: ArrayLike) -> Array:
        """The class of least risk for each row; the first, in a tie."""
        least = [risks(block, self.loss_).argmin(axis=0) for block in self._posteriors(X)]
        return self.classes_[np.concatenate(least)]
