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
from featlab.classroom import Choice, Dice, Function, Judged, Mistake, Paper, Value, require
from featlab.validation import Array


def _one_tumour(benign: float, malignant: float, prior: float, cost: int) -> tuple[str, Value]:
    def outcome(p_benign: float, p_malignant: float) -> tuple[float, float, float, str]:
        risk = cost * p_malignant, p_benign
        return p_malignant, *risk, "benign" if risk[0] < risk[1] else "malignant"

    joint = np.array([benign * (1 - prior), malignant * prior])
    p = round(float(joint[1] / joint.sum()), 9)
    solution = _, risk_benign, risk_malignant, decision = outcome(1 - p, p)
    require(p == round(p, 3) and abs(risk_benign - risk_malignant) > 0.1)
    other = "benign" if decision == "malignant" else "malignant"
    mistakes = [
        Mistake(
            outcome(*np.array([benign, malignant]) / (benign + malignant)),
            "The priors are left out of the posterior.",
        ),
        Mistake(outcome(*joint), "Divide by p(f), so that the posteriors add up to 1."),
        Mistake((p, *outcome(*joint)[1:]), "Use the posteriors in the risks, not the products."),
        Mistake(
            (p, risk_malignant, risk_benign, other),
            "The risks are exchanged. Deciding benign is wrong when the truth is malignant.",
        ),
        Mistake((*solution[:3], other), "Choose the decision with the lower risk."),
    ]
    question = (
        f"The likelihoods are {benign:g} for benign and {malignant:g} for malignant. The prior of "
        f"malignant is {prior:g}. A missed cancer costs {cost}, and a false alarm 1."
    )
    advice = (
        "A posterior is likelihood × prior, over the sum of both such products. A risk is the cost "
        'of being wrong × the other class\'s posterior. The decision is "benign" or "malignant".'
    )
    parts = ("posterior", "risk_benign", "risk_malignant", "decision")
    return question, Value(solution, mistakes, advice, parts=parts)


by_hand = Paper(
    "lesson11.by_hand",
    _one_tumour,
    numbers=(0.1, 0.3, 0.1, 8),
    draw=lambda dice: (
        *(dice.integers(1, 9, 2) / 10).tolist(),
        dice.integer(1, 4) / 10,
        dice.integer(2, 12),
    ),
)


def _tables() -> Iterator[tuple[Array, Array, Array]]:
    yield np.array([[0.0], [1], [8], [10]]), np.array([0, 0, 0, 1]), np.array([[2.0], [6], [7]])
    rng = np.random.default_rng(11)
    for classes, features in ((2, 2), (3, 2), (5, 4)):
        train, new = rng.normal(size=(2, 12 * classes, features))
        yield train, np.arange(len(train)) % classes, new
    yield train * (1, 5, 0.2, 1), np.arange(len(train)) % 4, new * (1, 5, 0.2, 1)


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
        Mistake(
            lambda train, labels, new: _nearest_mean(
                train / train.std(0), labels, new / train.std(0)
            ),
            "You standardise the features. Here, use them as they are given.",
        ),
        Mistake(partial(_nearest_mean, by=np.median), "Those are medians. Use each class's mean."),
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
            "One bug is fixed. Now: is the true class the row of the loss matrix, or the column?",
        ),
        Mistake(lambda posterior, loss: posterior.argmax(), "That ignores the losses."),
    ],
    forbid=[risks],
    starter=lambda posterior, loss: (loss @ posterior).argmax(),
)


def _matrix(cleared: int, alarms: int, missed: int, caught: int, cost: int) -> tuple[str, Value]:
    accuracy = (cleared + caught) / (cleared + alarms + missed + caught)
    sensitivity, precision = caught / (caught + missed), caught / (caught + alarms)
    loss = cost * missed + alarms
    mistakes = [
        Mistake(
            (accuracy, precision, sensitivity, loss),
            "Sensitivity uses a row of the matrix, and precision a column.",
        ),
        Mistake(
            (accuracy, sensitivity, precision, cost * alarms + missed),
            f"It is a miss that costs {cost}, and a false alarm 1.",
        ),
        Mistake(
            (accuracy, sensitivity, cleared / (cleared + alarms), loss),
            "That is the specificity. Precision uses the cases that were decided malignant.",
        ),
    ]
    question = (
        "| | decided benign | decided malignant |\n|---|---|---|\n"
        f"| is benign | {cleared} | {alarms} |\n| is malignant | {missed} | {caught} |\n\n"
        f"A missed cancer costs {cost}, and a false alarm 1."
    )
    return question, Value(
        (accuracy, sensitivity, precision, loss),
        mistakes,
        f"There are {missed} misses and {alarms} false alarms among the cases.",
        parts=("accuracy", "sensitivity", "precision", "total_loss"),
        percent=True,
    )


def _draw_matrix(dice: Dice) -> tuple[int, ...]:
    alarms, missed = dice.integer(15, 60), dice.integer(2, 8)
    return 380 - alarms, alarms, missed, 20 - missed, dice.choice([5, 10, 20])


read_the_matrix = Paper("lesson11.read_the_matrix", _matrix, (346, 34, 4, 16, 10), _draw_matrix)

change_of_units = Choice(
    "a",
    {
        "a": "Distances now almost ignore the length, while each Gaussian shrinks with its data.",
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
        "Make a miss cost more: in a loss matrix, it is row 1, column 0."
        if missed > 5
        else "It decides malignant too often."
    )
    return f"Missed cancers: {missed}. False alarms: {alarms}. {advice}"


screening = Judged(
    _screening_objection,
    Bayes(loss=[[0, 1], [30, 0]], pooling=1),
    [
        Mistake(Bayes, "with its brackets"),
        Mistake(Bayes(), "Make a miss cost more"),
        Mistake(Bayes(loss=[[0, 100], [1, 0]]), "Make a miss cost more"),
        Mistake(Bayes(priors=[0, 1]), "malignant too often"),
    ],
)
