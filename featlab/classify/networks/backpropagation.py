"""One neuron, and a layered network of them that learns by backpropagation (lesson 13)."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_random_state

from featlab.classify._samples import StandardScores, blocks, new_rows, training_set
from featlab.validation import Array, FloatArray, as_count, as_finite, as_real, require_at_most

MAX_WEIGHTS = 100_000_000

# A layer is a matrix with a row for each neuron: its weights, and last its bias. Signals have a
# row for each neuron and a column for each example.
type Layers = list[Array]


def net_input(x: ArrayLike, weights: ArrayLike, bias: float = 0.0) -> FloatArray:
    """phi = sum_t x_t w_t + w_0, for one feature vector or for each row of a table.

    >>> net_input([[3, 1], [0, 2]], [2, -1], bias=-4)
    array([ 1., -6.])
    """
    x, w = as_finite(x, "input"), as_finite(weights, "list of weights")
    if w.ndim != 1 or x.shape[-1:] != w.shape:
        raise ValueError(f"Give one weight for each feature, not {w.shape} for input {x.shape}.")
    return x @ w + as_real(bias, "bias", above=-np.inf, below=np.inf)


def neuron(x: ArrayLike, weights: ArrayLike, bias: float = 0.0) -> FloatArray:
    """The output 1 / (1 + exp(-phi)) of a neuron with a sigmoid activation (lesson 13).

    >>> neuron([[3, 1], [2, 0]], [2, -1], bias=-4).round(3)
    array([0.731, 0.5  ])
    """
    return expit(net_input(x, weights, bias))


def forward(layers: Layers, x: Array) -> list[Array]:
    """The input, each hidden layer's output tanh(phi), and the class probabilities."""
    signals = [x]
    for w in layers:
        phi = w[:, :-1] @ signals[-1]
        phi += w[:, -1:]
        signals.append(softmax(phi) if w is layers[-1] else np.tanh(phi, out=phi))
    return signals


def softmax(phi: Array) -> Array:
    """p_k = exp(phi_k) / sum_j exp(phi_j), shifted so that nothing overflows."""
    shifted = phi - phi.max(axis=0)
    # The floor keeps log p finite, and keeps p clear of the slow numbers next to zero.
    p = np.exp(np.maximum(shifted, -50, out=shifted), out=shifted)
    return p / p.sum(axis=0)


def cross_entropy(p: Array, target: Array) -> float:
    """E = -ln(the probability of the true class), averaged over the examples."""
    return 0.0 - float(np.vdot(target, np.log(p))) / p.shape[1]


def backward(layers: Layers, signals: list[Array], target: Array) -> Layers:
    """dE/dw for every layer, passing each neuron's delta = dE/dphi back a layer at a time."""
    gradients = [np.empty_like(w) for w in layers]
    delta = (signals[-1] - target) / target.shape[1]
    for k in reversed(range(len(layers))):
        gradients[k][:, :-1] = delta @ signals[k].T  # a weight: delta times its input
        gradients[k][:, -1] = delta.sum(axis=1)  # the bias: its input is 1
        if k > 0:
            delta = layers[k][:, :-1].T @ delta
            delta *= 1 - signals[k] ** 2  # the derivative of tanh
    return gradients


class Epoch(NamedTuple):
    """The weights after so many passes through the data, and the mean loss during the last."""

    number: int
    layers: Layers
    loss: float


