"""Checks for the exercises of lesson 08, spectral and structural texture."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pywt

import featlab as fl
from featlab.classroom import Choice, Dice, Function, Judged, Mistake, Paper, Value
from featlab.validation import Array

_SHIFTS = np.array([1, 2, 4])
# Each adds up to 0, and has a variance that is easy to divide by.
_DEVIATIONS = (
    [-3, -1, -1, -1, 1, 1, 1, 3],
    [-2, -2, 0, 0, 0, 0, 2, 2],
    [-2, -2, -2, -2, 2, 2, 2, 2],
    [-1, -1, -1, -1, -1, -1, 3, 3],
)


def _autocorrelation_by_hand(row: list[int]) -> tuple[str, Value]:
    z = (np.array(row) - np.mean(row)) / np.std(row)
    sums = np.array([z[:-shift] @ z[shift:] for shift in _SHIFTS])
    wrapped = np.array([z @ np.roll(z, shift) for shift in _SHIFTS])
    rho = sums / (len(row) - _SHIFTS)
    slips = (
        (sums / len(row), "Divide by the number of pairs, which falls as the shift grows."),
        (wrapped / len(row), "The last pixel has no partner: do not wrap around to the first."),
        (sums, "Those are the sums. Divide each by its number of pairs."),
        (rho * np.var(row), "Divide each mean product by the variance."),
    )
    return f"The row of pixels is {', '.join(map(str, row))}.", Value(
        tuple(rho.tolist()),
        [Mistake(tuple(answer.tolist()), message) for answer, message in slips],
        f"The mean is {np.mean(row):g}, and the variance is {np.var(row):g}.",
        parts=("rho1", "rho2", "rho4"),
    )


def _draw_row(dice: Dice) -> tuple[list[int]]:
    mean = dice.integer(3, 6)
    return ([mean + deviation for deviation in dice.sample(dice.choice(_DEVIATIONS), 8)],)


by_hand = Paper(
    "lesson08.by_hand",
    _autocorrelation_by_hand,
    numbers=([1, 1, 5, 5, 1, 1, 5, 5],),
    draw=_draw_row,
)

where_the_peak_is = Choice(
    "c",
    {
        "a": "Horizontal stripes do not change from left to right, so u is 0.",
        "b": "The axes are frequencies, in cycles per pixel, and none is above 1/2.",
        "c": "The grey level changes vertically, with one cycle in 8 pixels.",
        "d": "A ring would need waves in every direction.",
    },
)


def _waves() -> Iterator[tuple[Array, float, float]]:
    yield np.array([[9.0, 5, 3, 3]]), 0.2, 0.3
    rng = np.random.default_rng(8)
    for shape, low, high in ((6, 6), 0.1, 0.3), ((9, 14), 0.26, 0.45), ((16, 10), 0.01, 0.21):
        yield rng.integers(0, 256, shape).astype(float), low, high
    # Here some frequencies lie exactly on each edge of the ring.
    yield rng.integers(0, 256, (4, 8)).astype(float), 0.125, 0.25


def _ring_power(
    image: Array, low: float, high: float, *, exponent: int = 2, centred: bool = True
) -> float:
    power = np.abs(np.fft.fft2(image - centred * image.mean())) ** exponent
    radius = np.hypot(np.fft.fftfreq(len(image))[:, None], np.fft.fftfreq(image.shape[1]))
    return float(power[(low <= radius) & (radius < high)].sum() / power.sum())


ring = Function(
    _ring_power,
    _waves,
    [
        Mistake(
            partial(_ring_power, centred=False),
            "Subtract the mean first, or frequency 0 holds most of the power.",
        ),
        Mistake(
            partial(_ring_power, exponent=1), "That is the magnitude |F|. Power is its square."
        ),
        Mistake(
            lambda image, low, high: _ring_power(image, low, high + 1e-9),
            "A frequency at exactly `high` is outside the ring. Use <, not <=.",
        ),
        Mistake(
            lambda image, low, high: _ring_power(image, low + 1e-9, high),
            "A frequency at exactly `low` is inside the ring. Use >=, not >.",
        ),
    ],
    forbid=[fl.texture.power_spectrum, fl.texture.ring_sums],
)


def _haar_by_hand(a: int, b: int, c: int, d: int) -> tuple[str, Value]:
    bands = np.ravel(fl.texture.haar_step([[a, b], [c, d]]))
    slips = (
        (
            bands[[0, 2, 1, 3]],
            "The horizontal detail finds horizontal edges: it is top minus bottom.",
        ),
        (bands / 2, "Divide by 2, not 4, so that the sum of squares is kept."),
        (bands * 2, "Divide each by 2."),
    )
    return rf"The block is $\begin{{bmatrix}} {a} & {b} \\ {c} & {d} \end{{bmatrix}}$.", Value(
        tuple(bands.tolist()),
        [Mistake(tuple(answer.tolist()), message) for answer, message in slips],
        f"Here a = {a}, b = {b}, c = {c} and d = {d}. Keep the signs. The squares of your four "
        f"numbers should add up to {bands @ bands:g}.",
        parts=("approximation", "horizontal", "vertical", "diagonal"),
    )


haar_by_hand = Paper(
    "lesson08.haar_by_hand",
    _haar_by_hand,
    numbers=(8, 2, 6, 2),
    draw=lambda dice: dice.sample(range(13), 4),
)


def _blocks() -> Iterator[tuple[Array]]:
    yield (np.array([[10, 200], [10, 200]], np.uint8),)
    rng = np.random.default_rng(8)
    yield from ((rng.integers(0, 256, shape, np.uint8),) for shape in ((2, 4), (6, 6), (8, 12)))


def _vertical_energy(image: Array, *, wrap: bool = False, square: bool = True) -> float:
    f = image if wrap else image.astype(float)
    detail = (f[::2, ::2] - f[::2, 1::2] + f[1::2, ::2] - f[1::2, 1::2]) / 2
    return float(np.mean(detail**2) if square else np.mean(detail) ** 2)


haar_bugs = Function(
    _vertical_energy,
    _blocks,
    [
        Mistake(
            partial(_vertical_energy, wrap=True), "One bug is fixed, but uint8 still wraps around."
        ),
        Mistake(
            partial(_vertical_energy, square=False),
            "One bug is fixed. But rising and falling edges cancel before they are squared.",
        ),
    ],
    forbid=[fl.texture.haar_step, pywt.dwt2],
    starter=partial(_vertical_energy, wrap=True, square=False),
)


def _tilings() -> Iterator[tuple[Array, int, int]]:
    yield np.array([[1.0, 8, 3, 6], [5, 2, 7, 0]]), 1, 2
    rng = np.random.default_rng(8)
    for shape, height, width in ((4, 6), 2, 3), ((12, 10), 3, 5), ((8, 18), 4, 2):
        yield rng.integers(0, 256, shape, np.uint8), height, width
    tiled = fl.texture.tile(fl.phantoms.motif(), (96, 128))
    yield rng.normal(tiled, 30).clip(0, 255).astype(np.uint8), 24, 32


def _mean_of_wrapped_sum(image: Array, height: int, width: int) -> Array:
    tiles = image.reshape(-1, height, image.shape[1] // width, width)
    return tiles.sum(axis=(0, 2), dtype=image.dtype) / (image.size / (height * width))


mean_tile = Function(
    lambda image, height, width: fl.texture.recover_primitive(image, (height, width)),
    _tilings,
    [
        Mistake(
            lambda image, height, width: image.reshape(-1, height, width).mean(axis=0),
            "That reshape cuts the image into runs along its rows, which are not tiles.",
        ),
        Mistake(
            lambda image, height, width: image[:height, :width],
            "That is the first tile alone, with all its noise.",
        ),
        Mistake(
            _mean_of_wrapped_sum, "A sum of uint8 tiles wraps around at 256. Add them as floats."
        ),
    ],
    forbid=[fl.texture.recover_primitive],
    picture="image",
)


def _grain_angle(image: Array) -> float:
    return float(fl.texture.wedge_sums(fl.texture.power_spectrum(image), 180).argmax() + 90) % 180


def _angle_objection(grain_angle: Any) -> str | None:
    cases = [
        (f"stripes at {angle}°", fl.phantoms.stripes(period, angle, 128, noise=40), angle)
        for period, angle in ((8, 30), (6, 110), (9, 0), (5, 163), (5, 52))
    ]
    cases.append(
        (
            "the middle of the brick wall, whose long joints are at 90°,",
            fl.sample("brick")[128:384, 160:288],
            90,
        )
    )
    for name, image, angle in cases:
        found = float(np.asarray(grain_angle(image)).item())
        near = [abs((found - a + 90) % 180 - 90) <= 5 for a in (angle, angle + 90, -angle)]
        if not near[0]:
            advice = (
                "That is the direction of the wave, which is perpendicular to its stripes."
                if near[1]
                else "Angles are measured counter-clockwise, with y upwards."
                if near[2]
                else "Give degrees, within 5°. If you use wedges, are they narrow enough?"
            )
            return f"On {name} you give {found:.0f}°. {advice}"
    return None


grain = Judged(
    _angle_objection,
    _grain_angle,
    [
        Mistake(lambda image: _grain_angle(image) + 90, "the direction of the wave"),
        Mistake(lambda image: 180 - _grain_angle(image), "counter-clockwise"),
        Mistake(lambda image: 45 * round(_grain_angle(image) / 45), "within 5°"),
    ],
)
