"""k-means clustering (lesson 10)."""

from typing import Any

import numba
import numpy as np
from numpy.typing import ArrayLike

from featlab.classify.cloud import Cloud, as_weights, weighted_means
from featlab.classify.clustering import Clustering
from featlab.classify.distances import nearest
from featlab.validation import FloatArray, IntArray


@numba.njit(cache=True, fastmath={"reassoc", "contract"})
def _add_members(
    block: FloatArray, weights: FloatArray, labels: IntArray, sums: FloatArray, totals: FloatArray
) -> None:
    """Add sum_j u_ij x_j to sums[i] and sum_j u_ij to totals[i]; u holds each point's weight or 0."""
    u = np.empty(len(labels))
    for i in range(len(totals)):
        total = 0.0
        for j in range(len(u)):
            u[j] = weights[j] if labels[j] == i else 0.0
            total += u[j]
        totals[i] += total
        for feature in range(len(block)):
            x, total = block[feature], 0.0
            for j in range(len(u)):
                total += u[j] * x[j]
            sums[i, feature] += total


def kmeans_step(cloud: Cloud, centroids: FloatArray) -> tuple[float, FloatArray]:
    """Give each point to its nearest centroid, then move each centroid to its points' mean."""
    objective, sums, totals = 0.0, np.zeros_like(centroids), np.zeros(len(centroids))
    for block, weights in cloud:
        labels, d2 = nearest(block, centroids)
        objective += float(weights @ d2)
        _add_members(block, weights, labels, sums, totals)
    return objective, weighted_means(cloud, sums, totals)


class KMeans(Clustering):
    """Hard clusters that lower J = sum_ij u_ij |x_j - v_i|^2, where u_ij is 0 or 1 (lesson 10).

    `init` is "k-means++", "random" (k different points) or an array of centroids. Of `n_init`
    starts, the one that ends with the least J is kept. A run stops when the centroids' squared
    moves add up to at most `tol` times the mean variance of the features.

    Fitting sets `cluster_centers_`, `labels_`, `n_iter_` and `objective_` (also called `inertia_`).
    Unless `init` is an array, clusters are numbered by the mean of their features, darkest first.

    >>> model = KMeans(2).fit([[1], [2], [3], [10], [12]])
    >>> model.cluster_centers_.ravel(), model.labels_, model.objective_
    (array([ 2., 11.]), array([0, 0, 0, 1, 1]), 4.0)
    """

    def __init__(
        self,
        n_clusters: int = 3,
        init: str | ArrayLike = "k-means++",
        *,
        n_init: int = 1,
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters, self.init, self.n_init = n_clusters, init, n_init
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def _improve(self, cloud: Cloud, centroids: FloatArray) -> tuple[float, FloatArray]:
        return kmeans_step(cloud, centroids)

    @property
    def inertia_(self) -> float:
        """scikit-learn's name for the objective."""
        return self.objective_

    def score(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the objective of these rows, so that higher is better."""
        gaps = self.transform(X).min(axis=1)
        return -float(as_weights(sample_weight, len(gaps)) @ gaps**2)
