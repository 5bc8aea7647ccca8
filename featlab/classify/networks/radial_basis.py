"""A network of radial basis functions (lesson 13)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin

from featlab.classify._samples import StandardScores, blocks, new_rows, training_set
from featlab.classify.clustering.distinct import count_distinct
from featlab.classify.clustering.kmeans import MAX_CLUSTERS, KMeans
from featlab.validation import Array, FloatArray, as_count, as_real


def bumps(z: FloatArray, centres: FloatArray, sigma: float) -> FloatArray:
    """h_j = exp(-|z - c_j|^2 / 2 sigma^2), a row a centre, and a row of 1s for the bias."""
    d2 = cdist(centres, z, "sqeuclidean")
    return np.vstack([np.exp(d2 / (-2 * sigma**2)), np.ones(len(z))])


def _spacing(centres: FloatArray) -> float:
    """The mean distance from a centre to the nearest other one."""
    distances = cdist(centres, centres)
    np.fill_diagonal(distances, np.inf)
    return float(distances.min(axis=0).mean()) if len(centres) > 1 else 1.0


@dataclass(eq=False, repr=False)
class RBFNetwork(ClassifierMixin, BaseEstimator):
    """Gaussians on k-means centres, and for each class a weighted sum of them (lesson 13).

    Their sigma is `width` times the mean distance between neighbouring centres. The output
    weights come from least squares against targets of 1 and 0; `ridge` keeps them small. Without
    `n_centers`, there is a centre for every three distinct rows, but at least 10 and at most 100.
    The features are standardised inside, so their units do not matter.

    Fitting sets `classes_`, `centers_` (in the features' own units), `sigma_` (in standard
    deviations) and `weights_` (a row a class, its bias last).

    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> RBFNetwork().fit(X, y).predict(X).tolist()
    ['same', 'differ', 'differ', 'same']
    """

    n_centers: int | None = None
    _: KW_ONLY
    width: float = 1.5
    ridge: float = 1e-3
    random_state: Any = 0

    def _count_centres(self, z: FloatArray) -> int:
        if self.n_centers is not None:
            return as_count(self.n_centers, "n_centers", 1, MAX_CLUSTERS)
        distinct = count_distinct(z, 300)
        return min(distinct, max(10, distinct // 3))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Place the centres without looking at y, then solve for the output weights."""
        as_real(self.width, "width", at_least=1e-3, at_most=1e3)
        as_real(self.ridge, "ridge", at_least=1e-9, at_most=1e9)
        rows, self.classes_, labels = training_set(self, X, y)
        self._scores = StandardScores(rows)
        z = self._scores.of(rows)
        # Centres need only cover the data, so k-means may stop early.
        clusters = KMeans(self._count_centres(z), max_iter=20, random_state=self.random_state)
        self._centres = clusters.fit(z).cluster_centers_
        self.centers_ = self._scores.undo(self._centres)
        self.sigma_ = self.width * _spacing(self._centres)
        self.weights_ = self._least_squares(z, labels)
        return self

    def _least_squares(self, z: FloatArray, labels: Array) -> Array:
        """Solve (H H' + ridge I) W' = H T, where T has a 1 in each example's own class."""
        gram = self.ridge * np.eye(len(self._centres) + 1)
        moments = np.zeros((len(gram), len(self.classes_)))
        for block in blocks(len(z), len(gram)):
            h = bumps(z[block], self._centres, self.sigma_)
            gram += h @ h.T
            moments += h @ (labels[block, None] == np.arange(len(self.classes_)))
        return np.linalg.solve(gram, moments).T

    def outputs(self, X: ArrayLike) -> FloatArray:
        """Each class's weighted sum for each row: near 1 for its own class, near 0 for others."""
        rows, centres = new_rows(self, X), self._centres
        parts = (self._scores.of(rows[block]) for block in blocks(len(rows), len(centres)))
        return np.hstack([self.weights_ @ bumps(z, centres, self.sigma_) for z in parts]).T

    def decision_function(self, X: ArrayLike) -> FloatArray:
        """The outputs; for two classes, as in scikit-learn, the second minus the first."""
        sums = self.outputs(X)
        return sums[:, 1] - sums[:, 0] if sums.shape[1] == 2 else sums

    def predict(self, X: ArrayLike) -> Array:
        """The class with the greatest output for each row."""
        greatest = self.outputs(X).argmax(axis=1)
        return self.classes_[greatest]
