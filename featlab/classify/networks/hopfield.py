"""Hopfield's associative memory (lesson 13)."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from featlab.validation import Array, FloatArray, as_choice, as_numbers, as_real, require_at_most

MAX_NEURONS = 128 * 128


class Recall(NamedTuple):
    """The state of +1s and -1s after so many flips, and its energy."""

    flips: int
    state: FloatArray
    energy: float


def hebb(patterns: FloatArray) -> FloatArray:
    """w_ij = (1/N) sum_p s_i s_j: positive for two neurons that agree in most patterns."""
    return patterns.T @ (patterns / patterns.shape[1])


def projection(patterns: FloatArray) -> FloatArray:
    """The matrix that leaves every pattern as it is, however alike the patterns are."""
    return np.linalg.pinv(patterns, rtol=1e-10) @ patterns


def settle(weights: FloatArray, state: FloatArray) -> Iterator[Recall]:
    """Flip the neuron that most disagrees with its net input, until none disagrees."""
    phi, flips = weights @ state, 0
    while True:
        agreement = (state * phi).round(9)  # Rounding noise must not settle a tie.
        yield Recall(flips, state, 0.0 - float(state @ phi) / 2)
        i = agreement.argmin()
        if agreement[i] >= 0:
            return
        state, flips = state.copy(), flips + 1
        state[i] *= -1
        phi += 2 * state[i] * weights[i]


_RULES = {"hebb": hebb, "projection": projection}


@dataclass(eq=False, repr=False)
class HopfieldMemory(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Stores patterns, a row each, and restores them from damaged copies (lesson 13).

    A value above `threshold` is +1 and any other is -1, so masks can be given as they are. With N
    neurons, the "hebb" rule holds about 0.14 N random patterns, and far fewer that are alike.
    The "projection" rule also holds patterns that are alike. Fitting sets `weights_`.

    >>> memory = HopfieldMemory().fit([[1, 1, 1, 0, 0, 0]])
    >>> memory.transform([[1, 0, 1, 0, 0, 0]])
    array([[ 1.,  1.,  1., -1., -1., -1.]])
    """

    rule: str = "hebb"
    threshold: float = field(default=0, kw_only=True)

    def _signs(self, X: ArrayLike, reset: bool = False) -> FloatArray:
        threshold = as_real(self.threshold, "threshold", above=-np.inf, below=np.inf)
        return np.where(validate_data(self, X, reset=reset) > threshold, 1.0, -1.0)

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Store the rows of X. Flatten images first: masks.reshape(len(masks), -1)."""
        patterns = self._signs(X, reset=True)
        require_at_most(patterns.shape[1], MAX_NEURONS, "neurons", "Scale the images down.")
        self.weights_ = _RULES[as_choice(self.rule, "rule", _RULES)](patterns)
        np.fill_diagonal(self.weights_, 0)
        return self

    def recall_steps(self, pattern: ArrayLike) -> Iterator[Recall]:
        """One pattern as given, then after each flip. An image's states keep its shape."""
        check_is_fitted(self, "weights_")
        given = as_numbers(pattern, "pattern")
        steps = settle(self.weights_, self._signs(given.reshape(1, -1))[0])
        return (step._replace(state=step.state.reshape(given.shape)) for step in steps)

    def transform(self, X: ArrayLike) -> Array:
        """The state to which each row converges."""
        check_is_fitted(self, "weights_")
        return np.array([deque(settle(self.weights_, s), 1)[0].state for s in self._signs(X)])
