"""Checks for the exercises of lesson 14, Otsu's threshold."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage
from skimage.filters import threshold_otsu

import featlab as fl
from featlab.classroom import (
    Choice,
    Dice,
    Function,
    Judged,
    Mistake,
    Paper,
    Value,
    as_mask,
    compare,
    require,
)
from featlab.validation import Array

_THRESHOLDS: list[Callable[..., Any]] = [
    fl.threshold.otsu,
    fl.threshold.Threshold.__init__,
    threshold_otsu,
]


def _ten_pixels(pixels: list[int], t: int) -> tuple[str, Value]:
    def answer(last: int, ddof: int = 0) -> tuple[float, float, float, float]:
        w0 = float(np.mean(levels <= last))
        dark, bright = levels[levels <= last], levels[levels > last]
        within = w0 * dark.var(ddof=ddof) + (1 - w0) * bright.var(ddof=ddof)
        return w0, dark.mean(), bright.mean(), within

    levels = np.array(pixels)
    dark, bright = levels[levels <= t], levels[levels > t]
    require(dark.max() == t and dark.var() and bright.var())
    w0, mean0, mean1, within = answer(t)
    question = (
        f"The pixels are {', '.join(map(str, pixels))}. For $t = {t}$, find the weight of class 0, "
        "the mean of each class, and the within-class variance."
    )
    return question, Value(
        (w0, mean0, mean1, within),
        [
            Mistake(
                (w0, w0 * mean0, (1 - w0) * mean1, within),
                "Divide each class's sum of i p(i) by that class's weight.",
            ),
            Mistake(
                (w0, mean0, mean1, dark.var() + bright.var()),
                "Multiply each class's variance by its weight before you add them.",
            ),
            Mistake(
                (dark.size, mean0, mean1, within),
                "A weight is a fraction of the pixels, not a count.",
            ),
            Mistake(answer(t - 1), "The pixels at level t belong to class 0."),
            Mistake(answer(t, ddof=1), "In a variance, divide by n and not by n − 1."),
        ],
        f"Class 0 is the pixels at or below level {t}, and class 1 is the rest.",
        parts=("w0", "mean0", "mean1", "within"),
        percent=True,
    )


def _draw_pixels(dice: Dice) -> tuple[list[int], int]:
    t, size = dice.integer(1, 4), dice.choice([4, 6])
    pixels = [*dice.integers(0, t, size).tolist(), *dice.integers(t + 2, t + 5, 10 - size).tolist()]
    return sorted(pixels), t


by_hand = Paper(
    "lesson14.by_hand", _ten_pixels, numbers=([0, 0, 0, 0, 1, 1, 3, 3, 4, 4], 1), draw=_draw_pixels
)


def _histograms() -> Iterator[Array]:
    yield np.array([4, 2, 0, 2, 2]) / 10
    rng = np.random.default_rng(14)
    for size in (6, 9, 16, 40, 256):
        counts = rng.integers(1, 30, size) ** 2
        yield counts / counts.sum()


def _splits() -> Iterator[tuple[Array, int]]:
    yield from ((p, t) for p in _histograms() for t in (1, len(p) // 2))
    yield np.full(300, 1 / 300), 100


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
            "Level t belongs to class 0, but p[:t] ends at level t - 1.",
        ),
        Mistake(partial(_within, start=1), "Class 0 starts at level 0: black pixels count too."),
        Mistake(
            lambda p, t: _variance(p, np.arange(len(p))) - _within(p, t),
            "That is the between-class variance. Subtract it from the image's variance.",
        ),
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
            partial(_variance0, start=1), "One misprint is corrected. Which level is never counted?"
        ),
        Mistake(
            partial(_variance0, misprint=True),
            "One misprint is corrected. Look again at the term that is squared.",
        ),
    ],
    forbid=_THRESHOLDS,
    starter=partial(_variance0, start=1, misprint=True),
)


def _images() -> Iterator[tuple[Array]]:
    # Halves and quarters are exact in floating point, so no rounding error breaks these ties.
    yield (np.array([[10, 40, 200, 220]], np.uint8),)
    yield (np.array([[0, 0, 20, 40], [180, 200, 225, 255]], np.uint8),)
    yield (np.array([[0, 0, 0, 0], [100, 110, 120, 130]], np.uint8),)
    yield from ((fl.sample(name)[::4, ::4],) for name in ("coins", "text", "camera"))


def _last_of_tie(image: Array) -> int:
    return int(image[image > fl.threshold.otsu(image).value].min()) - 1


def _with_uint8_thresholds(image: Array, minlength: int) -> int:
    """np.arange fails from a uint8 to 256, with a message that does not say why."""
    p = np.bincount(image.ravel(), minlength=minlength) / image.size
    return int(min(np.unique(image)[:-1], key=partial(_within, p)))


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
            "That is the index of the best threshold in your list. Return the level at that index.",
        ),
        *(
            Mistake(
                partial(_with_uint8_thresholds, minlength=minlength),
                "Your thresholds have the image's type, uint8, which cannot hold 256. "
                "Make them Python integers, with int(t) or .tolist().",
            )
            for minlength in (0, 256)
        ),
    ],
    forbid=_THRESHOLDS,
)

blank_wall = Choice(
    "d",
    {
        "a": "The formula never looks for a valley. It only compares variances.",
        "b": "That leaves nearly all the variance inside one class. Another threshold leaves much less.",
        "c": "Noise gives several levels, so there are thresholds with pixels on both sides.",
        "d": "Otsu's method always splits. You must judge whether there are two classes.",
    },
)


def _page_objection(find_ink: Any) -> str | None:
    """Mirrored and dimmed copies too, so that a mask made for one picture does not pass."""
    page = fl.sample("page")
    for name, back, dim in (
        ("the page", np.s_[:], 1),
        ("a mirrored, dimmer copy", np.s_[:, ::-1], 0.6),
    ):
        given = (page[back] * dim).astype(np.uint8)
        ink, expected = as_mask(find_ink(given.copy()), page.shape), _find_ink(given)
        compare(ink, expected, "mask", over=given)
        if ink.mean() > 0.5:
            return "Most of the mask is True. The ink is the dark class, at or below the threshold."
        if (shaded := ink[back][:, :80].mean()) > 0.3:
            return f"On {name}, {shaded:.0%} of the shaded side is called ink: that is the shadow."
        if (overlap := fl.threshold.f1(ink, expected)) < 0.8:
            fault = "misses ink" if ink.sum() < expected.sum() else "includes paper"
            return f"On {name}, the mask {fault}. Its overlap is {overlap:.3f}, and 0.8 is needed."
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
        Mistake(lambda page: page < 30, "the mask misses ink"),
        Mistake(lambda page: _find_ink(page) | (np.arange(page.shape[1]) > 300), "includes paper"),
    ],
)
