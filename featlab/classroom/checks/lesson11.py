"""Checks for the exercises of lesson 11, nearest mean and Bayes."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import NearestCentroid

from featlab.classify import Bayes, NearestMean, risks
from featlab.classroom import Choice, Function, Judged, Mistake, Value
from featlab.validation import Array

by_hand = Value(
    (0.25, 2.0, 0.75, "malignant"),
    [
        Mistake((0.75, 6.0, 0.25, "malignant"), "The priors are left out of the posterior."),
        Mistake(
            (0.03, 0.24, 0.09, "malignant"), "Divide by p(f), so that the posteriors add to 1."
        ),
        Mistake(
            (0.25, 0.24, 0.09, "malignant"), "Use the posteriors in the risks, not the products."
        ),
        Mistake((0.25, 0.75, 2.0, "benign"), "Saying benign is wrong when the truth is malignant."),
        Mistake((0.25, 2.0, 0.75, "benign"), "Choose the lower risk, not the likelier class."),
    ],
    "A posterior is likelihood × prior, over the sum of both such products. A risk is the cost of "
    'being wrong × the other class\'s posterior. The decision is "benign" or "malignant".',
    parts=("posterior", "risk_benign", "risk_malignant", "decision"),
)


def _tables() -> Iterator[tuple[Array, Array, Array]]:
    yield np.array([[0.0], [1], [8], [10]]), np.array([0, 0, 0, 1]), np.array([[2.0], [6], [7]])
    rng = np.random.default_rng(11)
    for classes, features in ((2, 2), (3, 2), (5, 4)):
        train, new = rng.normal(size=(2, 12 * classes, features))
        yield train, np.arange(len(train)) % classes, new


def _nearest_mean(
    train: Array, labels: Array, new: Array, by: Any = np.mean, metric: str = "euclidean"
) -> Array:
    means = [by(train[labels == c], axis=0) for c in range(labels.max() + 1)]
    return cdist(new, means, metric).argmin(axis=1)


nearest_mean = Function(
    _nearest_mean,
    _tables,
    [
        Mistake(
            lambda train, labels, new: labels[cdist(new, train).argmin(axis=1)],
            "That is the nearest example, 1-NN. Measure to each class's mean.",
        ),
        Mistake(partial(_nearest_mean, by=np.sum), "Divide each class's sum by its size N_j."),
        Mistake(
            partial(_nearest_mean, metric="cityblock"),
            "You add absolute differences. The Euclidean distance adds their squares.",
        ),
    ],
    forbid=[NearestMean.fit, NearestCentroid.fit],
)


def _decisions() -> Iterator[tuple[Array, Array]]:
    yield np.array([0.8, 0.2]), np.array([[0, 1], [10, 0]])
    rng = np.random.default_rng(11)
    for classes in (2, 2, 3, 3, 3, 4, 4, 5, 5, 5):
        loss = rng.uniform(1, 20, (classes, classes)) * (1 - np.eye(classes))
        yield rng.dirichlet(np.full(classes, 4)), loss


least_risk = Function(
    lambda posterior, loss: (posterior @ loss).argmin(),
    _decisions,
    [
        Mistake(
            lambda posterior, loss: (posterior @ loss).argmax(),
            "The risks are right now. Which of them do we want?",
        ),
        Mistake(
            lambda posterior, loss: (loss @ posterior).argmin(),
            "One is mended. Now: is the true class the row of the loss matrix, or the column?",
        ),
        Mistake(lambda posterior, loss: posterior.argmax(), "That ignores the losses."),
    ],
    forbid=[risks],
    starter=lambda posterior, loss: (loss @ posterior).argmax(),
)

read_the_matrix = Value(
    (0.905, 0.8, 0.32, 74),
    [
        Mistake(
            (0.905, 0.32, 0.8, 74), "Sensitivity looks along a row, and precision down a column."
        ),
        Mistake((0.905, 0.8, 0.32, 344), "It is a miss that costs 10, and a false alarm 1."),
        Mistake((90.5, 80, 32, 74), "Give shares from 0 to 1, not percentages."),
    ],
    "There are 4 misses and 34 false alarms among the cases.",
    parts=("accuracy", "sensitivity", "precision", "total_loss"),
)

change_of_units = Choice(
    "a",
    {
        "a": "Distances now all but ignore the length, while each Gaussian shrinks with its data.",
        "b": "Each class's variance changes with the unit, so the Gaussians fit the data as before.",
        "c": "A Gaussian measures distance in standard deviations, which have no unit.",
        "d": "A Euclidean distance adds the features as they are, so their units matter.",
    },
)


def _screening_objection(model: Any) -> str | None:
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        return "Give a classifier with its brackets, such as fl.classify.Bayes()."
    rows, benign = load_breast_cancer(return_X_y=True)
    malignant = 1 - benign
    decided = cross_val_predict(clone(model), rows, malignant, cv=5)
    missed, alarms = np.sum(decided < malignant), np.sum(decided > malignant)
    if missed <= 5 and alarms <= 75:
        return None
    advice = (
        "Make a miss cost more: it is row 1, column 0 of the loss matrix."
        if missed > 5
        else "It is now too quick to raise the alarm."
    )
    return f"Missed cancers: {missed}. False alarms: {alarms}. {advice}"


screening = Judged(
    _screening_objection,
    Bayes(loss=[[0, 1], [30, 0]], pooling=1),
    [
        Mistake(Bayes, "with its brackets"),
        Mistake(Bayes(), "Make a miss cost more"),
        Mistake(Bayes(loss=[[0, 100], [1, 0]]), "Make a miss cost more"),
        Mistake(Bayes(priors=[0, 1]), "too quick to raise the alarm"),
    ],
)
