"""Checks for the exercises of lesson 04, Fourier descriptors."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import Choice, Dice, Function, Judged, Mistake, Paper, Value, agree, require
from featlab.validation import Array

_LIBRARY = fl.shape.fourier_descriptors, fl.shape.rebuild_outline, fl.shape.fourier_signature


def _written(z: complex) -> str:
    """A complex number with whole parts, as it is written by hand."""
    real, imaginary = round(z.real), round(z.imag)
    if not imaginary:
        return str(real)
    term = f"{abs(imaginary) if abs(imaginary) > 1 else ''}i"
    if not real:
        return "-" * (imaginary < 0) + term
    return f"{real} {'-' if imaginary < 0 else '+'} {term}"


def _four_points(F0: complex, F1: complex, F_minus1: complex) -> tuple[str, Value]:
    require(0 < abs(F_minus1) < abs(F1))
    points = (F0 + F1 * 1j**n + F_minus1 * (-1j) ** n for n in range(4))
    listed = r",\quad ".join(f"u({n}) = {_written(u)}" for n, u in enumerate(points))
    return f"$${listed}$$", Value(
        (F0, F1, F_minus1),
        [
            Mistake((4 * F0, 4 * F1, 4 * F_minus1), "Divide each sum by N = 4."),
            Mistake(
                (F0, F_minus1, F1), "The exponent has a minus sign: F[1] uses the powers of −i."
            ),
        ],
        "F[0] is the mean of the points. For F[1], first multiply them by 1, −i, −1, i, "
        "and for F[−1] by 1, i, −1, −i. Python writes i as 1j.",
        parts=("F0", "F1", "F_minus1"),
    )


def _draw_descriptors(dice: Dice) -> tuple[complex, complex, complex]:
    centre = complex(dice.integer(-3, 3), dice.integer(-3, 3))
    return (
        centre,
        complex(dice.integer(2, 5), dice.integer(-1, 1)),
        dice.choice([1, 2, -1, -2, 1j, -1j]),
    )


by_hand = Paper("lesson04.by_hand", _four_points, numbers=(1 + 1j, 2, 1), draw=_draw_descriptors)


def _resampled(mask: Array, count: int) -> Array:
    return fl.shape.resample_outline(fl.shape.trace_boundary(mask), count) @ (-1j, 1)


def _outlines() -> Iterator[tuple[Array]]:
    yield (np.array([4 + 1j, 1 + 2j, -2 + 1j, 1]),)
    for name, count in ("fish", 7), ("letter F", 12), ("key", 31):
        yield (_resampled(fl.phantoms.silhouette(name, 40, angle=20), count),)
    yield (_resampled(fl.sample("vertebra_mask"), 64),)


def _transform(u: Array) -> Array:
    return np.fft.fft(u) / len(u)


misprint = Function(
    _transform,
    _outlines,
    [
        Mistake(
            lambda u: np.fft.ifft(u),
            "The frequency is there now, but the exponent needs its minus sign.",
        ),
        Mistake(
            lambda u: np.fft.fft(u), "The frequency is there now, but the factor 1/N is missing."
        ),
    ],
    forbid=[*_LIBRARY, np.fft.fft],
    starter=lambda u: np.full(len(u), _transform(u)[1]),
)


def _rebuild(F: Array, K: int, *, low: int | None = None, high: int | None = None) -> Array:
    k = np.arange(-K if low is None else low, K + 1 if high is None else high)
    return np.exp(2j * np.pi * np.outer(np.arange(len(F)), k) / len(F)) @ F[k]


rebuild = Function(
    _rebuild,
    lambda: ((_transform(u), K) for (u,) in _outlines() for K in (1, 0, 3, 10) if len(u) > 2 * K),
    [
        Mistake(partial(_rebuild, low=0), "The negative frequencies are missing: F[-1] to F[-K]."),
        Mistake(
            lambda F, K: _rebuild(F, K, high=K),
            "The sum includes k = K; range(-K, K) stops before it.",
        ),
        Mistake(
            lambda F, K: _rebuild(F, K) - F[0], "Keep F[0] too: it gives the outline's position."
        ),
        Mistake(
            lambda F, K: _rebuild(F, K) / len(F),
            "It is N times too small. F holds the 1/N already, and np.fft.ifft divides again.",
        ),
    ],
    forbid=_LIBRARY,
    picture="outline",
)


def _moved(F0: int, F1: int, F2: complex, scale: int, shift: int) -> tuple[str, Value]:
    factor = 1j * scale
    G0, G1, G2 = factor * F0 + shift, factor * F1, factor * F2
    question = (
        f"An outline has $F[0] = {F0}$, $F[1] = {F1}$ and $F[2] = {_written(F2)}$. It is scaled by "
        f"{scale} and rotated by 90° counter-clockwise, both about the origin. Then it is moved "
        f"{shift} to the right."
    )
    return question, Value(
        (G0, G1, G2),
        [
            Mistake((G0, G1 + shift, G2 + shift), "Moving the outline changes only F[0]."),
            Mistake(
                (shift - factor * F0, -G1, -G2),
                "A rotation by 90° counter-clockwise multiplies by i, not by −i.",
            ),
            Mistake(
                (G0, G1, 1j * G2),
                "A rotation multiplies every F[k] by the same factor, whatever k is.",
            ),
            Mistake(
                (F0 + shift, G1, G2),
                "F[0] is also rotated and scaled about the origin, before it is moved.",
            ),
            Mistake(
                (factor * (F0 + shift), G1, G2),
                "The outline is moved last, after it is scaled and rotated.",
            ),
        ],
        f"Every point u becomes {scale}i u + {shift}. Put that into the formula for F[k].",
        parts=("G0", "G1", "G2"),
    )


def _draw_pose(dice: Dice) -> tuple[int, int, complex, int, int]:
    F2 = 1j * dice.choice([-3, -2, -1, 1, 2, 3])
    return dice.integer(1, 6), dice.integer(6, 12), F2, dice.integer(2, 4), dice.integer(1, 9)


new_pose = Paper("lesson04.new_pose", _moved, numbers=(3, 10, 2j, 2, 5), draw=_draw_pose)


def _signature(u: Array, by: int | None = 1) -> Array:
    sizes = np.abs(_transform(u))
    return sizes[[-1, 2, -2]] / (1 if by is None else sizes[by])


signature = Function(
    _signature,
    _outlines,
    [
        Mistake(partial(_signature, by=None), "That still grows with the shape. Divide by |F[1]|."),
        Mistake(
            partial(_signature, by=0),
            "F[0] is the shape's position, not its size. Divide by |F[1]|.",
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
        "b": "One is the other, rotated by 180°, which changes only the phases.",
        "c": "Only the outer boundary is traced, and that is the same circle for both.",
        "d": "The signature is not invariant to stretching in one direction: |F[−1]| grows.",
    },
)

horse_harmonics = Value(
    19,
    [
        Mistake(38, "That counts circles. Each harmonic has two, k and −k."),
        Mistake(18, "The error is still just above 4 there. Does your count start at 0?"),
    ],
    "Use 256 points, square each point's distance from its rebuilt position, average, and take the square root.",
)


def _symmetry_objection(symmetry: Any) -> str | None:
    for size, angle in ((200, 0), (120, 37)):
        for name, fold in {"triangle": 3, "square": 4, "star": 5, "ellipse": 2, "cross": 4}.items():
            given = symmetry(fl.phantoms.silhouette(name, size, angle=angle))
            if not agree(given, fold):
                return f"For the {name} rotated by {angle}° you give {given}, not {fold}."
    return None


def _strongest(mask: Array) -> int:
    sizes = fl.shape.fourier_signature(fl.shape.trace_boundary(mask))
    return int(fl.shape.harmonic_orders()[1:][sizes.argmax()])


symmetry = Judged(
    _symmetry_objection,
    lambda mask: abs(_strongest(mask) - 1),
    [Mistake(lambda mask: abs(_strongest(mask)), "you give 2, not 3")],
)
