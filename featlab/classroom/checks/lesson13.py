"""Checks for the exercises of lesson 13, neural networks."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import load_digits

import featlab as fl
from featlab.classroom import Choice, Function, Judged, Mistake, Value
from featlab.validation import Array

by_hand = Value(
    (0, 0.5, 1.1, -0.8, 1.1),
    [
        Mistake((0, 0.5, 0.9, -1.2, 0.9), "That step goes uphill. Subtract the slope."),
        Mistake((0, 0.5, 1.1, -0.8, 1), "The bias learns too: its input is always 1."),
        Mistake((0, 0.5, 1.1, -0.9, 1.1), "Each weight's slope is delta times its own input."),
    ],
    "Find phi, then p, then delta = p - y. Each weight changes by -0.2 delta times its input.",
    parts=("phi", "p", "w1", "w2", "w0"),
)


def _xor_objection(neurons: Any) -> str | None:
    if np.shape(neurons) != (3, 3):
        return "Give three neurons, each as (w1, w2, w0)."
    w, corners = np.array(neurons, float), np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    hidden = corners @ w[:2, :2].T + w[:2, 2] > 0
    outputs = hidden @ w[2, :2] + w[2, 2] > 0
    for x, h, output in zip(corners.tolist(), (1 * hidden).tolist(), outputs, strict=True):
        if output != (x[0] != x[1]):
            return f"For the input {x}, the hidden neurons give {h} and the output is {output:d}."
    return None


xor = Judged(
    _xor_objection,
    ((1, 1, -0.5), (1, 1, -1.5), (1, -1, -0.5)),
    [
        Mistake(((1, 1, -0.5), (1, 1, -1.5), (1, 1, -0.5)), "For the input [1, 1]"),
        Mistake(((1, 1), (1, 1), (1, -1)), "each as (w1, w2, w0)"),
    ],
)


def _layers() -> Iterator[tuple[Array, Array, Array]]:
    yield np.array([0.5, 0.0]), np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([1.0, 0.0])
    rng = np.random.default_rng(13)
    for n in (2, 3, 5):
        yield np.tanh(rng.normal(size=n)), rng.normal(size=(n, n)), rng.normal(size=n)


hidden_delta = Function(
    lambda h, w, delta: (1 - h**2) * (w.T @ delta),
    _layers,
    [
        Mistake(
            lambda h, w, delta: (1 - h**2) * (w @ delta),
            "One is mended. Now: which weights leave hidden neuron j, a row of w or a column?",
        ),
        Mistake(
            lambda h, w, delta: h * (1 - h) * (w.T @ delta),
            "One is mended. Now: h (1 - h) is the slope of the sigmoid, but these neurons use tanh.",
        ),
        Mistake(
            lambda h, w, delta: (1 - np.tanh(h) ** 2) * (w.T @ delta),
            "h is already tanh(phi). Do not take tanh again.",
        ),
    ],
    forbid=[],
    starter=lambda h, w, delta: h * (1 - h) * (w @ delta),
)


def _bump_cases() -> Iterator[tuple[Array, Array, float]]:
    yield np.array([0.0, 0.0]), np.array([[0.0, 0.0], [3.0, 4.0]]), 5.0
    rng = np.random.default_rng(13)
    for count, features in ((3, 2), (4, 1), (6, 5)):
        yield rng.normal(size=features), rng.normal(size=(count, features)), rng.uniform(1.2, 3)


def _bumps(x: Array, centres: Array, sigma: float, *, power: int = 2, two: int = 2) -> Array:
    return np.exp(-(np.linalg.norm(x - centres, axis=1) ** power) / (two * sigma**2))


bumps = Function(
    _bumps,
    _bump_cases,
    [
        Mistake(partial(_bumps, power=1), "The distance is squared in the exponent."),
        Mistake(partial(_bumps, two=1), "Divide by 2 sigma², not by sigma²."),
        Mistake(
            lambda x, centres, sigma: _bumps(x, centres, 1 / sigma),
            "d2 / 2 * sigma**2 multiplies by sigma². Put brackets round 2 * sigma**2.",
        ),
    ],
    forbid=[fl.classify.RBFNetwork.fit],
)


def _patterns() -> Iterator[tuple[Array]]:
    yield (np.array([[1, 1, -1]]),)
    rng = np.random.default_rng(13)
    yield from ((rng.choice([-1, 1], shape),) for shape in ((2, 4), (3, 7), (5, 30)))


def _hebb(patterns: Array, *, divide_by: int = 1, self_weight: int = 0) -> Array:
    products = patterns.T @ patterns / patterns.shape[divide_by]
    return np.where(np.eye(len(products)), self_weight * products, products)


hebb = Function(
    _hebb,
    _patterns,
    [
        Mistake(partial(_hebb, self_weight=1), "No neuron feeds itself: set the diagonal to 0."),
        Mistake(partial(_hebb, divide_by=0), "Divide by the number of neurons, not of patterns."),
        Mistake(lambda p: _hebb(p) * p.shape[1], "Divide by N, the number of neurons."),
    ],
    forbid=[fl.classify.HopfieldMemory.fit],
)

tangled = Choice(
    "a",
    {
        "a": "Only a wide neighbourhood makes the neurons drag each other into order.",
        "b": "More neurons would lie closer still, in a larger tangle.",
        "c": "The neurons already lie close to the data. It is their order that is wrong.",
        "d": "The map never sees labels, and needs none to unfold.",
    },
)


def _digits_objection(describe: Any) -> str | None:
    digits = load_digits()
    features = np.array([describe(image) for image in digits.images], float)
    if features.ndim != 2 or features.shape[1] > 12:
        return f"Return a flat list of at most 12 numbers. Yours has shape {features.shape[1:]}."
    network = fl.classify.Backprop(epochs=60).fit(features[::2], digits.target[::2])
    right = network.score(features[1::2], digits.target[1::2])
    if right < 0.9:
        return f"The network reads {right:.1%} of the new digits. Do the features say where the ink is?"
    return None


twelve_features = Judged(
    _digits_objection,
    lambda image: image[:, 1:7].reshape(4, 2, 3, 2).sum(axis=(1, 3)).ravel(),
    [
        Mistake(np.ravel, "at most 12 numbers"),
        Mistake(lambda image: [image.mean(), image.var()], "where the ink is"),
    ],
)
