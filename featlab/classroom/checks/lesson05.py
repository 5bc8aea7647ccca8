"""Checks for the exercises of lesson 05, moments."""

from collections.abc import Iterator
from functools import partial
from math import gcd
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import Choice, Dice, Function, Judged, Mistake, Paper, Value, agree, require
from featlab.validation import Array


def _four_pixels(*pixels: tuple[int, int]) -> tuple[str, Value]:
    points = np.array(pixels)
    centre = points.mean(axis=0)
    require(np.all(centre % 1 == 0))

    def sums(offsets: Array) -> Array:
        x, y = offsets.T
        return np.array([x @ x, y @ y, x @ y])

    mu20, mu02, mu11 = mu = sums(points - centre)
    question = (
        f"A region has its pixels at $(x, y)$ = {', '.join(map(str, pixels))}. "
        r"Find its centroid, and $\mu_{20}$, $\mu_{02}$ and $\mu_{11}$."
    )
    return question, Value(
        (*centre, *mu),
        [
            Mistake((*4 * centre, *mu), "Those are the sums m10 and m01. Divide them by the area."),
            Mistake(
                (*centre, *sums(points)), "Those are raw moments. Subtract the centroid first."
            ),
            Mistake((*centre, *mu / 4), "A central moment is a sum, not an average."),
            Mistake((*centre, mu02, mu20, mu11), "μ20 is the sum for x, and μ02 the sum for y."),
        ],
        "List x - x̄ and y - ȳ for the four pixels. Each list adds up to 0.",
        parts=("x_bar", "y_bar", "mu20", "mu02", "mu11"),
    )


by_hand = Paper(
    "lesson05.by_hand",
    _four_pixels,
    numbers=((0, 0), (2, 1), (3, 1), (3, 2)),
    draw=lambda dice: sorted(divmod(place, 6) for place in dice.sample(range(36), 4)),
)


def _masks() -> Iterator[Array]:
    yield np.array([[0, 0, 1], [1, 1, 1]], np.uint8)
    yield np.array([[0, 0, 255], [255, 255, 255]], np.uint8)
    for name, angle in ("letter F", 20), ("key", 70), ("fish", 140), ("leaf", 0), ("key", 115):
        yield fl.phantoms.silhouette(name, 48, angle=angle)


def _central(
    mask: Array, p: int, q: int, *, up: int = -1, divide: bool = True, weigh: bool = False
) -> float:
    rows, cols = np.nonzero(mask)
    x, y = (v - (v.mean() if divide else float(v.sum())) for v in (cols, up * rows))
    return float((x**p * y**q * (mask[rows, cols] if weigh else 1)).sum())


_ORDERS = (2, 0), (1, 1), (0, 3), (2, 1), (3, 0), (0, 0)

central = Function(
    _central,
    lambda: ((mask, *order) for mask in _masks() for order in _ORDERS),
    [
        Mistake(partial(_central, up=1), "Your y points down. Use y = -row."),
        Mistake(partial(_central, divide=False), "The centroid is a mean: divide by the area."),
        Mistake(partial(_central, weigh=True), "f is 1 inside, even where the mask holds 255."),
        Mistake(
            lambda mask, p, q: _central(mask.T, p, q, up=1),
            "np.nonzero gives the rows first. x is the column, and y is minus the row.",
        ),
        Mistake(lambda mask, p, q: _central(mask, q, p), "p is the power of x, and q that of y."),
        Mistake(
            lambda mask, p, q: _central(mask, p, q) / np.count_nonzero(mask),
            "A central moment is a sum, not an average.",
        ),
    ],
    forbid=[
        fl.shape.raw_moments,
        fl.shape.centroid,
        fl.shape.central_moments,
        fl.shape.equivalent_ellipse,
        fl.region_table,
    ],
    same=partial(agree, atol=1e-6),
)


