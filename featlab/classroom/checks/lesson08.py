"""Checks for the exercises of lesson 08, spectral and structural texture."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pywt

import featlab as fl
from featlab.classroom import Choice, Function, Judged, Mistake, Value
from featlab.validation import Array

by_hand = Value(
    (1 / 7, -1, 1),
    [
        Mistake(
            (1 / 8, -0.75, 0.5), "Divide by the number of pairs, which falls as the shift grows."
        ),
        Mistake((0, -1, 1), "The last pixel has no partner: do not wrap round to the first."),
        Mistake((1, -6, 4), "Those are the sums. Divide each by its number of pairs."),
    ],
    "The mean is 3 and the deviation 2, so every z is 1 or −1. Give fractions, or three decimals.",
    parts=("rho1", "rho2", "rho4"),
)

where_the_peak_is = Choice(
    "c",
    {
        "a": "Horizontal stripes do not change from left to right, so u is 0.",
        "b": "The axes are frequencies, in cycles per pixel, and none can pass 1/2.",
        "c": "The wave travels up and down, and makes one cycle in 8 pixels.",
        "d": "A ring would need waves in every direction.",
    },
)


def _waves() -> Iterator[tuple[Array, float, float]]:
    yield np.array([[9.0, 5, 3, 3]]), 0.2, 0.3
    rng = np.random.default_rng(8)
    for shape, low, high in ((6, 6), 0.1, 0.3), ((9, 14), 0.26, 0.45), ((16, 10), 0.01, 0.21):
        yield rng.integers(0, 256, shape).astype(float), low, high


def _ring_share(
    image: Array, low: float, high: float, *, exponent: int = 2, centred: bool = True
) -> float:
    power = np.abs(np.fft.fft2(image - centred * image.mean())) ** exponent
    radius = np.hypot(np.fft.fftfreq(len(image))[:, None], np.fft.fftfreq(image.shape[1]))
    return float(power[(low <= radius) & (radius < high)].sum() / power.sum())


ring = Function(
    _ring_share,
    _waves,
    [
        Mistake(
            partial(_ring_share, centred=False), "Take off the mean first, or it swamps the rest."
        ),
        Mistake(partial(_ring_share, exponent=1), "That is the size |F|. Power is its square."),
    ],
    forbid=[fl.texture.power_spectrum, fl.texture.ring_sums],
)

haar_by_hand = Value(
    (9, 1, 5, 1),
    [
        Mistake(
            (9, 5, 1, 1), "The horizontal detail finds horizontal edges: it is top minus bottom."
        ),
        Mistake((4.5, 0.5, 2.5, 0.5), "Divide by 2, not 4, so that the sum of squares is kept."),
        Mistake((18, 2, 10, 2), "Divide each by 2."),
    ],
    "Here a = 8, b = 2, c = 6 and d = 2. The squares of your four numbers should add up to 108.",
    parts=("approximation", "horizontal", "vertical", "diagonal"),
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
            partial(_vertical_energy, wrap=True), "One is mended, but uint8 still wraps around."
        ),
        Mistake(
            partial(_vertical_energy, square=False),
            "One is mended. Now: rising and falling edges cancel before they are squared.",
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
            _mean_of_wrapped_sum, "A sum of uint8 tiles wraps round at 256. Add them as floats."
        ),
    ],
    forbid=[fl.texture.recover_primitive],
)


def _grain_angle(image: Array) -> float:
    return float(fl.texture.wedge_sums(fl.texture.power_spectrum(image), 180).argmax() + 90) % 180


def _angle_objection(grain_angle: Any) -> str | None:
    cases = [
        (f"stripes at {angle}°", fl.phantoms.stripes(period, angle, 128, noise=40), angle)
        for period, angle in ((8, 30), (6, 110), (9, 0), (5, 163))
    ]
    cases.append(("the middle of the brick wall", fl.sample("brick")[128:384, 160:288], 90))
    for name, image, angle in cases:
        found = float(grain_angle(image))
        near = [abs((found - a + 90) % 180 - 90) <= 5 for a in (angle, angle + 90, -angle)]
        if not near[0]:
            advice = (
                "That is the direction of the wave, which travels across its stripes."
                if near[1]
                else "Angles turn counter-clockwise, with y upwards."
                if near[2]
                else "It must be within 5°. Are your wedges narrow enough?"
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
