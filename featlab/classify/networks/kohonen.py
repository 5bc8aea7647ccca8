"""Kohonen's self-organising map (lesson 13)."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_random_state, validate_data

from featlab.classify._samples import StandardScores, as_weights, draw, new_rows
from featlab.classify.clustering.kmeans import assign
from featlab.compiling import kernel
from featlab.validation import Array, FloatArray, IntArray, as_count, as_real

MAX_SIDE = 256
_LAST_RADIUS = 0.5
_LAST_RATE = 0.05


@kernel
def kohonen_update(w: Array, examples: Array, rate: float, down: Array, across: Array) -> None:
    """For each example x, find the winner, and move each neuron by w_j += rate h_j (x - w_j).

    w has a column a neuron, and is changed in place. `down` is h between any two rows of the grid,
    and `across` between any two columns.
    """
    rows, cols = len(down), len(across)
    if (*w.shape, down.shape[1], across.shape[1]) != (examples.shape[1], rows * cols, rows, cols):
        raise ValueError(
            "Give w a row a feature and a column a neuron, and two square tables of h."
        )
    d2, h = np.empty(rows * cols), np.empty(rows * cols)
    for x in examples:
        d2[:] = 0
        for t in range(len(x)):
            for j in range(len(d2)):
                d2[j] += (x[t] - w[t, j]) ** 2
        winner_row, winner_col = divmod(d2.argmin(), cols)
        for row in range(rows):
            for col in range(cols):
                h[row * cols + col] = down[winner_row, row] * across[winner_col, col]
        for t in range(len(x)):
            for j in range(len(h)):
                w[t, j] += rate * h[j] * (x[t] - w[t, j])


def _neighbourhood(side: int, radius: float) -> FloatArray:
    """h = exp(-d^2 / 2 radius^2) between the places along one side of the grid."""
    d = np.arange(side)[:, None] - np.arange(side)
    return np.exp(np.maximum(-(d**2) / (2 * radius**2), -100))


class MapStep(NamedTuple):
    """The (rows, columns, features) weights after so many rounds, and the radius last used."""

    number: int
    weights: FloatArray
    radius: float


@dataclass(eq=False, repr=False)
class SelfOrganizingMap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A grid of neurons that spreads over the data, keeping neighbours alike (lesson 13).

    Each round shows the map one random example for each neuron, and at least 100. The nearest
    neuron wins, and each neuron moves by w += rate h (x - w), where h is a Gaussian of its distance
    on the grid from the winner. Over the rounds, h's radius falls from `radius` (half the longer
    side unless given) to 0.5, and the rate to a twentieth of `learning_rate`. The features are
    standardised inside, so their units do not matter.

    Fitting sets `weights_` (rows, columns, features), `cluster_centers_` (the same, a row a
    neuron) and `labels_`. `transform` gives each row's place on the grid.

    >>> som = SelfOrganizingMap((1, 5)).fit(np.arange(100)[:, None])
    >>> abs(np.diff(som.predict([[10], [30], [50], [70], [90]])))
    array([1, 1, 1, 1])
    """

    shape: tuple[int, int] = (10, 10)
    _: KW_ONLY
    rounds: int = 100
    learning_rate: float = 0.5
    radius: float | None = None
    random_state: Any = 0

    def _schedule(self) -> Iterator[tuple[float, float]]:
        """The rate and the radius of each round."""
        if np.shape(self.shape) != (2,):
            raise ValueError(f"shape must be (rows, columns), such as (9, 9), not {self.shape!r}.")
        longer = max(as_count(side, "Each side of shape", 1, MAX_SIDE) for side in self.shape)
        radius = longer / 2 if self.radius is None else self.radius
        radius = as_real(radius, "radius", at_least=0.01, at_most=MAX_SIDE)
        rate = as_real(self.learning_rate, "learning_rate", at_least=0, at_most=1)
        rounds = as_count(self.rounds, "rounds", 1, 1_000_000)
        radii = np.geomspace(radius, min(radius, _LAST_RADIUS), rounds)
        return zip(rate * np.geomspace(1, _LAST_RATE, rounds), radii, strict=True)

    def fit_steps(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> Iterator[MapStep]:
        """Train, pausing at the start and after each round, when the model can be used."""
        schedule, rng = self._schedule(), check_random_state(self.random_state)
        rows = validate_data(self, X, dtype=np.float64)
        chances = as_weights(sample_weight, len(rows))
        self._scores, self._n_features_out = StandardScores(rows, chances), 2
        z = self._scores.of(rows)
        # In an order of their own, so that a row of weight 3 is drawn exactly as three rows are.
        order = np.argsort(z @ rng.normal(size=z.shape[1]))
        running_total = chances[order].cumsum()

        def examples(count: int) -> FloatArray:
            return z.take(order[draw(running_total, count, rng)], 0)

        w = examples(self.shape[0] * self.shape[1]).T.copy()
        yield MapStep(0, self._keep(w), np.nan)
        for number, (rate, radius) in enumerate(schedule, 1):
            down, across = (_neighbourhood(side, radius) for side in self.shape)
            kohonen_update(w, examples(max(100, w.shape[1])), rate, down, across)
            yield MapStep(number, self._keep(w), float(radius))

    def _keep(self, w: FloatArray) -> FloatArray:
        self._neurons = w.T.copy()
        self.cluster_centers_ = self._scores.undo(self._neurons)
        self.weights_ = self.cluster_centers_.reshape(*self.shape, -1)
        return self.weights_

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Unfold the map over the rows of X. A row of weight 3 counts as three equal rows."""
        for _ in self.fit_steps(X, sample_weight):
            pass
        self.labels_ = self.predict(X)
        return self

    def predict(self, X: ArrayLike) -> IntArray:
        """The number of each row's winning neuron, counted along the grid's rows."""
        rows = new_rows(self, X)
        return assign(np.asfortranarray(self._scores.of(rows)), self._neurons)[0]

    def fit_predict(self, X: ArrayLike, y: None = None, **options: Any) -> IntArray:
        return self.fit(X, **options).labels_

    def transform(self, X: ArrayLike) -> Array:
        """The (row, column) of each row's winning neuron: two features in place of many."""
        return np.column_stack(np.divmod(self.predict(X), self.weights_.shape[1])).astype(float)
