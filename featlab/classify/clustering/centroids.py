"""What k-means and fuzzy c-means have in common: start, iterate until converged, keep the best."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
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
from featlab.validation import (
    Array,
    FloatArray,
    IntArray,
    as_count,
    as_numbers,
    as_real,
    require_finite,
)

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


def _d2(points: FloatArray, centroids: ArrayLike) -> FloatArray:
    """Each point's squared distance from the nearest of one or more centroids."""
    return assign(points, np.array(centroids, order="C", ndmin=2))[1]


def random_points(
    points: FloatArray, weights: FloatArray, k: int, rng: np.random.RandomState
) -> FloatArray:
    """k different points, drawn by weight alone."""
    chosen, chances = [], weights
    for _ in range(k):
        chosen.append(points[draw(chances.cumsum(), 1, rng)[0]])
        chances = chances * (_d2(points, chosen[-1]) > 0)
    return np.array(chosen)


def kmeans_plus_plus(
    points: FloatArray, weights: FloatArray, k: int, rng: np.random.RandomState
) -> FloatArray:
    """k points, each with a probability proportional to its squared distance from those before it.

    As in scikit-learn, a few are drawn each time, and the one that lowers J most is kept.
    """
    chosen = [points[draw(weights.cumsum(), 1, rng)[0]]]
    d2 = np.full(len(points), np.inf)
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


def _darkest_first(centroids: FloatArray) -> FloatArray:
    return centroids[np.argsort(centroids.mean(axis=1), kind="stable")]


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
    """A subclass supplies one iteration, `_iterate`."""

    n_clusters: int
    init: str | ArrayLike
    n_init: int
    max_iter: int
    tol: float
    random_state: Any

    @abstractmethod
    def _iterate(
        self, points: FloatArray, weights: FloatArray, centroids: FloatArray
    ) -> tuple[float, FloatArray]:
        """The objective at these centroids, and the next centroids."""

    def _check_settings(self) -> None:
        as_count(self.n_clusters, "n_clusters", 1, MAX_CLUSTERS)
        as_count(self.n_init, "n_init")
        as_count(self.max_iter, "max_iter")
        as_real(self.tol, "tol", at_least=0, below=np.inf)
        if not isinstance(self.init, str):
            require_finite(as_numbers(self.init, "init"), "init")
        elif self.init not in _STARTS:
            raise ValueError(
                f"init must be 'k-means++', 'random' or an array of centroids, not {self.init!r}."
            )

    def _starts(
        self, points: FloatArray, weights: FloatArray, origin: FloatArray
    ) -> list[FloatArray]:
        k = self.n_clusters
        if (count := count_distinct(points, k)) < k:
            few = "is only 1 distinct value" if count == 1 else f"are only {count} distinct values"
            raise ValueError(f"There {few} to put in {k} clusters. Ask for at most {count}.")
        if isinstance(self.init, str):
            choose, rng = _STARTS[self.init], check_random_state(self.random_state)
            return [_darkest_first(choose(points, weights, k, rng)) for _ in range(self.n_init)]
        given, shape = as_points(np.asarray(self.init), "init"), (k, len(origin))
        if given.shape != shape:
            raise ValueError(f"init has shape {given.shape}. Give {shape}: a row a centroid.")
        return [np.ascontiguousarray(given - origin)]

    def _runs(self, rows: Array, sample_weight: ArrayLike | None) -> list[Iterator[ClusterStep]]:
        """The steps from each start."""
        self._check_settings()
        weights = as_weights(sample_weight, len(rows))
        if not weights.all():
            rows, weights = rows[weights > 0], weights[weights > 0]
        points = as_points(rows, smallest=SMALLEST)
        # Measured from the edge of the data, so that a large offset costs the means no digits.
        origin = np.clip(0, points.min(axis=0), points.max(axis=0))
        points -= origin
        tolerance = self.tol and self.tol * _mean_variance(points, weights)

        def run(centroids: FloatArray) -> Iterator[ClusterStep]:
            moved = np.inf
            for iteration in range(self.max_iter + 1):
                objective, updated = self._iterate(points, weights, centroids)
                yield ClusterStep(iteration, centroids + origin, objective)
                if moved <= tolerance:
                    return
                updated = _fill_empty_clusters(points, updated)
                moved, centroids = ((updated - centroids) ** 2).sum(), updated

        return [run(start) for start in self._starts(points, weights, origin)]

    def steps(
        self, X: ArrayLike, sample_weight: ArrayLike | None = None, *, init: ArrayLike | None = None
    ) -> Iterator[ClusterStep]:
        """Every step from the first start, beginning with that start. The model is not changed.

        `init` starts this run from centroids of your own: any number, anywhere, a row each.
        """
        model = self
        if init is not None:
            start = check_array(init, input_name="init")
            model = clone(self).set_params(init=start, n_clusters=len(start))
        return model._runs(check_array(X), sample_weight)[0]

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of X. A row of weight 3 counts as three equal rows."""
        rows = validate_data(self, X)
        ends = [deque(run, maxlen=1)[0] for run in self._runs(rows, sample_weight)]
        self.n_iter_, centroids, self.objective_ = min(ends, key=lambda step: step.objective)
        if isinstance(self.init, str):
            centroids = _darkest_first(centroids)
        self.cluster_centers_, self._n_features_out = centroids, self.n_clusters
        self.labels_ = assign(as_points(rows), centroids)[0]
        return self

    def predict(self, X: ArrayLike) -> IntArray:
        """The number of each row's nearest centroid."""
        return assign(as_points(new_rows(self, X)), self.cluster_centers_)[0]

    def transform(self, X: ArrayLike) -> FloatArray:
        """The distance from each row to each centroid."""
        return cdist(as_points(new_rows(self, X)), self.cluster_centers_)
