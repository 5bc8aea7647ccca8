"""Fuzzy c-means: update the memberships, then the centroids (lesson 10)."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from featlab.classify._samples import LARGEST, as_points, blocks, new_rows
from featlab.classify.clustering.distinct import count_distinct
from featlab.classify.clustering.kmeans import KMeans
from featlab.validation import Array, FloatArray, as_finite, as_real


def fuzzy_membership(d2: ArrayLike, m: float = 2) -> FloatArray:
    """u_ij = d_ij^(-2/(m-1)) / sum_k d_kj^(-2/(m-1)), from squared distances (lesson 10).

    Both have a row a cluster. A point on a centroid belongs wholly to it.

    >>> fuzzy_membership([[1], [9]], m=2).ravel()
    array([0.9, 0.1])
    """
    m, d2 = _as_fuzziness(m), as_finite(d2, "table d2")
    if d2.ndim == 0 or d2.min() < 0:
        raise ValueError("Give squared distances, from 0 up, with a row for each cluster.")
    # Relative to the nearest centroid, so nothing overflows and d = 0 gives u = 1.
    with np.errstate(invalid="ignore"):
        closeness = np.fmin(d2.min(axis=0) / d2, 1)
    u = closeness ** (1 / (m - 1))
    return u / u.sum(axis=0)


def _as_fuzziness(m: float) -> float:
    return as_real(m, "The fuzziness m", above=1, below=np.inf)


@dataclass(eq=False, repr=False)
class FuzzyCMeans(KMeans):
    """Fuzzy memberships that lower J = sum_ij u_ij^m |x_j - v_i|^2, for m > 1 (lesson 10).

    The other settings, and what fitting sets, are those of `KMeans`. `labels_` and `predict` give
    the cluster of highest membership; `predict_proba` gives the memberships themselves.

    >>> model = FuzzyCMeans(2).fit([[1], [2], [3], [10], [12]])
    >>> model.predict_proba([[2], [6]]).round(2)
    array([[1.  , 0.  ],
           [0.61, 0.39]])
    """

    m: float = 2
    init: str | ArrayLike = field(default="k-means++", kw_only=True)
    tol: float = field(default=1e-6, kw_only=True)

    def _iterate(self, points: Array, weights: Array, centroids: Array) -> tuple[float, Array]:
        """J = sum_ij u_ij^m d_ij^2, and the next centroids v_i = sum_j u_ij^m x_j / sum_j u_ij^m."""
        k, m = len(centroids), float(self.m)
        objective, sums, totals = 0.0, np.zeros_like(centroids), np.zeros((k, 1))
        for block in blocks(len(points), k):
            d2 = cdist(centroids, points[block], "sqeuclidean")
            # At a large m, u^m rounds to 0, but (k u)^m does not, and k^m cancels in v_i.
            # The cap is reached only by a point on a centroid, which outweighs the rest anyway.
            um = np.minimum(k * fuzzy_membership(d2, m), LARGEST ** (1 / m)) ** m * weights[block]
            objective += np.vecdot(um, d2).sum() * (1 / k) ** m
            sums += um @ points[block]
            totals += um.sum(axis=1, keepdims=True)
        return float(objective), sums / np.where(totals > 0, totals, np.nan)

    def _starts(self, points: Array, weights: Array, origin: Array) -> list[Array]:
        _as_fuzziness(self.m)
        starts = super()._starts(points, weights, origin)
        if count_distinct(starts[0], self.n_clusters) < self.n_clusters:
            raise ValueError(
                "Two starting centroids are equal, and would never separate. Move one."
            )
        return starts

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """The memberships, a row a point: the chapter's U, transposed. Each row adds up to 1."""
        rows = new_rows(self, X)
        u = np.empty((len(self.cluster_centers_), len(rows)))
        for block in blocks(len(rows), len(u)):
            d2 = cdist(self.cluster_centers_, as_points(rows[block]), "sqeuclidean")
            u[:, block] = fuzzy_membership(d2, self.m)
        return u.T
