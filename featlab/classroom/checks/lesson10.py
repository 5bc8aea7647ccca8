"""Checks for the exercises of lesson 10, k-means and fuzzy c-means."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist
from sklearn import cluster

import featlab as fl
from featlab.classify import KMeans, assign, fuzzy_membership, update_centroids
from featlab.classroom import Choice, Function, Judged, Mistake, Paper, Value, compare, require
from featlab.classroom.meaning import numbers_in
from featlab.validation import Array

# FuzzyCMeans shares fit and steps with KMeans, so they stand for both.
_LIBRARY: list[Callable[..., Any]] = [
    KMeans.fit,
    KMeans.steps,
    assign,
    update_centroids,
    fuzzy_membership,
    cluster.KMeans,
]


def _six_pixels(pixels: list[int]) -> tuple[str, Value]:
    x = np.array(pixels)

    def residuals(centroids: Array) -> Array:
        return np.abs(x[:, None] - centroids).min(axis=1)

    path = [x[:2].astype(float)]
    while not np.array_equal(moved := _move(x[:, None], path[-1][:, None])[:, 0], path[-1]):
        path.append(moved)
    require(3 <= len(path) <= 4 and np.all(2 * np.array(path) % 1 == 0))
    first, early, final = path[1], path[-2], path[-1]
    J = float((residuals(final) ** 2).sum())
    mistakes = [
        Mistake(
            (*first, *early, (residuals(early) ** 2).sum()),
            "It has not converged yet. Assign the pixels again: a tie goes to cluster 0.",
        ),
        Mistake(
            (*first, *final, residuals(final).sum()), "J adds up squared distances, not distances."
        ),
        Mistake(
            (*first, *final, J / len(x)), "J is a sum. Do not divide it by the number of points."
        ),
    ]
    question = (
        f"The pixels are {', '.join(map(str, pixels))}. "
        f"Centroid 0 starts at {pixels[0]}, and centroid 1 at {pixels[1]}."
    )
    return question, Value(
        (*first.tolist(), *final.tolist(), J),
        mistakes,
        "Assign each pixel to the nearer centroid, take the two means, and repeat until nothing changes.",
        parts=("first0", "first1", "final0", "final1", "J"),
    )


def _move(points: Array, centroids: Array, metric: str = "euclidean", by: Any = np.mean) -> Array:
    labels = cdist(points, centroids, metric).argmin(axis=1)
    return np.array([by(points[labels == i], axis=0) for i in range(len(centroids))])


by_hand = Paper(
    "lesson10.by_hand",
    _six_pixels,
    numbers=([1, 2, 3, 6, 10, 14],),
    draw=lambda dice: (sorted(map(int, dice.sample(range(25), 6))),),
)


def _clouds() -> Iterator[tuple[Array, Array]]:
    """Points, and centroids near some of them, so that no cluster is empty."""
    yield np.array([[0.0, 0], [1, 0], [5, 0], [8, 9]]), np.array([[0.0, 1], [8, 8]])
    rng = np.random.default_rng(10)
    for count, features, k in ((9, 1, 2), (30, 2, 3), (80, 3, 5)):
        points = rng.uniform(0, 10, (count, features))
        yield points, points[:k] + 0.01


one_iteration = Function(
    _move,
    _clouds,
    [
        Mistake(partial(_move, by=np.sum), "Those are sums. Divide each by its cluster's size."),
        Mistake(partial(_move, by=np.median), "Those are medians. J is least at the mean."),
        Mistake(
            partial(_move, metric="cityblock"),
            "You add absolute differences. The Euclidean distance adds their squares.",
        ),
        Mistake(
            partial(_move, by=lambda members, axis: members.mean()),
            "Each centroid has become one number. Take the mean with axis=0.",
        ),
    ],
    forbid=_LIBRARY,
)


def _objective(points: Array, centroids: Array, power: int = 2, over: Any = np.min) -> float:
    return float(over(cdist(points, centroids) ** power, axis=1).sum())


missing_u = Function(
    _objective,
    lambda: [*_clouds(), (np.array([[0.0], [2], [5]]), np.array([[1.0], [3]]))],
    [
        Mistake(
            partial(_objective, power=1), "The right pairs, but the distances must be squared."
        ),
        Mistake(partial(_objective, over=np.max), "That is each point's farthest centroid."),
        Mistake(partial(_objective, over=np.mean), "Only one centroid counts for each point."),
        Mistake(
            lambda points, centroids: _objective(centroids, points),
            "That is each centroid's nearest point. Keep one number for each point: axis=1.",
        ),
        Mistake(
            lambda points, centroids: _objective(points, centroids) / len(points),
            "J is a sum. Do not divide it by the number of points.",
        ),
    ],
    forbid=_LIBRARY,
    starter=partial(_objective, over=np.sum),
)


def _distance_tables() -> Iterator[tuple[Array, float]]:
    yield np.array([[1.0, 2, 4], [3, 2, 1]]), 2
    rng = np.random.default_rng(10)
    for shape, m in (((4, 4), 1.5), ((2, 30), 2.5), ((3, 4), 3)):
        yield rng.uniform(0.5, 9, shape), m


def _memberships(d: Array, m: float, top: float = -2, axis: int = 0) -> Array:
    closeness = d ** (top / (m - 1))
    return closeness / closeness.sum(axis=axis, keepdims=True)


memberships = Function(
    _memberships,
    _distance_tables,
    [
        Mistake(
            partial(_memberships, top=2),
            "The farthest centroid gets the most. The exponent must be negative.",
        ),
        Mistake(
            partial(_memberships, top=-1), "These distances are not yet squared: use -2/(m-1)."
        ),
        Mistake(
            partial(_memberships, axis=1), "Each point's column must add up to 1, not each row."
        ),
        Mistake(lambda d, m: _memberships(d, 2), "That is right only for m = 2."),
    ],
    forbid=_LIBRARY,
    picture="image",
)

outlier = Choice(
    "b",
    {
        "a": "That would be sensible, but a point's memberships must add up to 1.",
        "b": "Only the ratio of the distances counts, and 950 is not so different from 850.",
        "c": "That is k-means' answer, which fuzzy c-means gives only as m approaches 1.",
        "d": "The nearer centroid always has the greater membership.",
    },
)


def _find_tissues(image: Array) -> Array:
    smooth = ndimage.gaussian_filter(image.astype(float), 1.5)
    return fl.classify.cluster_pixels(smooth, fl.classify.KMeans(4, n_init=3))


def _tissue_advice(labels: Array, truth: Array) -> str:
    wrong = labels != truth
    if wrong.mean() > 0.4 or set(np.unique(labels)) != {0, 1, 2, 3}:
        return "Use four clusters, numbered from dark to bright, and fit them to each scan."
    if np.mean(ndimage.median_filter(labels, 3) != truth) < 0.8 * wrong.mean():
        return "Noise moves single pixels into the wrong cluster: let the neighbours help."
    return "Whole areas are wrong, not single pixels. Try less smoothing, or several starts."


def _tissue_objection(find_tissues: Any) -> str | None:
    """A rotated, darker scan too, so that neither fixed thresholds nor a stored answer passes."""
    for seed, dim in ((0, 1), (1, 0.6)):
        image, truth = (np.rot90(a, seed) for a in fl.phantoms.head(noise=25, seed=seed))
        image = (image * dim).astype(np.uint8)
        labels = numbers_in(find_tissues(image.copy()))
        if labels.shape != truth.shape:
            return "Return a label image of the same shape as the scan."
        compare(labels, truth, "labels", over=image)
        if (right := np.mean(labels == truth)) < 0.93:
            scan = "a rotated, darker scan" if seed else "the scan"
            advice = _tissue_advice(labels, truth)
            return f"On {scan}, {right:.1%} of the pixels are right, and 93% are needed. {advice}"
    return None


noisy_scan = Judged(
    _tissue_objection,
    _find_tissues,
    [
        Mistake(
            lambda image: fl.classify.cluster_pixels(image, fl.classify.KMeans(4)),
            "let the neighbours help",
        ),
        Mistake(lambda image: 3 - _find_tissues(image), "numbered from dark to bright"),
        Mistake(lambda image: _find_tissues(image).ravel(), "same shape"),
    ],
)
