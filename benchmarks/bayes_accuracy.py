"""Held-out accuracy of the classifiers of lesson 11, with few training samples and with many.

python -m benchmarks.bayes_accuracy [folder with kimia99/ and kth_tips/]
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import featlab as fl
from benchmarks.timing import print_table
from featlab.validation import Array

SPLITS = 20
MODELS = {
    "Bayes": fl.classify.Bayes(),
    "Bayes, textbook": fl.classify.Bayes(pooling=0, shrinkage=0),
    "NearestMean, scaled": make_pipeline(StandardScaler(), fl.classify.NearestMean()),
    "scikit-learn QDA": make_pipeline(StandardScaler(), QuadraticDiscriminantAnalysis()),
    "scikit-learn LDA, shrunk": make_pipeline(
        StandardScaler(), LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
    ),
    "1-NN, scaled": make_pipeline(StandardScaler(), KNeighborsClassifier(1)),
}


def folder_table(folder: Path, measure: Callable[[Path], Array]) -> tuple[Array, Array]:
    paths = sorted(folder.glob("*/*.png"))
    return np.array([measure(path) for path in paths]), np.array([p.parent.name for p in paths])


def tables(data: Path | None) -> Iterator[tuple[str, Array, Array, tuple[int, ...]]]:
    """Each table, with the numbers of training samples a class to try."""
    yield "iris", *datasets.load_iris(return_X_y=True), (3, 30)
    yield "wine", *datasets.load_wine(return_X_y=True), (3, 30)
    yield "breast cancer", *datasets.load_breast_cancer(return_X_y=True), (5, 150)
    yield "digits", *datasets.load_digits(return_X_y=True), (5, 120)
    if data:
        shapes = folder_table(data / "kimia99", lambda p: fl.shape.feature_vector(fl.read_mask(p)))
        yield "Kimia 99", *shapes, (2, 5, 9)
        textures = folder_table(
            data / "kth_tips", lambda p: fl.texture.feature_vector(fl.read_image(p))
        )
        yield "KTH-TIPS", *textures, (2, 5, 30)


def accuracy(model: Any, X: Array, y: Array, each: int) -> str:
    rng, scores = np.random.default_rng(0), []
    for _ in range(SPLITS):
        train = np.zeros(len(y), bool)
        for name in np.unique(y):
            train[rng.choice(np.flatnonzero(y == name), each, replace=False)] = True
        try:
            with warnings.catch_warnings(action="ignore"):
                scores.append(model.fit(X[train], y[train]).score(X[~train], y[~train]))
        except np.linalg.LinAlgError, ValueError:
            return "refused"
    return f"{np.mean(scores):.1%}"


if __name__ == "__main__":
    print_table(
        ["table", "features", "samples a class", *MODELS],
        (
            [name, X.shape[1], each, *(accuracy(model, X, y, each) for model in MODELS.values())]
            for name, X, y, sizes in tables(Path(sys.argv[1]) if sys.argv[1:] else None)
            for each in sizes
        ),
    )
