"""What k-means and fuzzy c-means share: start, alternate until nothing moves, keep the best."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_array, check_is_fitted, check_random_state, validate_data

from featlab.classify.cloud import Cloud, as_weights, random_start, spread_start
from featlab.classify.distances import distance_table, nearest_labels
from featlab.validation import Array, FloatArray, IntArray, as_count, as_numbers, require_finite

MAX_CLUSTERS = 4096
# In the cloud's units. Much farther, and a squared distance would overflow.
_FARTHEST_START = 1e100
_STARTS = {"k-means++": spread_start, "random": random_start}


class ClusterStep(NamedTuple):
    """The centroids after some iterations, and the objective J that they give.

    The memberships follow from the centroids, so they are not kept: a step stays small.
    """

    iteration: int
    centroids: FloatArray
    objective: float


class Clustering(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator, ABC
):
    """A subclass supplies one iteration, `_improve`."""

    n_clusters: int
    init: str | ArrayLike
    n_init: int
    max_iter: int
    tol: float
    random_state: Any

    @abstractmethod
    def _improve(self, cloud: Cloud, centroids: FloatArray) -> tuple[float, FloatArray]:
        """The objective at these centroids, and the next centroids."""

    def _check_settings(self) -> None:
        as_count(self.n_clusters, "n_clusters", 1, MAX_CLUSTERS)
        as_count(self.n_init, "n_init")
        as_count(self.max_iter, "max_iter")
        if not (isinstance(self.tol, Real) and 0 <= float(self.tol) < np.inf):
            raise ValueError(f"tol must be a number from 0 up, not {self.tol!r}.")
        if isinstance(self.init, str) and self.init not in _STARTS:
            raise ValueError(
                f"init must be 'k-means++', 'random' or an array of centroids, not {self.init!r}."
            )

    def _cloud(self, rows: Array, sample_weight: ArrayLike | None) -> Cloud:
        self._check_settings()
        return Cloud(rows, as_weights(sample_weight, len(rows)), self.n_clusters)

    def _starts(self, cloud: Cloud) -> Iterator[FloatArray]:
        if isinstance(self.init, str):
            rng = check_random_state(self.random_state)
            for _ in range(self.n_init):
                yield _in_order(_STARTS[self.init](cloud, self.n_clusters, rng))
            return
        given, shape = as_numbers(self.init, "init"), (self.n_clusters, cloud.rows.shape[1])
        require_finite(given, "init")
        if given.shape != shape:
            raise ValueError(f"init has shape {given.shape}. Give {shape}: a row a centroid.")
        if (
            np.abs(given).max() / _FARTHEST_START
            > cloud.units.length + abs(cloud.units.origin).max()
        ):
            raise ValueError("init is too far from the points. Start the centroids among them.")
        yield cloud.units.inward(given)

    def _run(self, cloud: Cloud, centroids: FloatArray) -> Iterator[ClusterStep]:
        """Steps in the cloud's own units."""
        still, moved = self.tol and self.tol * cloud.variance(), np.inf
        for iteration in range(self.max_iter + 1):
            objective, following = self._improve(cloud, centroids)
            yield ClusterStep(iteration, centroids, objective)
            if moved <= still:
                return
            moved, centroids = ((following - centroids) ** 2).sum(), following

    def steps(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> Iterator[ClusterStep]:
        """Every step from the first start, beginning with that start. The model is not changed."""
        cloud = self._cloud(check_array(X), sample_weight)
        return (_outward(step, cloud) for step in self._run(cloud, next(self._starts(cloud))))

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of X. A row of weight 3 counts as three equal rows."""
        rows = validate_data(self, X)
        cloud = self._cloud(rows, sample_weight)
        ends = (deque(self._run(cloud, start), maxlen=1)[0] for start in self._starts(cloud))
        best = min(ends, key=lambda step: step.objective)
        self.n_iter_, centroids, self.objective_ = _outward(best, cloud)
        self.cluster_centers_ = _in_order(centroids) if isinstance(self.init, str) else centroids
        self._units, self._n_features_out = cloud.units, self.n_clusters
        self.labels_ = nearest_labels(rows, self.cluster_centers_, self._units)
        return self

    def _new_rows(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "cluster_centers_")
        return validate_data(self, X, reset=False)

    def predict(self, X: ArrayLike) -> IntArray:
        """The number of each row's nearest centroid."""
        return nearest_labels(self._new_rows(X), self.cluster_centers_, self._units)

    def transform(self, X: ArrayLike) -> FloatArray:
        """The distance from each row to each centroid."""
        return distance_table(self._new_rows(X), self.cluster_centers_, self._units)


def _in_order(centroids: FloatArray) -> FloatArray:
    """By the mean of their features, so that on an image cluster 0 is the darkest."""
    return centroids[np.argsort((centroids / centroids.shape[1]).sum(axis=1), kind="stable")]


def _outward(step: ClusterStep, cloud: Cloud) -> ClusterStep:
    length = cloud.units.length
    objective = float(step.objective) * cloud.heaviest * length * length
    return ClusterStep(step.iteration, cloud.units.outward(step.centroids), objective)
