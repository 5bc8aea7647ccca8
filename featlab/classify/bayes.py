"""The nearest mean, maximum likelihood, and the Bayes classifier of least risk (lesson 11)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from featlab.classify._samples import SMALLEST, as_points, blocks, in_units, new_rows, training_set
from featlab.classify.clustering.kmeans import assign
from featlab.validation import Array, FloatArray, as_finite, as_real, require_at_most

MAX_COVARIANCE_VALUES = 50_000_000
_LEAST_VARIANCE = 1e-10
_ROUNDING = 1e-14


def _split_by_class(model: Any, X: ArrayLike, y: ArrayLike) -> tuple[Array, list[FloatArray]]:
    """The class names, sorted, and each class's rows, stored by column for the sums to come."""
    rows, classes, labels = training_set(model, X, y)
    return classes, [np.asfortranarray(rows.compress(labels == k, 0)) for k in range(len(classes))]


def _mean(rows: FloatArray) -> FloatArray:
    """Taken about the first row, so that a constant feature keeps exactly its value."""
    return rows[0] + (rows - rows[0]).mean(axis=0)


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
        self.classes_, groups = _split_by_class(self, X, y)
        means = np.array([_mean(rows) for rows in groups])
        self.means_ = np.ascontiguousarray(as_points(means, "table of means", SMALLEST))
        return self

    def distances(self, X: ArrayLike) -> FloatArray:
        """D_j for each row, a column a class."""
        return cdist(as_points(new_rows(self, X)), self.means_)

    def predict(self, X: ArrayLike) -> Array:
        """The class whose mean is nearest to each row."""
        nearest, _ = assign(as_points(new_rows(self, X)), self.means_)
        return self.classes_[nearest]


def log_gaussian(offsets: FloatArray, whitener: FloatArray) -> FloatArray:
    """ln p(f | c) = -(f - u)' C^-1 (f - u) / 2 - ln det(2 pi C) / 2, for each row of f - u.

    The whitener is the triangular matrix W for which W' W = C^-1. The length of W (f - u) is the
    Mahalanobis distance.
    """
    z = whitener @ offsets.T
    log_determinant = np.log(2 * np.pi / np.diag(whitener) ** 2).sum()
    return -(np.einsum("tj,tj->j", z, z) + log_determinant) / 2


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


def auto_shrinkage(covariance: FloatArray, degrees_of_freedom: int) -> float:
    """How much of the correlation is noise, by the rule of Chen, Wiesel, Eldar and Hero (2010)."""
    spread, width = np.sqrt(np.diag(covariance)), len(covariance)
    squares = ((covariance / np.outer(spread, spread)) ** 2).sum()
    noise, structure = squares + width**2, (degrees_of_freedom + 1) * (squares - width)
    return float(noise / structure) if structure > noise else 1.0


