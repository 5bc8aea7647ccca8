"""Fuzzy c-means clustering (lesson 10)."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from featlab.classify.cloud import Cloud, weighted_means
from featlab.classify.clustering import Clustering
from featlab.classify.distances import squared_distances
from featlab.validation import FloatArray, as_numbers, require_finite

_TINY = np.finfo(np.float64).tiny


def _check_fuzziness(m: float) -> None:
    if not (isinstance(m, Real) and 1 < float(m) < np.inf):
        raise ValueError(
            f"The fuzziness m must be a number above 1, not {m!r}: the memberships divide by m - 1. "
            "For hard clusters, use KMeans."
        )


def share_out(d2: FloatArray, m: float) -> FloatArray:
    """u_ij = d_ij^(-2/(m-1)) / sum_k d_kj^(-2/(m-1)), from squared distances."""
    # Relative to the nearest centroid, so nothing overflows and d = 0 gives u = 1.
    with np.errstate(invalid="ignore"):
        u = d2.min(axis=0) / d2
    u[np.isnan(u)] = 1
    u **= 1 / (m - 1)
    u *= 1 / u.sum(axis=0)
    return u


def fuzzy_membership(d2: ArrayLike, m: float = 2) -> FloatArray:
    """The membership matrix U from squared distances, both with a row a cluster (lesson 10).

    u_ij = d_ij^(-2/(m-1)) / sum_k d_kj^(-2/(m-1)). A point on a centroid belongs wholly to it.

    >>> fuzzy_membership([[1], [9]], m=2).ravel()
    array([0.9, 0.1])
    """
    _check_fuzziness(m)
    squares = as_numbers(d2, "table of squared distances").astype(np.float64, copy=False)
    require_finite(squares, "table of squared distances")
    if squares.ndim == 0 or squares.min() < 0:
        raise ValueError("Give squared distances, from 0 up, with a row for each cluster.")
    return share_out(squares, m)


def fuzzy_step(cloud: Cloud, centroids: FloatArray, m: float) -> tuple[float, FloatArray]:
    """Share each point out, then move each centroid to v_i = sum_j u_ij^m x_j / sum_j u_ij^m."""
    objective, sums, totals = 0.0, np.zeros_like(centroids), np.zeros(len(centroids))
    # At a large m, u^m rounds to 0. So each cluster's u is divided by its highest value so far,
    # which cancels in v_i.
    peak = np.full(len(centroids), _TINY)
    for block, weights in cloud:
        d2 = squared_distances(block, centroids)
        pull = share_out(d2, m)
        earlier, peak = peak, np.maximum(peak, pull.max(axis=1))
        pull *= 1 / peak[:, None]
        pull **= m
        pull *= weights
        fade = (earlier / peak) ** m
        sums = fade[:, None] * sums + pull @ block.T
        totals = fade * totals + pull.sum(axis=1)
        objective += peak**m @ np.vecdot(pull, d2)
    return objective, weighted_means(cloud, sums, totals)


class FuzzyCMeans(Clustering):
    """Shared memberships that lower J = sum_ij u_ij^m |x_j - v_i|^2, for m > 1 (lesson 10).

    The other settings, and what fitting sets, are those of `KMeans`. `labels_` and `predict` give
    the cluster of highest membership; `predict_proba` gives the memberships themselves.

    >>> model = FuzzyCMeans(2).fit([[1], [2], [3], [10], [12]])
    >>> model.predict_proba([[2], [6]]).round(2)
    array([[1.  , 0.  ],
           [0.61, 0.39]])
    """

    def __init__(
        self,
        n_clusters: int = 3,
        m: float = 2,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int = 1,
        max_iter: int = 300,
        tol: float = 1e-6,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters, self.m, self.init, self.n_init = n_clusters, m, init, n_init
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def _check_settings(self) -> None:
        super()._check_settings()
        _check_fuzziness(self.m)

    def _starts(self, cloud: Cloud) -> Iterator[FloatArray]:
        for start in super()._starts(cloud):
            if len(set(map(tuple, start.tolist()))) < len(start):
                raise ValueError(
                    "Two starting centroids are equal, and fuzzy c-means would never part them. "
                    "Start them in different places."
                )
            yield start

    def _improve(self, cloud: Cloud, centroids: FloatArray) -> tuple[float, FloatArray]:
        return fuzzy_step(cloud, centroids, self.m)

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """The memberships, a row a point: the chapter's U, transposed. Each row adds up to 1."""
        rows = self._new_rows(X)
        centroids = self._units.inward(self.cluster_centers_)
        blocks = self._units.blocks(rows, len(centroids))
        return np.hstack([share_out(squared_distances(b, centroids), self.m) for b in blocks]).T
