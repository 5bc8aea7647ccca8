"""Checks for the exercises of lesson 15, maximum-likelihood thresholds."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import Choice, Function, Judged, Mistake, Paper, Value, compare
from featlab.validation import Array


def _gamma_for_paper(mean: int, deviation: int, skewness: float) -> tuple[str, Value]:
    alpha, beta, phi, lam = fl.threshold.gamma_parameters(mean, deviation, skewness)
    mirrored = 2 * mean - phi
    question = (
        f"The paper of a scanned page has mean {mean}, standard deviation {deviation} and skewness "
        f"−{-skewness}. Find the four parameters of the gamma distribution with these moments."
    )
    return question, Value(
        (alpha, beta, phi, lam),
        [
            Mistake(
                (alpha, beta, mirrored, 1),
                "The skewness is negative, so the tail points to the dark side.",
            ),
            Mistake(
                (alpha, beta, mirrored, lam),
                "With λ = −1 the density lies below φ, so φ is above the mean.",
            ),
            Mistake(
                (alpha, -beta, phi, lam),
                "The scale is always positive: only λ gives the direction.",
            ),
        ],
        "Start from skewness = 2λ/√α. Then use the standard deviation for β, and the mean for φ.",
        parts=("alpha", "beta", "phi", "lam"),
    )


parameters = Paper(
    "lesson15.parameters",
    _gamma_for_paper,
    numbers=(180, 6, -0.5),
    draw=lambda dice: (
        5 * dice.integer(24, 36),
        dice.integer(2, 9),
        dice.choice([-0.25, -0.4, -0.5, -1]),
    ),
)


def _mask_pairs() -> Iterator[tuple[Array, Array]]:
    yield np.array([[1, 1, 1, 0, 0, 0]], bool), np.array([[0, 0, 1, 1, 0, 0]], bool)
    yield np.array([[1, 0, 0]], bool), np.array([[0, 0, 1]], bool)
    for seed in range(3):
        yield fl.phantoms.blobs(0.5, 32, seed=seed), fl.phantoms.blobs(0.1 + seed / 10, 32, seed=9)


f1_score = Function(
    fl.threshold.f1,
    _mask_pairs,
    [
        Mistake(
            lambda found, truth: (found == truth).mean(),
            "That is accuracy, which also counts the background.",
        ),
        Mistake(
            lambda found, truth: (found & truth).sum() / (found | truth).sum(),
            "That is intersection over union.",
        ),
        Mistake(
            lambda found, truth: (found & truth).sum() / found.sum(), "That is precision alone."
        ),
        Mistake(lambda found, truth: (found & truth).sum() / truth.sum(), "That is recall alone."),
        Mistake(
            lambda found, truth: 2 * (found & truth).sum() / (found | truth).sum(),
            "You divide by the union: for booleans, + means or. Count each mask, then add.",
        ),
        Mistake(
            lambda found, truth: fl.threshold.f1(found, truth) / 2,
            "A pixel of the overlap is in both masks, so multiply the overlap by 2.",
        ),
    ],
    forbid=[fl.threshold.f1, fl.threshold.f1_curve],
)


def _two_classes() -> Iterator[tuple[Array, Array]]:
    yield np.array([0, 2, 2, 4]), np.array([9, 11])
    yield np.array([3, 3, 3]), np.array([5, 9, 10])
    yield np.array([20, 30, 40], np.uint8), np.array([200, 250], np.uint8)
    rng = np.random.default_rng(15)
    yield rng.integers(0, 20, 200), rng.integers(20, 200, 30)


def _kittler(
    dark: Array,
    bright: Array,
    log: Callable[..., Any] = np.log,
    rounding: float = 1 / 12,
    half: float = 0.5,
    ddof: int = 0,
) -> float:
    total = dark.size + bright.size
    return (
        sum(
            c.size / total * (log(c.size / total) - half * log(c.var(ddof=ddof) + rounding))
            for c in (dark, bright)
        )
        - log(2 * np.pi) / 2
        - 0.5
    )


kittler_likelihood = Function(
    _kittler,
    _two_classes,
    [
        Mistake(partial(_kittler, log=np.log2), "Likelihoods use the natural logarithm."),
        Mistake(
            partial(_kittler, rounding=0),
            "Add 1/12 to each variance, or a class with one level has an infinite likelihood.",
        ),
        Mistake(partial(_kittler, half=1), "ln σ² comes with a factor of one half."),
        Mistake(partial(_kittler, ddof=1), "In a variance, divide by n and not by n − 1."),
        Mistake(
            lambda *classes: _kittler(*classes) + np.log(2 * np.pi) / 2 + 0.5,
            "The two constant terms are missing.",
        ),
    ],
    forbid=[fl.threshold.otsu, fl.threshold.kurita, fl.threshold.kittler, fl.threshold.gamma],
)


def _gammas() -> Iterator[tuple[float, ...]]:
    yield from [
        (12, 2, 1, 10, 1),
        (8, 2, 1, 10, 1),
        (7, 3, 2, 10, -1),
        (13, 3, 2, 10, -1),
        (8, 1, 2, 10, 1),
        (90, 5.5, 4, 60, 1),
    ]


def _printed(i: float, alpha: float, beta: float, phi: float, lam: int) -> float:
    x = lam * (i - phi)
    return x ** (alpha - 1) * math.exp(-x / beta) / (beta**alpha * math.gamma(alpha))


support = Function(
    lambda *arguments: float(fl.threshold.gamma_density(*arguments)),
    _gammas,
    [
        Mistake(
            lambda *arguments: abs(_printed(*arguments)),
            "It is positive now, but outside the support it should be 0.",
        ),
        Mistake(
            lambda *arguments: max(0, _printed(*arguments)),
            "Outside the support the formula can be positive too. Test x, not the result.",
        ),
        Mistake(
            lambda i, a, b, phi, lam: _printed(i, a, b, phi, lam) if i > phi else 0,
            "With λ = −1 the density lies below φ.",
        ),
    ],
    forbid=[fl.threshold.gamma_density, fl.threshold.log_density],
    starter=_printed,
)

better_fit = Choice(
    "a",
    {
        "a": "Fitting the histogram and finding the ink are different aims.",
        "b": "The search tries every threshold, so it cannot stop at a local maximum.",
        "c": "MSE compares two histograms. It never sees the true mask.",
        "d": "As α grows the gamma converges to a Gaussian, so it can describe symmetric classes.",
    },
)


def _upset_objection(settings: Any) -> str | None:
    fraction, means, deviations, skewnesses = settings
    truth = fl.phantoms.blobs(fraction)
    image = fl.threshold.sample_source(truth, means, deviations, skewnesses)
    if means[1] <= means[0]:
        return "The object must be the brighter class: give the background's mean first."
    masks = [image > method(image).value for method in (fl.threshold.otsu, fl.threshold.gamma)]
    otsu, gamma = (fl.threshold.f1(mask, truth) for mask in masks)
    compare(masks[1], truth, "mask", over=image)
    scores = f"Otsu scores {otsu:.3f} and gamma {gamma:.3f}."
    if gamma < 0.8:
        return f"{scores} Gamma must reach 0.8: the classes overlap too much, or the object is too small."
    return (
        None
        if gamma - otsu >= 0.3
        else f"{scores} Otsu does too well: what does it assume about the classes?"
    )


beat_otsu = Judged(
    _upset_objection,
    (0.04, (100, 140), (10, 5), (0, 0)),
    [
        Mistake((0.5, (80, 160), (10, 10), (0, 0)), "Otsu does too well"),
        Mistake((0.05, (100, 105), (10, 10), (0, 0)), "Gamma must reach 0.8"),
        Mistake((0.04, (140, 100), (5, 10), (0, 0)), "must be the brighter class"),
    ],
)
