"""k-means clustering: assign each point to a centroid, then update the centroids (lesson 10)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from featlab.classify._samples import as_weights
from featlab.classify.clustering.centroids import Clustering, assign
from featlab.compiling import kernel
from featlab.validation import FloatArray, IntArray


@kernel
def update_centroids(
    points: FloatArray, weights: FloatArray, labels: IntArray, k: int
) -> FloatArray:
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


class KMeans(Clustering):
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

    def _iterate(
        self, points: FloatArray, weights: FloatArray, centroids: FloatArray
    ) -> tuple[float, FloatArray]:
        labels, d2 = assign(points, centroids)
        objective = float(np.einsum("j,j", weights, d2))
        return objective, update_centroids(points, weights, labels, len(centroids))

    @property
    def inertia_(self) -> float:
        """scikit-learn's name for the objective."""
        return self.objective_

    def score(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the objective of these rows, so that higher is better."""
        distances = self.transform(X).min(axis=1)
        return -float(as_weights(sample_weight, len(distances)) @ distances**2)
