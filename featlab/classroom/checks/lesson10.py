"""Checks for the exercises of lesson 10, k-means and fuzzy c-means."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist

import featlab as fl
from featlab.classify import KMeans, assign, fuzzy_membership, update_centroids
from featlab.classroom import Choice, Function, Judged, Mistake, Value
from featlab.validation import Array

# FuzzyCMeans shares fit and steps with KMeans, so they stand for both.
_LIBRARY: list[Callable[..., Any]] = [
    KMeans.fit,
    KMeans.steps,
    assign,
    update_centroids,
    fuzzy_membership,
]

by_hand = Value(
    (1, 7, 3, 12, 22),
    [
        Mistake((1, 7, 2, 10, 34), "Go on: from 2 and 10, the point 6 ties and joins cluster 0."),
        Mistake((1, 7, 3, 12, 10), "J adds up squared distances, not distances."),
        Mistake((1, 7, 3, 12, 22 / 6), "J is a sum. Do not divide it by the number of points."),
    ],
    "Give each point to the nearer centroid, take the two means, and repeat until nothing changes.",
    parts=("first0", "first1", "final0", "final1", "J"),
)


def _clouds() -> Iterator[tuple[Array, Array]]:
    """Points, and centroids near some of them, so that no cluster is empty."""
    yield np.array([[0.0, 0], [1, 0], [5, 0], [8, 9]]), np.array([[0.0, 1], [8, 8]])
    rng = np.random.default_rng(10)
    for count, features, k in ((9, 1, 2), (30, 2, 3), (80, 3, 5)):
        points = rng.uniform(0, 10, (count, features))
        yield points, points[:k] + 0.01


def _move(points: Array, centroids: Array, metric: str = "euclidean", by: Any = np.mean) -> Array:
    labels = cdist(points, centroids, metric).argmin(axis=1)
    return np.array([by(points[labels == i], axis=0) for i in range(len(centroids))])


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
    _clouds,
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
    for shape, m in (((3, 4), 3), ((4, 4), 1.5), ((2, 30), 2.5)):
        yield rng.uniform(0.5, 9, shape), m


def _shares(d: Array, m: float, top: float = -2, axis: int = 0) -> Array:
    closeness = d ** (top / (m - 1))
    return closeness / closeness.sum(axis=axis, keepdims=True)


memberships = Function(
    _shares,
    _distance_tables,
    [
        Mistake(partial(_shares, top=2), "Far centroids get most. The exponent is negative."),
        Mistake(partial(_shares, top=-1), "These distances are not yet squared: use -2/(m-1)."),
        Mistake(partial(_shares, axis=1), "Each point's column must add up to 1, not each row."),
        Mistake(lambda d, m: _shares(d, 2), "That is right only for m = 2."),
    ],
    forbid=_LIBRARY,
)

outlier = Choice(
    "b",
    {
        "a": "That would be sensible, but a point's memberships must add up to 1.",
        "b": "Only the ratio of the distances counts, and 950 is not so different from 850.",
        "c": "That is k-means' answer, which fuzzy c-means gives only as m nears 1.",
        "d": "The nearer centroid always has the greater membership.",
    },
)


def _find_tissues(image: Array) -> Array:
    smooth = ndimage.gaussian_filter(image.astype(float), 1.5)
    return fl.classify.cluster_pixels(smooth, fl.classify.KMeans(4, n_init=3))


def _tissue_objection(find_tissues: Any) -> str | None:
    """A turned, dimmer scan too, so that neither fixed thresholds nor a stored answer passes."""
    for seed, dim in ((0, 1), (1, 0.6)):
        image, truth = (np.rot90(a, seed) for a in fl.phantoms.head(noise=25, seed=seed))
        labels = find_tissues((image * dim).astype(np.uint8))
        if np.shape(labels) != truth.shape:
            return "Return a label image of the same shape as the scan."
        if (right := np.mean(labels == truth)) < 0.93:
            scan = "a turned, dimmer scan" if seed else "the scan"
            advice = (
                "Noise pushes single pixels into the wrong cluster: let the neighbours help."
                if right > 0.7 and not seed
                else "Use four clusters, numbered from dark to bright."
            )
            return f"On {scan}, {right:.0%} of the pixels are right, and 93% are needed. {advice}"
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
