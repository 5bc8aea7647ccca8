"""Checks for the exercises of lesson 14, Otsu's threshold."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage
from skimage.filters import threshold_otsu

import featlab as fl
from featlab.classroom import Choice, Function, Judged, Mistake, Value
from featlab.validation import Array

_THRESHOLDS: list[Callable[..., Any]] = [
    fl.threshold.otsu,
    fl.threshold.Threshold.__init__,
    threshold_otsu,
]

by_hand = Value(
    (0.6, 1 / 3, 3.5, 7 / 30),
    [
        Mistake(
            (0.6, 0.2, 1.4, 7 / 30), "Divide each class's sum of i p(i) by that class's weight."
        ),
        Mistake(
            (0.6, 1 / 3, 3.5, 2 / 9 + 1 / 4), "Weight each class's variance before you add them."
        ),
        Mistake((6, 1 / 3, 3.5, 7 / 30), "A weight is a share of the pixels, not a count."),
    ],
    "Class 0 is the six pixels at levels 0 and 1. Give three decimals, or a fraction.",
    parts=("w0", "mean0", "mean1", "within"),
)


def _histograms() -> Iterator[Array]:
    yield np.array([4, 2, 0, 2, 2]) / 10
    rng = np.random.default_rng(14)
    for size in (6, 9, 16, 40, 256):
        counts = rng.integers(1, 30, size) ** 2
        yield counts / counts.sum()


def _splits() -> Iterator[tuple[Array, int]]:
    return ((p, t) for p in _histograms() for t in (1, len(p) // 2))


def _variance(p: Array, i: Array, misprint: bool = False) -> float:
    mean = i @ p[i] / p[i].sum()
    return float((((1 if misprint else i) - mean) ** 2 * p[i]).sum() / p[i].sum())


def _within(p: Array, t: int, *, weighted: bool = True, start: int = 0) -> float:
    classes = np.arange(start, t + 1), np.arange(t + 1, len(p))
    return sum((p[i].sum() if weighted else 1) * _variance(p, i) for i in classes)


within_class = Function(
    _within,
    _splits,
    [
        Mistake(partial(_within, weighted=False), "You add the variances without their weights."),
        Mistake(
            lambda p, t: _within(p, t - 1),
            "Level t belongs to class 0, and p[:t] stops short of it.",
        ),
        Mistake(partial(_within, start=1), "Class 0 starts at level 0: black pixels count too."),
    ],
    forbid=_THRESHOLDS,
)


def _variance0(p: Array, t: int, *, start: int = 0, misprint: bool = False) -> float:
    return _variance(p, np.arange(start, t + 1), misprint)


misprints = Function(
    _variance0,
    _splits,
    [
        Mistake(
            partial(_variance0, start=1), "One is mended. Now: which pixels are never counted?"
        ),
        Mistake(
            partial(_variance0, misprint=True),
            "One is mended. Now: whose distance from the mean is squared?",
        ),
    ],
    forbid=_THRESHOLDS,
    starter=partial(_variance0, start=1, misprint=True),
)


def _images() -> Iterator[tuple[Array]]:
    yield (np.array([[10, 12, 40, 200, 220]], np.uint8),)
    yield (np.array([[0, 0, 0, 0, 90, 100, 255]], np.uint8),)
    yield from ((fl.sample(name)[::4, ::4],) for name in ("coins", "text", "camera"))


def _last_of_tie(image: Array) -> int:
    return int(image[image > fl.threshold.otsu(image).value].min()) - 1


search = Function(
    lambda image: fl.threshold.otsu(image).value,
    _images,
    [
        Mistake(
            _last_of_tie,
            "Several thresholds tie here, and you return the highest. Return the lowest.",
        ),
        Mistake(
            lambda image: fl.threshold.otsu(image).value + 1,
            "That is one too high: class 0 is image <= t.",
        ),
        Mistake(
            lambda image: 0 if image.min() else fl.threshold.otsu(image).value,
            "A split with an empty class gives NaN, and argmin picks a NaN. Skip those splits.",
        ),
        Mistake(
            lambda image: np.unique(image).searchsorted(fl.threshold.otsu(image).value),
            "That is the best threshold's place in your list. Return the level at that place.",
        ),
    ],
    forbid=_THRESHOLDS,
)

blank_wall = Choice(
    "d",
    {
        "a": "A valley is what we hope for, but the formula never looks for one.",
        "b": "That leaves nearly all the variance inside one class. Another cut leaves much less.",
        "c": "Noise gives several levels, so there are cuts with pixels on both sides.",
        "d": "Otsu's method always splits. Whether there are two classes is for you to judge.",
    },
)


def _page_objection(find_ink: Any) -> str | None:
    """Mirrored and dimmed copies too, so that a mask made for one picture does not pass."""
    page = fl.sample("page")
    for name, back, dim in (
        ("the page", np.s_[:], 1),
        ("a mirrored, dimmer copy", np.s_[:, ::-1], 0.6),
    ):
        ink = find_ink((page[back] * dim).astype(np.uint8))
        if np.shape(ink) != page.shape or np.asarray(ink).dtype != bool:
            return "Return a boolean mask of the page's shape, True on the ink."
        ink = ink[back]
        if ink.mean() > 0.5:
            return "Most of the mask is True. The ink is the dark class: use <=."
        if ink[:, :80].mean() > 0.25:
            return f"On {name}, {ink[:, :80].mean():.0%} of the shaded side is called ink: that is the shadow."
        if fl.threshold.f1(ink, _find_ink(page)) < 0.8:
            return f"On {name}, the mask does not follow the letters. Look at it with show."
    return None


def _find_ink(page: Array) -> Array:
    even = page / ndimage.maximum_filter(page, 15)
    return even <= fl.threshold.otsu(even).value


shaded_page = Judged(
    _page_objection,
    _find_ink,
    [
        Mistake(lambda page: page <= fl.threshold.otsu(page).value, "that is the shadow"),
        Mistake(lambda page: ~_find_ink(page), "The ink is the dark class"),
        Mistake(lambda page: page < 30, "does not follow the letters"),
    ],
)
