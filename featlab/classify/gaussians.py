"""A Gaussian density for each class, steadied where the samples are few (lesson 11)."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import solve_triangular

from featlab.classify.distances import column_ranges, transposed_blocks
from featlab.classify.nearest_mean import mean_row
from featlab.validation import Array, FloatArray

MAX_COVARIANCE_VALUES = 50_000_000
_LEAST_VARIANCE = 1e-10
_ROUNDING = 1e-14
_FARTHEST = 1e100


def auto_shrinkage(covariance: FloatArray, freedom: int) -> float:
    """How much of the correlation is noise, by the rule of Chen, Wiesel, Eldar and Hero (2010)."""
    spread, width = np.sqrt(np.diag(covariance)), len(covariance)
    squares = ((covariance / np.outer(spread, spread)) ** 2).sum()
    noise, structure = squares + width**2, (freedom + 1) * (squares - width)
    return float(noise / structure) if structure > noise else 1.0


class Gaussians:
    """Class k has the covariance (1 - shrinkage) ((1 - pooling) S_k + pooling S) + shrinkage D.

    S_k is its own covariance, S that of all classes about their own means, and D the diagonal of S
    (after Friedman, 1989). None for `pooling` or `shrinkage` lets the number of samples decide.
    All is worked out in units of each feature's spread within the classes, so no feature's scale
    matters. Constant features are left out.
    """

    def __init__(
        self, groups: list[FloatArray], pooling: float | None, shrinkage: float | None
    ) -> None:
        counts, width = np.array([len(rows) for rows in groups]), groups[0].shape[1]
        if len(groups) * width**2 > MAX_COVARIANCE_VALUES:
            raise ValueError(
                f"{len(groups)} classes with {width:,} features need too large a table of covariances. "
                "Use fewer features, or put sklearn.decomposition.PCA first in a pipeline."
            )
        low, high = column_ranges(np.vstack([column_ranges(rows) for rows in groups]))
        size = np.maximum(-low, high)
        self._used = high / 2 - low / 2 > _ROUNDING * size
        reach = (high / 2 - low / 2)[self._used]
        self.means = np.array([mean_row(rows) for rows in groups])
        own = np.array(
            [self._covariance(*pair, reach) for pair in zip(groups, self.means, strict=True)]
        )
        shared = np.tensordot(counts / counts.sum(), own, 1)
        # A feature that never varies within a class gets about the variance of one stray sample.
        steady = np.flatnonzero(np.diag(shared) <= _ROUNDING**2)
        shared[steady, steady] = 1 / counts.sum()
        spread = np.sqrt(np.diag(shared))
        self._unit, width = reach * spread, len(reach)

        # As if each class had one more sample for each feature, spread like all the classes.
        borrowed = max(width, 1) / (max(width, 1) + counts - 1)
        # A class with many samples of its own keeps its shape, however plain the shared one is.
        doubt = np.minimum(borrowed, auto_shrinkage(shared, counts.sum() - len(groups)))
        self.pooling = np.full(len(own), borrowed if pooling is None else pooling, float)
        self.shrinkage = np.full(len(own), doubt if shrinkage is None else shrinkage, float)
        blends = (own + self.pooling[:, None, None] * (shared - own)) / np.outer(spread, spread)
        blends += self.shrinkage[:, None, None] * (np.eye(width) - blends)
        self._roots = np.linalg.cholesky(blends + _LEAST_VARIANCE * np.eye(width))
        self._whiteners = [solve_triangular(r, np.eye(width), lower=True) for r in self._roots]

    def _covariance(self, rows: FloatArray, mean: FloatArray, unit: FloatArray) -> FloatArray:
        offsets = self._offsets(rows, mean, unit)
        return np.sum([block @ block.T for block in offsets], axis=0) / len(rows)

    def _offsets(self, rows: Array, origin: FloatArray, unit: FloatArray) -> Iterator[FloatArray]:
        for whole in transposed_blocks(rows, 1):
            block = whole if self._used.all() else whole[self._used]
            with np.errstate(over="ignore"):
                block -= origin[self._used, None]
                block /= unit[:, None]
            yield block.clip(-_FARTHEST, _FARTHEST, out=block)

    def covariances(self) -> FloatArray:
        """Each class's covariance, in the features' own units."""
        roots = np.zeros((*self.means.shape, len(self._unit)))
        roots[:, self._used] = self._unit[:, None] * self._roots
        return roots @ roots.mT

    def log_densities(self, rows: Array) -> Iterator[FloatArray]:
        """ln p(f | c_k), a row a class, for one block of the feature vectors at a time."""
        centres = (self.means - self.means[0])[:, self._used] / self._unit
        log_volumes = np.log(np.diagonal(self._roots, 0, 1, 2)).sum(axis=1)
        log_volumes += (np.log(self._unit) + np.log(2 * np.pi) / 2).sum()
        for block in self._offsets(rows, self.means[0], self._unit):
            squares = np.empty((len(centres), block.shape[1]))
            for k, whitener in enumerate(self._whiteners):
                z = whitener @ (block - centres[k, :, None])
                np.einsum("ij,ij->j", z, z, out=squares[k])
            yield -0.5 * squares - log_volumes[:, None]