def class_covariances(
    offsets: list[FloatArray], pooling: float | None, shrinkage: float | None
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """C_k = (1 - shrinkage) ((1 - pooling) S_k + pooling S) + shrinkage D, after Friedman (1989).

    S_k is the covariance of class k's offsets from its mean, S that of all the classes' offsets,
    and D the diagonal of S. Each class's pooling and shrinkage come back too: where None is given,
    the number of samples decides.
    """
    counts, width = np.array([len(rows) for rows in offsets]), offsets[0].shape[1]
    own = np.array([rows.T @ rows / len(rows) for rows in offsets])
    shared = np.tensordot(counts / counts.sum(), own, 1)
    # A feature that never varies within a class gets about the variance of one stray sample.
    constant = np.flatnonzero(np.diag(shared) <= _ROUNDING**2)
    shared[constant, constant] = 1 / counts.sum()
    diagonal = np.diag(np.diag(shared))

    # As if each class had one more sample for each feature, spread like all the classes.
    borrowed = max(width, 1) / (max(width, 1) + counts - 1)
    # A class with many samples of its own keeps its shape, however plain the shared one is.
    doubt = np.minimum(borrowed, auto_shrinkage(shared, counts.sum() - len(own)))
    pool = np.full(len(own), borrowed if pooling is None else pooling, float)
    shrink = np.full(len(own), doubt if shrinkage is None else shrinkage, float)
    blends = own + pool[:, None, None] * (shared - own)
    blends += shrink[:, None, None] * (diagonal - blends)
    return blends + _LEAST_VARIANCE * diagonal, pool, shrink


def _half_ranges(groups: list[FloatArray]) -> FloatArray:
    """Half of each feature's range, or 0 if it varies by no more than rounding."""
    low = np.array([rows.min(axis=0) for rows in groups]).min(axis=0)
    high = np.array([rows.max(axis=0) for rows in groups]).max(axis=0)
    half = (high - low) / 2
    return np.where(half > _ROUNDING * np.maximum(-low, high), half, 0)


def _as_fraction(value: float | str, name: str) -> float | None:
    if isinstance(value, str) and value == "auto":
        return None
    return as_real(value, f"{name}, unless 'auto',", at_least=0, at_most=1)


def _by_class(values: ArrayLike, name: str, classes: Array, ndim: int) -> FloatArray:
    table = as_finite(values, name).copy()
    if table.shape != (shape := (len(classes),) * ndim):
        raise ValueError(
            f"The {name} has shape {table.shape}. Give shape {shape}, "
            f"in the order of the classes {classes.tolist()}."
        )
    return table


@dataclass(eq=False, repr=False)
class Bayes(ClassifierMixin, BaseEstimator):
    """Chooses the class j of least risk r_j = sum_k loss[k, j] P(c_k | f) (lesson 11).

    `priors` is a number for each class, in sorted order of their names; None for their proportions
    in the training set; or "equal", which with no `loss` is the maximum-likelihood classifier.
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

    priors: ArrayLike | str | None = None
    loss: ArrayLike | None = None
    _: KW_ONLY
    pooling: float | str = "auto"
    shrinkage: float | str = "auto"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit a Gaussian to each class."""
        blends = _as_fraction(self.pooling, "pooling"), _as_fraction(self.shrinkage, "shrinkage")
        self.classes_, groups = _split_by_class(self, X, y)
        size = len(groups) * self.n_features_in_**2
        remedy = "Use fewer features, or put sklearn.decomposition.PCA first in a pipeline."
        require_at_most(size, MAX_COVARIANCE_VALUES, "covariances to store", remedy)
        self.priors_ = self._priors([len(rows) for rows in groups])
        loss = 1 - np.eye(len(groups)) if self.loss is None else self.loss
        self.loss_ = _by_class(loss, "loss matrix", self.classes_, 2)
        self.means_ = np.array([_mean(rows) for rows in groups])
        # Each feature is measured in units of its own range, and a constant one is left out.
        half_ranges = _half_ranges(groups)
        self._used, self._unit = half_ranges > 0, half_ranges[half_ranges > 0]
        offsets = list(map(self._offsets, groups, self.means_, strict=True))
        self._covariances, self.pooling_, self.shrinkage_ = class_covariances(offsets, *blends)
        roots, identity = np.linalg.cholesky(self._covariances), np.eye(len(self._unit))
        self._whiteners = [solve_triangular(root, identity, lower=True) for root in roots]
        return self

    def _offsets(self, rows: Array, mean: FloatArray) -> FloatArray:
        return in_units(rows.T[self._used].T - mean[self._used], self._unit)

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
        to_features = np.eye(len(self._used))[:, self._used] * self._unit
        return to_features @ self._covariances @ to_features.T

    def log_likelihood(self, X: ArrayLike) -> FloatArray:
        """ln p(f | c_k) for each row, a column a class."""
        rows = new_rows(self, X)
        centres = self._offsets(self.means_, self.means_[0])
        log_p = np.empty((len(centres), len(rows)))
        for block in blocks(*rows.shape):
            f = np.asfortranarray(self._offsets(rows[block], self.means_[0]))
            for k, u in enumerate(centres):
                log_p[k, block] = log_gaussian(f - u, self._whiteners[k])
        return log_p.T - np.log(self._unit).sum()

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """P(c_k | f) for each row, a column a class. The loss plays no part in it."""
        return posteriors(self.log_likelihood(X).T, self.priors_).T

    def risk(self, X: ArrayLike) -> FloatArray:
        """r_j for each row, a column a decision."""
        return risks(self.predict_proba(X).T, self.loss_).T

    def predict(self, X: ArrayLike) -> Array:
        """The class of least risk for each row; the first, in a tie."""
        least = self.risk(X).argmin(axis=1)
        return self.classes_[least]