def _rectangle(width: int, height: int) -> tuple[str, Value]:
    eta20, eta02 = width / height / 12, height / width / 12
    eta, area = np.array([eta20, eta02, eta20 + eta02]), width * height
    question = (
        f"The width of a large rectangle is to its height as {width} : {height}. "
        r"Find its $\eta_{20}$, $\eta_{02}$ and $\phi_1$."
    )
    return question, Value(
        tuple(eta),
        [
            Mistake((eta02, eta20, eta[2]), "η20 is the spread in x, along the width."),
            Mistake(tuple(eta * area), "Divide by the area squared: γ is 2 for second moments."),
            Mistake(tuple(eta / area), "μ20 is not the variance, but the area times the variance."),
        ],
        "With sides w and h, μ20 is the area w h times the variance w² / 12.",
        parts=("eta20", "eta02", "phi1"),
    )


def _draw_sides(dice: Dice) -> list[int]:
    sides = dice.sample(range(1, 13), 2)
    require(gcd(*sides) == 1)
    return sides


rectangle = Paper("lesson05.rectangle", _rectangle, numbers=(3, 1), draw=_draw_sides)


def _phi3_phi7(eta: Array, *, bad3: bool = False, bad7: bool = False) -> tuple[float, float]:
    a, b = eta[3, 0] - 3 * eta[1, 2], 3 * eta[2, 1] - eta[0, 3]
    c, d = eta[3, 0] + eta[1, 2], eta[2, 1] + eta[0, 3]
    first = eta[2, 0] - eta[0, 2] if bad3 else a
    second = 3 * eta[1, 2] - eta[0, 3] if bad7 else -a
    return first**2 + b**2, b * c * (c**2 - 3 * d**2) + second * d * (3 * c**2 - d**2)


misprints = Function(
    _phi3_phi7,
    lambda: ((fl.shape.normalized_moments(mask),) for mask in _masks()),
    [
        Mistake(partial(_phi3_phi7, bad7=True), "φ3 is right. Now look at the second term of φ7."),
        Mistake(partial(_phi3_phi7, bad3=True), "φ7 is right. Does φ3 use only third moments?"),
    ],
    forbid=[fl.shape.hu_invariants],
    starter=partial(_phi3_phi7, bad3=True, bad7=True),
    same=partial(agree, atol=1e-15),
    decimals=None,
)


def _angle(mu: Array) -> float:
    return float(np.degrees(np.arctan2(2 * mu[1, 1], mu[2, 0] - mu[0, 2])) / 2)


direction = Function(
    _angle,
    lambda: ((fl.shape.central_moments(mask),) for mask in _masks()),
    [
        Mistake(lambda mu: np.radians(_angle(mu)), "That is in radians."),
        Mistake(lambda mu: 2 * _angle(mu), "The formula gives 2θ. Halve it."),
        Mistake(
            lambda mu: (_angle(mu) + 45) % 90 - 45,
            "arctan cannot tell the major axis from the minor. Use np.arctan2.",
        ),
        Mistake(lambda mu: -_angle(mu), "The sign is reversed. These moments already have y up."),
        *(
            Mistake(
                lambda mu, low=low: (_angle(mu) - low) % 180 + low,
                "That is the right axis, but give its angle between -90 and 90.",
            )
            for low in (0, -45)
        ),
    ],
    forbid=[fl.shape.equivalent_ellipse],
)

letters = Choice(
    "c",
    {
        "a": "A rotation by 180° changes none of the seven, and it makes b into q.",
        "b": "A mirror changes the sign of φ7, so b and d do differ.",
        "c": "q is b rotated, and p is d rotated. Only φ7 separates the two pairs.",
        "d": "b and p are mirror images, so their φ7 have opposite signs.",
    },
)


def _flip_objection(is_flipped: Any) -> str | None:
    rng = np.random.default_rng(5)
    for mirror in (False, True) * 12:
        size, angle = int(rng.integers(200, 400)), int(rng.integers(360))
        given = is_flipped(fl.phantoms.silhouette("letter F", size, angle=angle, mirror=mirror))
        if not agree(given, mirror):
            return f"For size={size}, angle={angle}, mirror={mirror} you answer {given}."
    return None


flipped = Judged(
    _flip_objection,
    lambda mask: fl.shape.hu_moments(mask)[6] > 0,
    [
        Mistake(lambda mask: fl.shape.hu_moments(mask)[6] < 0, "mirror=False you answer True"),
        Mistake(lambda mask: False, "mirror=True you answer False"),
    ],
)
