"""The weighted points that are being clustered, and where to put centroids among them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from featlab.classify.distances import nearest, squared_distances, units_of
from featlab.validation import Array, FloatArray, as_numbers, require_finite


def as_weights(sample_weight: ArrayLike | None, count: int) -> FloatArray:
    if sample_weight is None:
        return np.ones(count)
    weights = as_numbers(sample_weight, "sample_weight").astype(np.float64, copy=False)
    require_finite(weights, "sample_weight")
    if weights.shape != (count,):
        raise ValueError(f"sample_weight has shape {weights.shape}. Give {count}, one a point.")
    if weights.min() < 0 or not weights.any():
        raise ValueError("No sample weight may be negative, and at least one must be above zero.")
    return weights


def _count_distinct(rows: Array, enough: int) -> int:
    count = 0
    while len(rows) and count < enough:
        rows, count = rows[(rows != rows[0]).any(axis=1)], count + 1
    return count


def require_distinct(rows: Array, n_clusters: int) -> None:
    # A thin sample nearly always settles it.
    if _count_distinct(rows[:: 1 + len(rows) // (8 * n_clusters)], n_clusters) < n_clusters:
        count = _count_distinct(rows, n_clusters)
        if count < n_clusters:
            few = "is only 1 distinct value" if count == 1 else f"are only {count} distinct values"
            raise ValueError(
                f"There {few} to put in {n_clusters} clusters. Ask for at most {count}."
            )


class Cloud:
    """Points in safe units, with weights of at most 1. Iterating gives (block, its weights)."""

    def __init__(self, rows: Array, weights: FloatArray, n_clusters: int) -> None:
        if not weights.all():
            rows, weights = rows[weights > 0], weights[weights > 0]
        require_distinct(rows, n_clusters)
        self.rows, self.units, self.heaviest = rows, units_of(rows), float(weights.max())
        self.weights = weights / self.heaviest
        self.blocks = list(self.units.blocks(rows, n_clusters))
        self._spans = [
            slice(start, start + self.blocks[0].shape[1])
            for start in range(0, len(rows), self.blocks[0].shape[1])
        ]

    def __iter__(self) -> Iterator[tuple[FloatArray, FloatArray]]:
        return zip(self.blocks, (self.weights[span] for span in self._spans), strict=True)

    def points(self, indices: ArrayLike) -> FloatArray:
        return self.units.inward(self.rows[np.asarray(indices)])

    def variance(self) -> float:
        """The weighted variance, averaged over the features."""
        total = self.weights.sum()
        mean = sum(block @ weights for block, weights in self) / total
        squares = sum(squared_distances(block, mean[None])[0] @ weights for block, weights in self)
        return float(squares / total / len(mean))

    def gaps(self, centroids: FloatArray) -> FloatArray:
        """Each point's squared distance from the nearest of these centroids."""
        return np.concatenate([nearest(block, centroids)[1] for block in self.blocks])

    def draw(self, chances: FloatArray, count: int, rng: np.random.RandomState) -> FloatArray:
        """Random points, each as likely as its weight times its chance."""
        running = np.cumsum(self.weights * chances)
        return self.points(np.searchsorted(running, (1 - rng.random(count)) * running[-1]))

    def objectives_with(self, candidates: FloatArray, gaps: FloatArray) -> FloatArray:
        """The k-means objective if each candidate in turn joined the centroids that left `gaps`."""
        objectives = np.zeros(len(candidates))
        for (block, weights), span in zip(self, self._spans, strict=True):
            d2 = squared_distances(block, candidates)
            objectives += np.minimum(d2, gaps[span], out=d2) @ weights
        return objectives


def random_start(cloud: Cloud, k: int, rng: np.random.RandomState) -> FloatArray:
    """k different points, drawn by weight alone."""
    chosen, unused = [], np.ones(len(cloud.rows))
    for _ in range(k):
        chosen.append(cloud.draw(unused, 1, rng))
        unused *= cloud.gaps(chosen[-1]) > 0
    return np.vstack(chosen)


def spread_start(cloud: Cloud, k: int, rng: np.random.RandomState) -> FloatArray:
    """k-means++: a point's chance is its squared distance from the centroids chosen so far.

    As in scikit-learn, a few are drawn each time, and the one that helps most is kept.
    """
    chosen, gaps = [cloud.draw(np.ones(1), 1, rng)], np.full(len(cloud.rows), np.inf)
    for _ in range(k - 1):
        np.minimum(gaps, cloud.gaps(chosen[-1]), out=gaps)
        candidates = cloud.draw(gaps, 2 + int(np.log(k)), rng)
        chosen.append(candidates[[cloud.objectives_with(candidates, gaps).argmin()]])
    return np.vstack(chosen)


def weighted_means(cloud: Cloud, sums: FloatArray, totals: FloatArray) -> FloatArray:
    """v_i = sums_i / totals_i. An empty cluster's centroid moves to the farthest point."""
    placed = totals > 0
    centroids = sums / np.where(placed, totals, 1)[:, None]
    for empty in np.flatnonzero(~placed):
        centroids[empty] = cloud.points(cloud.gaps(centroids[placed]).argmax())
        placed[empty] = True
    return centroids
