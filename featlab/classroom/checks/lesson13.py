"""Checks for the exercises of lesson 13, neural networks."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import load_digits

import featlab as fl
from featlab.classify.networks import hopfield, radial_basis
from featlab.classroom import Choice, Dice, Function, Judged, Mistake, Paper, Value, require
from featlab.classroom.meaning import numbers_in
from featlab.validation import Array


def _one_step(w: list[int], w0: int, x: list[int], y: int, rate: float) -> tuple[str, Value]:
    phi = int(np.dot(w, x)) + w0
    p = float(fl.classify.neuron(x, w, w0))

    def stepped(delta: float, inputs: tuple[int, ...] = (*x, 1)) -> tuple[float, ...]:
        return phi, p, *(np.array([*w, w0]) - rate * delta * np.array(inputs)).tolist()

    mistakes = [
        Mistake(
            stepped(y - p), "That step raises the loss. Subtract the gradient, with δ = p − y."
        ),
        Mistake(stepped(p - y, (*x, 0)), "The bias learns too: its input is always 1."),
        Mistake(stepped(p - y, (1, 1, 1)), "Each weight's derivative is δ times its own input."),
        Mistake(
            stepped((p - y) * p * (1 - p)),
            "The factor p (1 − p) belongs to the squared error. For cross-entropy, δ = p − y.",
        ),
    ]
    question = (
        f"The weights are $(w_1, w_2) = {tuple(w)}$, and the bias is $w_0 = {w0}$. The input is "
        rf"$x = {tuple(x)}$, its true class is $y = {y}$, and the learning rate is $\eta = {rate}$."
    )
    advice = f"Find φ, then p, then δ = p − y. Each weight changes by −{rate} δ times its input."
    return question, Value(stepped(p - y), mistakes, advice, parts=("phi", "p", "w1", "w2", "w0"))


def _draw_neuron(dice: Dice) -> tuple[list[int], int, list[int], int, float]:
    w, x = dice.sample((-3, -2, -1, 1, 2, 3), 2), dice.sample((-2, -1, 1, 2, 3), 2)
    w0 = dice.integer(-2, 2) - int(np.dot(w, x))
    require(abs(w0) <= 6)
    return w, w0, x, dice.integer(0, 1), dice.choice((0.1, 0.2, 0.4, 0.5))


by_hand = Paper(
    "lesson13.by_hand", _one_step, numbers=([1, -1], 1, [1, 2], 1, 0.2), draw=_draw_neuron
)


def _xor_objection(neurons: Any) -> str | None:
    try:
        w = numbers_in(neurons).astype(float)
    except TypeError, ValueError:
        w = np.empty(0)
    if w.shape != (3, 3):
        return "Give three neurons, each as (w1, w2, w0)."
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    # Rounded, so that 0.1 + 0.2 - 0.3 is 0, as it is on paper.
    hidden = (corners @ w[:2, :2].T + w[:2, 2]).round(12) > 0
    outputs = (hidden @ w[2, :2] + w[2, 2]).round(12) > 0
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
    for k, j in ((2, 2), (3, 3), (5, 5), (2, 4)):
        yield np.tanh(rng.normal(size=j)), rng.normal(size=(k, j)), rng.normal(size=k)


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
            "One is mended. Now: h (1 - h) is the sigmoid's derivative, but these neurons use tanh.",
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
            "d2 / 2 * sigma**2 multiplies by sigma². Put brackets around 2 * sigma**2.",
        ),
        Mistake(lambda *case: 1 / _bumps(*case), "The exponent needs a minus sign."),
        Mistake(
            lambda *case: _bumps(*case).prod(),
            "Give one output for each centre: sum the squares along axis=1.",
        ),
    ],
    forbid=[radial_basis],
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
    forbid=[hopfield],
    picture="image",
)

tangled = Choice(
    "a",
    {
        "a": "Only a wide neighbourhood moves enough neurons together to put the map in order.",
        "b": "More neurons would lie closer to the data, but would still be out of order.",
        "c": "The neurons already lie close to the data. It is their order that is wrong.",
        "d": "The map never sees labels, and needs none to unfold.",
    },
)


def _digits_objection(describe: Any) -> str | None:
    digits = load_digits()
    rows = [numbers_in(describe(image)).ravel() for image in digits.images]
    counts = sorted({len(row) for row in rows})
    if len(counts) > 1 or not 1 <= counts[0] <= 12:
        given = " or ".join(map(str, counts))
        return (
            f"Return at most 12 numbers, and the same count for every digit. Yours gives {given}."
        )
    features = np.array(rows)
    if np.iscomplexobj(features) or not np.isfinite(features).all():
        return "Some features are NaN, infinite or complex. Is a blank row or column divided by 0?"
    features = features.astype(float)
    network = fl.classify.Backprop(epochs=60).fit(features[::2], digits.target[::2])
    right = network.score(features[1::2], digits.target[1::2])
    if right < 0.9:
        return (
            f"The test accuracy is {right:.1%}, and 90% is needed. "
            "Good features say in detail where the ink is, both across and down."
        )
    return None


twelve_features = Judged(
    _digits_objection,
    lambda image: image[:, 1:7].reshape(4, 2, 3, 2).sum(axis=(1, 3)).ravel(),
    [
        Mistake(np.ravel, "at most 12 numbers"),
        Mistake(lambda image: [image.mean(), image.var()], "where the ink is"),
    ],
)
