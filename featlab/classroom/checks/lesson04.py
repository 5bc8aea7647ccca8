"""Checks for the exercises of lesson 04, Fourier descriptors."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import Choice, Function, Judged, Mistake, Value
from featlab.validation import Array

_LIBRARY = fl.shape.fourier_descriptors, fl.shape.rebuild_outline, fl.shape.fourier_signature

by_hand = Value(
    (1 + 1j, 2, 1),
    [
        Mistake((4 + 4j, 8, 4), "Divide each sum by N = 4."),
        Mistake((1 + 1j, 1, 2), "Mind the minus in the exponent: F[1] uses the powers of −i."),
    ],
    "For F[1], multiply the points by 1, −i, −1, i and average. Python writes i as 1j.",
    parts=("F0", "F1", "F_minus1"),
)


def _outlines() -> Iterator[tuple[Array]]:
    yield (np.array([4 + 1j, 1 + 2j, -2 + 1j, 1]),)
    rng = np.random.default_rng(4)
    yield from ((rng.integers(-9, 10, (size, 2)) @ (1, 1j),) for size in (7, 12, 31))


def _transform(u: Array) -> Array:
    return np.fft.fft(u) / len(u)


misprint = Function(
    _transform,
    _outlines,
    [
        Mistake(
            lambda u: np.fft.ifft(u), "The frequency is in, but the exponent has lost its minus."
        ),
        Mistake(lambda u: np.fft.fft(u), "The frequency is in, but the 1/N has gone."),
    ],
    forbid=[*_LIBRARY, np.fft.fft],
    starter=lambda u: np.full(len(u), _transform(u)[1]),
)


def _rebuild(F: Array, K: int, *, low: int | None = None, high: int | None = None) -> Array:
    k = np.arange(-K if low is None else low, K + 1 if high is None else high)
    return np.exp(2j * np.pi * np.outer(np.arange(len(F)), k) / len(F)) @ F[k]


rebuild = Function(
    _rebuild,
    lambda: ((_transform(u), K) for (u,) in _outlines() for K in (1, 3) if len(u) > 2 * K),
    [
        Mistake(partial(_rebuild, low=0), "The negative frequencies are missing: F[-1] to F[-K]."),
        Mistake(
            lambda F, K: _rebuild(F, K, high=K), "The sum includes k = K; range stops short of it."
        ),
        Mistake(
            lambda F, K: _rebuild(F, K) - F[0], "Keep F[0] too: it puts the outline in its place."
        ),
        Mistake(
            lambda F, K: _rebuild(F, K) / len(F),
            "It is N times too small. F holds the 1/N already, and np.fft.ifft divides again.",
        ),
    ],
    forbid=_LIBRARY,
)

new_pose = Value(
    (5 + 6j, 20j, -4),
    [
        Mistake((5 + 6j, 5 + 20j, 1), "Moving the outline changes F[0] alone."),
        Mistake((5 - 6j, -20j, 4), "A quarter turn counter-clockwise multiplies by i, not by −i."),
        Mistake(
            (5 + 6j, 20j, -4j), "Turning multiplies every F[k] by the same factor, whatever k is."
        ),
        Mistake(
            (8, 20j, -4), "F[0] is turned and scaled about the origin too, before it is moved."
        ),
    ],
    "Every point u becomes 2i u + 5. Put that into the formula for F[k].",
    parts=("G0", "G1", "G2"),
)


def _signature(u: Array, by: int | None = 1) -> Array:
    sizes = np.abs(_transform(u))
    return sizes[[-1, 2, -2]] / (1 if by is None else sizes[by])


signature = Function(
    _signature,
    _outlines,
    [
        Mistake(partial(_signature, by=None), "That still grows with the shape. Divide by |F[1]|."),
        Mistake(
            partial(_signature, by=0), "F[0] is the shape's place, not its size. Divide by |F[1]|."
        ),
        Mistake(
            lambda u: _transform(u)[[-1, 2, -2]] / _transform(u)[1],
            "The phases are still there, and they depend on the start. Take magnitudes.",
        ),
    ],
    forbid=[fl.shape.fourier_signature],
)

letters = Choice(
    "d",
    {
        "a": "These two are mirror images, and mirroring changes only the phases.",
        "b": "One is the other after half a turn, which changes only the phases.",
        "c": "Only the outer boundary is traced, and that is the same circle for both.",
        "d": "Stretching one way is not among the changes that the signature ignores: |F[−1]| grows.",
    },
)

horse_harmonics = Value(
    19,
    [
        Mistake(38, "That counts circles. Each harmonic has two, k and −k."),
        Mistake(18, "The error is still just above 4 there. Does your count start at 0?"),
    ],
    "Use 256 points, square each point's distance from its rebuilt twin, average, and take the root.",
)


def _symmetry_objection(symmetry: Any) -> str | None:
    for size, angle in ((200, 0), (120, 37)):
        for name, fold in {"triangle": 3, "square": 4, "star": 5, "ellipse": 2, "cross": 4}.items():
            if (given := symmetry(fl.phantoms.silhouette(name, size, angle=angle))) != fold:
                return f"For the {name} turned by {angle}° you give {given}, not {fold}."
    return None


def _strongest(mask: Array) -> int:
    sizes = fl.shape.fourier_signature(fl.shape.trace_boundary(mask))
    return int(fl.shape.harmonic_orders()[1:][sizes.argmax()])


symmetry = Judged(
    _symmetry_objection,
    lambda mask: abs(_strongest(mask) - 1),
    [Mistake(lambda mask: abs(_strongest(mask)), "you give 2, not 3")],
)
