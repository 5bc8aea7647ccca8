"""k-means clustering: assign each point to a centroid, then update the centroids (lesson 10)."""

from collections import deque
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
    clone,
)
from sklearn.utils.validation import check_array, check_random_state, validate_data

from featlab.classify._samples import SMALLEST, as_points, as_weights, draw, new_rows
from featlab.classify.clustering.distinct import count_distinct
from featlab.compiling import kernel
from featlab.validation import Array, FloatArray, IntArray, as_choice, as_count, as_finite, as_real

MAX_CLUSTERS = 4096
_BATCH = 512


@kernel
def assign(points: FloatArray, centroids: FloatArray) -> tuple[IntArray, FloatArray]:
    """For each point x_j, the i with the least |x_j - v_i|^2, and that squared distance.

    Both are arrays with a row a point. The first centroid wins a tie.

    >>> assign(np.array([[1.0], [6.0], [9.0]]), np.array([[2.0], [10.0]]))
    (array([0, 0, 1]), array([ 1., 16., 1.]))
    """
    if points.shape[1] != centroids.shape[1]:
        raise ValueError("The points and the centroids must have the same number of features.")
    features = np.ascontiguousarray(points.T)
    labels, least = np.zeros(len(points), np.int64), np.full(len(points), np.inf)
    # A batch at a time, with j innermost: the processor then measures several points at once.
    for start in range(0, len(points), _BATCH):
        label, best = labels[start : start + _BATCH], least[start : start + _BATCH]
        d2 = np.empty(len(best))
        for i in range(len(centroids)):
            d2[:] = 0
            for t in range(len(features)):
                x, v = features[t, start : start + _BATCH], centroids[i, t]
                for j in range(len(x)):
                    d2[j] += (x[j] - v) ** 2
            for j in range(len(d2)):
                label[j] = i if d2[j] < best[j] else label[j]
                best[j] = min(d2[j], best[j])
    return labels, least


@kernel
def update_centroids(points: Array, weights: Array, labels: IntArray, k: int) -> FloatArray:
    """v_i = the weighted mean of the points x_j in cluster i. An empty cluster gives NaN.

    >>> update_centroids(np.array([[1.0], [2.0], [10.0]]), np.ones(3), np.array([0, 0, 1]), 2)
    array([[ 1.5], [10. ]])
    """
    if not len(points) == len(weights) == len(labels):
        raise ValueError("Give one weight and one label for each point.")
    sums, totals = np.zeros((k, points.shape[1])), np.zeros((k, 1))
    for j in range(len(points)):
        i, weight = labels[j], weights[j]
        if not 0 <= i < k:
            raise ValueError("Each label must be from 0 to k - 1.")
        totals[i, 0] += weight
        for t in range(points.shape[1]):
            sums[i, t] += weight * points[j, t]
    return sums / totals


def _d2(points: Array, centroids: ArrayLike) -> FloatArray:
    """Each point's squared distance from the nearest of one or more centroids."""
    return assign(points, np.array(centroids, order="C", ndmin=2))[1]


def random_points(points: Array, weights: Array, k: int, rng: np.random.RandomState) -> Array:
    """k different points, drawn by weight alone."""
    chosen = []
    for _ in range(k):
        chosen.append(points[draw(weights.cumsum(), 1, rng)[0]])
        weights = weights * (_d2(points, chosen[-1]) > 0)
    return np.array(chosen)


def kmeans_plus_plus(points: Array, weights: Array, k: int, rng: np.random.RandomState) -> Array:
    """k points, each with a probability proportional to its squared distance from those before it.

    As in scikit-learn, a few are drawn each time, and the one that lowers J most is kept.
    """
    chosen, d2 = [points[draw(weights.cumsum(), 1, rng)[0]]], np.full(len(points), np.inf)
    for _ in range(k - 1):
        d2 = np.minimum(d2, _d2(points, chosen[-1]))
        candidates = points[draw(np.cumsum(weights * d2), 2 + int(np.log(k)), rng)]
        objectives = [weights @ np.minimum(d2, _d2(points, v)) for v in candidates]
        chosen.append(candidates[np.argmin(objectives)])
    return np.array(chosen)


_STARTS = {"k-means++": kmeans_plus_plus, "random": random_points}


def _fill_empty_clusters(points: FloatArray, centroids: FloatArray) -> FloatArray:
    """A centroid that is NaN moves to the point farthest from the others."""
    for i in np.flatnonzero(np.isnan(centroids[:, 0])):
        centroids[i] = points[_d2(points, centroids[~np.isnan(centroids[:, 0])]).argmax()]
    return centroids


def _mean_variance(points: FloatArray, weights: FloatArray) -> float:
    mean = weights @ points / weights.sum()
    return float(weights @ _d2(points, mean) / weights.sum() / len(mean))


class ClusterStep(NamedTuple):
    """The centroids after some iterations, and the objective J that they give."""

    iteration: int
    centroids: FloatArray
    objective: float