@dataclass(eq=False, repr=False)
class Backprop(ClassifierMixin, BaseEstimator):
    """Layers of tanh neurons under a softmax, trained by gradient descent (lesson 13).

    `hidden` is the number of hidden neurons, or a number for each hidden layer; () gives none.
    After each batch, v = momentum v - learning_rate (dE/dw + weight_decay w), and w = w + v.
    The features are standardised inside, so their units do not matter.

    Fitting sets `classes_`, `layers_` (for standardised input; a row a neuron, its bias last) and
    `loss_curve_`, which starts with the loss before any training.

    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> Backprop().fit(X, y).predict(X).tolist()
    ['same', 'differ', 'differ', 'same']
    """

    hidden: int | Sequence[int] = 64
    _: KW_ONLY
    epochs: int = 200
    learning_rate: float = 0.1
    momentum: float = 0.9
    weight_decay: float = 1e-3
    batch_size: int = 128
    random_state: Any = 0

    def _check_settings(self) -> None:
        as_count(self.epochs, "epochs", 0)
        as_count(self.batch_size, "batch_size")
        rate = as_real(self.learning_rate, "learning_rate", at_least=0, at_most=100)
        as_real(self.momentum, "momentum", at_least=0, at_most=0.999)
        # Past this limit the decay alone would overshoot zero, and could grow without end.
        as_real(self.weight_decay, "weight_decay", at_least=0, at_most=1 / max(rate, 1))

    def _start(self, X: ArrayLike, y: ArrayLike) -> tuple[FloatArray, FloatArray]:
        """Set random weights. Gives the standardised rows and their one-hot targets."""
        self._check_settings()
        rows, self.classes_, labels = training_set(self, X, y)
        hidden = [as_count(n, "hidden") for n in np.ravel(self.hidden).tolist()]
        shapes = [(b, a + 1) for a, b in pairwise([rows.shape[1], *hidden, len(self.classes_)])]
        require_at_most(sum(a * b for a, b in shapes), MAX_WEIGHTS, "weights", "Use fewer neurons.")
        self._scores, self._rng = StandardScores(rows), check_random_state(self.random_state)
        # A deviation of 1 / sqrt(inputs) keeps each |phi| near 1, where tanh is not yet flat.
        self.layers_ = [self._rng.normal(0, (cols - 1) ** -0.5, (n, cols)) for n, cols in shapes]
        return self._scores.of(rows), 1.0 * (labels[:, None] == np.arange(len(self.classes_)))

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[Epoch]:
        """Train, pausing at the start and after each epoch, when the model can be used."""
        # Single precision is ample for steps this noisy, and twice as fast.
        z, target = (table.astype(np.float32) for table in self._start(X, y))
        layers = [w.astype(np.float32) for w in self.layers_]
        velocities = [np.zeros_like(w) for w in layers]
        # Batches of equal size: a last batch of one example would undo much of the epoch.
        cuts = np.linspace(0, len(z), 1 - (-len(z) // self.batch_size), dtype=int).tolist()
        self.loss_curve_ = [cross_entropy(self._probabilities(z), target.T)]
        yield Epoch(0, self.layers_, self.loss_curve_[0])
        for number in range(1, self.epochs + 1):
            order, loss = self._rng.permutation(len(z)), 0.0
            for start, stop in pairwise(cuts):
                x, wanted = z.take(order[start:stop], 0).T, target.take(order[start:stop], 0).T
                signals = forward(layers, x)
                loss += cross_entropy(signals[-1], wanted) * (stop - start) / len(z)
                gradients = backward(layers, signals, wanted)
                for w, v, gradient in zip(layers, velocities, gradients, strict=True):
                    v *= self.momentum
                    v -= self.learning_rate * (gradient + self.weight_decay * w)
                    w += v
            self.layers_ = [w.astype(np.float64) for w in layers]
            self.loss_curve_.append(loss)
            yield Epoch(number, self.layers_, loss)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train for `epochs` passes through the rows of X, whose classes are y."""
        for _ in self.fit_steps(X, y):
            pass
        return self

    def _probabilities(self, z: Array) -> FloatArray:
        parts = blocks(len(z), max(max(w.shape) for w in self.layers_))
        return np.hstack([forward(self.layers_, z[block].T)[-1] for block in parts])

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """The softmax output for each row, a column a class."""
        rows = new_rows(self, X)
        return self._probabilities(self._scores.of(rows)).T

    def predict(self, X: ArrayLike) -> Array:
        """The most probable class of each row."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


def gradient_check(model: Backprop, X: ArrayLike, y: ArrayLike) -> tuple[FloatArray, FloatArray]:
    """dE/dw at the model's starting weights: by backpropagation, and by finite differences.

    The second is (E(w + h) - E(w - h)) / 2h, which costs two forward passes a weight.

    >>> np.allclose(*gradient_check(Backprop(3), [[0, 1], [2, 0], [1, 1]], [0, 1, 2]))
    True
    """
    if not isinstance(model, Backprop):
        raise TypeError("Only a Backprop has a gradient to check. Give one such as Backprop(3).")
    model, h = clone(model), 1e-5
    z, target = (table.T for table in model._start(X, y))
    layers = model.layers_
    if sum(w.size for w in layers) ** 2 * z.shape[1] > 1e11:
        raise ValueError("Finite differences would take minutes. Use fewer rows or neurons.")

    def loss_with(w: Array, i: int, change: float) -> float:
        weight = w.flat[i]
        w.flat[i] = weight + change
        loss = cross_entropy(forward(layers, z)[-1], target)
        w.flat[i] = weight
        return loss

    exact = np.concatenate(backward(layers, forward(layers, z), target), axis=None)
    rises = [loss_with(w, i, h) - loss_with(w, i, -h) for w in layers for i in range(w.size)]
    return exact, np.array(rises) / (2 * h)
