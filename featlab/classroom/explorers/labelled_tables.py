"""The labelled examples of lesson 11, each split into a training set and a test set."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.datasets import load_breast_cancer

import featlab as fl
from featlab.classroom.explorers.cluster_images import TEXTURES
from featlab.validation import Array, FloatArray


class Split(NamedTuple):
    train: FloatArray
    train_labels: Array
    test: FloatArray
    test_labels: Array
    features: tuple[str, ...]
    classes: tuple[str, ...]

    def only(self, *names: str) -> Split:
        """The same examples with just these features."""
        columns = [self.features.index(name) for name in names]
        return self._replace(
            train=self.train[:, columns], test=self.test[:, columns], features=names
        )


def _split(
    rows: Array, labels: Array, held_out: Array, features: Sequence[str], classes: Sequence[str]
) -> Split:
    train = ~held_out
    return Split(
        rows[train], labels[train], rows[held_out], labels[held_out], (*features,), (*classes,)
    )


def _measure(patch: Array) -> dict[str, float]:
    grey = fl.statistical.features(patch)
    pairs = fl.texture.glcm_features(fl.texture.glcm(patch // 8))
    return {
        "mean": grey.mean,
        "variance": grey.variance,
        "skewness": grey.skewness,
        "contrast": pairs.contrast,
        "entropy": pairs.entropy,
        "IDM": pairs.idm,
    }


@cache
def texture_patches() -> Split:
    """32×32 patches of three photographs: the top halves to train on, the bottom halves to test."""
    corners = [(row, col) for row in range(0, 512, 32) for col in range(0, 512, 64)]
    measured = [
        _measure(photo[row : row + 32, col : col + 32])
        for photo in map(fl.sample, TEXTURES)
        for row, col in corners
    ]
    rows = np.array([list(features.values()) for features in measured])
    held_out = np.tile([row >= 256 for row, _ in corners], len(TEXTURES))
    labels = np.repeat(np.arange(len(TEXTURES)), len(corners))
    return _split(rows, labels, held_out, list(measured[0]), TEXTURES)


@cache
def breast_cancer() -> Split:
    """The Wisconsin diagnostic table, with every third case held out. Malignant is class 1."""
    table = load_breast_cancer()
    held_out = np.arange(len(table.data)) % 3 == 0
    names = table.feature_names.tolist()
    # scikit-learn numbers the classes the other way round.
    return _split(table.data, 1 - table.target, held_out, names, ("benign", "malignant"))
