"""Checks for the exercises of lesson 16, the project."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage
from sklearn.metrics import confusion_matrix

import featlab as fl
from featlab.classroom import Choice, Dice, Function, Judged, Mistake, Paper, Value, require
from featlab.validation import Array


def _inspection(passed: int, rejected: int, missed: int, caught: int) -> tuple[str, Value]:
    good, cracked = passed + rejected, missed + caught
    total = good + cracked
    accuracy, recall, baseline = (passed + caught) / total, caught / cracked, good / total
    require(accuracy > baseline)
    question = (
        f"A classifier inspects {total} parts.\n\n"
        "| | decided good | decided cracked |\n|---|---|---|\n"
        f"| **truly good** | {passed} | {rejected} |\n| **truly cracked** | {missed} | {caught} |"
    )
    return question, Value(
        (accuracy, recall, baseline),
        [
            Mistake(
                (accuracy, caught / (caught + rejected), baseline),
                "Recall divides by the row's sum: the parts that are cracked.",
            ),
            Mistake(
                (accuracy, caught / total, baseline),
                "Divide by the cracked parts, not by all the parts.",
            ),
            Mistake((accuracy, recall, 0.5), "Always saying 'good' is right for every good part."),
        ],
        "Rows are the true classes, and the diagonal holds the right decisions.",
        parts=("accuracy", "recall", "baseline"),
        percent=True,
    )


def _draw_counts(dice: Dice) -> tuple[int, int, int, int]:
    rejected, missed, caught = dice.integer(1, 7), dice.integer(5, 16), dice.integer(3, 12)
    return 100 - rejected - missed - caught, rejected, missed, caught


read_matrix = Paper("lesson16.read_matrix", _inspection, numbers=(88, 2, 6, 4), draw=_draw_counts)


def _masks() -> Iterator[tuple[Array]]:
    yield (np.array([[1, 0, 1, 1, 0, 0, 0, 0]], bool),)
    yield (np.array([[1, 0, 0, 0, 1], [0, 1, 0, 0, 1], [0, 0, 1, 0, 0]], bool),)
    yield (np.array([[1, 0, 1, 1, 1, 1]], bool),)
    for name in fl.phantoms.SPECIMENS:
        yield (fl.phantoms.specimen(name, 3) > 110,)


def _largest(mask: Array, *, diagonal: bool = True, start: int = 1, offset: int = 1) -> Array:
    regions, _ = ndimage.label(mask, np.ones((3, 3)) if diagonal else None)
    return regions == offset + np.bincount(regions.ravel())[start:].argmax()


largest = Function(
    _largest,
    _masks,
    [
        Mistake(partial(_largest, start=0, offset=0), "Label 0 is the background. Leave it out."),
        Mistake(partial(_largest, offset=0), "After dropping label 0, index 0 means label 1."),
        Mistake(partial(_largest, diagonal=False), "Pixels that touch at a corner are connected."),
    ],
    forbid=[fl.tables.main_object],
)


def _decisions() -> Iterator[tuple[Array, Array, int]]:
    yield np.array([0, 0, 0, 1]), np.array([0, 1, 1, 1]), 2
    rng = np.random.default_rng(16)
    for classes, size in ((3, 12), (6, 4), (2, 1500), (5, 60)):
        yield rng.integers(0, classes, size), rng.integers(0, classes, size), classes


def _confusion(truth: Array, decided: Array, classes: int) -> Array:
    return np.bincount(truth * classes + decided, minlength=classes**2).reshape(classes, classes)


confusion = Function(
    _confusion,
    _decisions,
    [
        Mistake(
            lambda *case: _confusion(*case).T, "Rows are the true classes: yours is transposed."
        ),
        Mistake(
            lambda *case: _confusion(*case).clip(max=1),
            "counts[truth, decided] += 1 counts a repeated pair only once. Loop, or use np.add.at.",
        ),
    ],
    forbid=[confusion_matrix],
    largest=1_000_000,
    picture="image",
)


def _splits() -> Iterator[tuple[Array, Array]]:
    yield np.array([[1.0], [3.0]]), np.array([[5.0], [9.0]])
    rng = np.random.default_rng(16)
    for features in (2, 5):
        yield rng.normal(10, 3, (12, features)), rng.normal(12, 5, (4, features))


def _standardise(train: Array, test: Array, mean_of: str, deviation_of: str) -> tuple[Array, Array]:
    def scaled(part: Array) -> Array:
        rows = {"train": train, "both": np.vstack([train, test]), "itself": part}
        return (part - rows[mean_of].mean(axis=0)) / rows[deviation_of].std(axis=0)

    return scaled(train), scaled(test)


leak = Function(
    partial(_standardise, mean_of="train", deviation_of="train"),
    _splits,
    [
        Mistake(
            partial(_standardise, mean_of="train", deviation_of="both"),
            "The mean is right, but the standard deviation still uses the test rows.",
        ),
        Mistake(
            partial(_standardise, mean_of="itself", deviation_of="itself"),
            "Each part now has a scale of its own. Use the training rows' for both.",
        ),
    ],
    forbid=[],
    starter=partial(_standardise, mean_of="both", deviation_of="both"),
)


def _deal(labels: Array, k: int) -> Array:
    folds = np.empty(len(labels), int)
    folds[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % k
    return folds


def _folds_objection(make_folds: Any) -> str | None:
    rng = np.random.default_rng(16)
    for labels, k in (
        (np.array([0, 0, 0, 0, 1, 1]), 2),
        (np.array([0, 1, 0, 1, 0, 1, 0, 1]), 2),
        (rng.permutation(np.repeat([0, 1, 2], [23, 11, 6])), 5),
        (rng.permutation(np.repeat([0, 1, 2, 3], [7, 3, 10, 5])), 3),
    ):
        folds = np.asarray(make_folds(labels.copy(), k))
        if folds.shape != labels.shape or not np.isin(folds, range(k)).all():
            return "Return one fold number, from 0 to k - 1, for each label."
        for label in np.unique(labels):
            counts = np.bincount(folds[labels == label].astype(int), minlength=k)
            if np.ptp(counts) > 1:
                return f"For labels {labels}, the folds get {counts} of class {label}. Divide each class evenly."
    return None


folds = Judged(
    _folds_objection,
    _deal,
    [
        Mistake(lambda labels, k: np.arange(len(labels)) % k, "Divide each class evenly"),
        Mistake(lambda labels, k: _deal(labels, k) + 1, "from 0 to k - 1"),
    ],
)

patients = Choice(
    "b",
    {
        "a": "However many folds there are, a tested slice still has its neighbours in training.",
        "b": "The question is about new patients, so each test must be on patients not seen.",
        "c": "Shuffling is what scatters each patient's slices over training and test.",
        "d": "A larger table of near duplicates would score even higher, and still say nothing about new patients.",
    },
)


def _nut(seed: int, pierced: bool) -> Array:
    """A bent disc with a round hole, either right through it or as a chip off its edge."""
    rng = np.random.default_rng([seed, pierced])
    scale, angle = rng.uniform(0.6, 1.2), rng.uniform(0, 2 * np.pi)
    body = fl.phantoms.silhouette("disc", 96, scale=scale, wobble=0.1, seed=seed)
    rows, cols = np.indices(body.shape)
    outermost = np.argmax(np.where(body, rows * np.sin(angle) + cols * np.cos(angle), -np.inf))
    centre = 47.5 + rng.uniform(-8, 8, 2) * scale if pierced else divmod(outermost, 96)
    gap = np.hypot(rows - centre[0], cols - centre[1])
    return body & (gap > 35 * scale * rng.uniform(0.08, 0.2))


def _feature_objection(feature: Any) -> str | None:
    chipped, pierced = ([feature(_nut(seed, hole)) for seed in range(20)] for hole in (False, True))
    values = np.squeeze(np.array([chipped, pierced], float))
    if values.shape != (2, 20) or not np.isfinite(values).all():
        return "Return one finite number for a mask."
    (low0, low1), (high0, high1) = values.min(axis=1), values.max(axis=1)
    if high0 < low1 or high1 < low0:
        return None
    return (
        f"The classes overlap: chipped nuts give {low0:.3g} to {high0:.3g}, "
        f"and pierced ones {low1:.3g} to {high1:.3g}."
    )


def nuts() -> list[Array]:
    """Two chipped and two pierced phantoms to look at."""
    return [_nut(seed, pierced) for pierced in (False, True) for seed in (1, 2)]


new_feature = Judged(
    _feature_objection,
    lambda mask: 1 - mask.sum() / ndimage.binary_fill_holes(mask).sum(),
    [
        Mistake(lambda mask: mask.sum(), "The classes overlap"),
        Mistake(lambda mask: mask.sum(axis=0), "one finite number"),
    ],
)