@dataclass(eq=False, repr=False)
class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """Hard clusters that lower J = sum_ij u_ij |x_j - v_i|^2, where u_ij is 0 or 1 (lesson 10).

    `init` is "k-means++", "random" (k different points) or an array of centroids. Of `n_init`
    starts, the one that ends with the least J is kept. A run has converged when the centroids' squared
    moves add up to at most `tol` times the mean variance of the features.

    Fitting sets `cluster_centers_`, `labels_`, `n_iter_` and `objective_` (also called `inertia_`).
    Unless `init` is an array, clusters are numbered by the mean of their features, darkest first.

    >>> model = KMeans(2).fit([[1], [2], [3], [10], [12]])
    >>> model.cluster_centers_.ravel(), model.labels_, model.objective_
    (array([ 2., 11.]), array([0, 0, 0, 1, 1]), 4.0)
    """

    n_clusters: int = 3
    init: str | ArrayLike = "k-means++"
    _: KW_ONLY
    n_init: int = 1
    max_iter: int = 300
    tol: float = 1e-4
    random_state: Any = 0

    def _iterate(self, points: Array, weights: Array, centroids: Array) -> tuple[float, Array]:
        """The objective at these centroids, and the next centroids."""
        labels, d2 = assign(points, centroids)
        objective = float(np.einsum("j,j", weights, d2))
        return objective, update_centroids(points, weights, labels, len(centroids))

    def _runs(self, rows: Array, sample_weight: ArrayLike | None) -> list[Iterator[ClusterStep]]:
        """The steps from each start."""
        max_iter = as_count(self.max_iter, "max_iter")
        weights = as_weights(sample_weight, len(rows))
        if not weights.all():
            rows, weights = rows[weights > 0], weights[weights > 0]
        points = as_points(rows, smallest=SMALLEST)
        # Measured from the edge of the data, so that a large offset costs the means no digits.
        origin = np.clip(0, points.min(axis=0), points.max(axis=0))
        points -= origin
        tol = as_real(self.tol, "tol", at_least=0, below=np.inf)
        tolerance = tol and tol * _mean_variance(points, weights)

        def run(centroids: Array) -> Iterator[ClusterStep]:
            moved = np.inf
            for iteration in range(max_iter + 1):
                objective, updated = self._iterate(points, weights, centroids)
                yield ClusterStep(iteration, centroids + origin, objective)
                if moved <= tolerance:
                    return
                updated = _fill_empty_clusters(points, updated)
                moved, centroids = ((updated - centroids) ** 2).sum(), updated

        return list(map(run, self._starts(points, weights, origin)))

    def _starts(self, points: Array, weights: Array, origin: Array) -> list[Array]:
        k = as_count(self.n_clusters, "n_clusters", 1, MAX_CLUSTERS)
        if (count := count_distinct(points, k)) < k:
            few = "is only 1 distinct value" if count == 1 else f"are only {count} distinct values"
            raise ValueError(f"There {few} to put in {k} clusters. Ask for at most {count}.")
        n_init = as_count(self.n_init, "n_init")
        if isinstance(self.init, str):
            choose = _STARTS[as_choice(self.init, "A named init", _STARTS)]
            rng = check_random_state(self.random_state)
            return [self._numbered(choose(points, weights, k, rng)) for _ in range(n_init)]
        given, shape = as_points(as_finite(self.init, "init"), "init"), (k, len(origin))
        if given.shape != shape:
            raise ValueError(f"init has shape {given.shape}. Give {shape}: a row a centroid.")
        return [np.ascontiguousarray(given - origin)]

    def _numbered(self, centroids: Array) -> Array:
        darkest_first = centroids[np.argsort(centroids.mean(axis=1), kind="stable")]
        return darkest_first if isinstance(self.init, str) else centroids

    def steps(
        self, X: ArrayLike, sample_weight: ArrayLike | None = None, *, init: ArrayLike | None = None
    ) -> Iterator[ClusterStep]:
        """Every step from the first start, beginning with that start. The model is not changed.

        `init` starts this run from centroids of your own: any number, anywhere, a row each.
        """
        model = self
        if init is not None:
            model = clone(self).set_params(init=init, n_clusters=len(check_array(init)))
        return model._runs(check_array(X), sample_weight)[0]

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of X. A row of weight 3 counts as three equal rows."""
        rows = validate_data(self, X)
        ends = [deque(run, maxlen=1)[0] for run in self._runs(rows, sample_weight)]
        self.n_iter_, centroids, self.objective_ = min(ends, key=lambda step: step.objective)
        self.cluster_centers_ = self._numbered(centroids)
        self.labels_, _ = assign(as_points(rows), self.cluster_centers_)
        self._n_features_out = self.n_clusters
        return self

    @property
    def inertia_(self) -> float:
        """scikit-learn's name for the objective."""
        return self.objective_

    def predict(self, X: ArrayLike) -> IntArray:
        """The number of each row's nearest centroid."""
        return assign(as_points(new_rows(self, X)), self.cluster_centers_)[0]

    def transform(self, X: ArrayLike) -> FloatArray:
        """The distance from each row to each centroid."""
        return cdist(as_points(new_rows(self, X)), self.cluster_centers_)

    def score(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the objective of these rows, so that higher is better."""
        points = as_points(new_rows(self, X))
        weights = as_weights(sample_weight, len(points))
        return -self._iterate(points, weights, self.cluster_centers_)[0]
