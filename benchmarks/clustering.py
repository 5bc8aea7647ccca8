"""Clustering and the statistical classifiers, beside scikit-learn and scikit-fuzzy.

python -m benchmarks.clustering [pixels] [tables] [memory]

Both sides get the same start, the same number of iterations and the same limit on threads.
"""

import resource
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from operator import methodcaller
from typing import Any

import numpy as np
import skfuzzy
import sklearn.cluster
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.neighbors import NearestCentroid
from threadpoolctl import threadpool_limits

import featlab as fl
from benchmarks.timing import milliseconds, print_table
from featlab.classify import Bayes, FuzzyCMeans, KMeans, NearestMean, cluster_pixels
from featlab.validation import Array

K, ITERATIONS = 5, 20
Race = tuple[str, Callable[[], Any], Callable[[], Any]]


def clustering_races(name: str, rows: Array, fit: Callable[[Any], Any]) -> Iterator[Race]:
    """`fit` gives our model the data, as an image or as a table."""
    # Off the grid of grey levels, so that no pixel ties between two centroids.
    jitter = 1 + np.random.default_rng(0).random((K, 1)) / 100
    start = next(KMeans(K, "random").steps(rows)).centroids * jitter
    ours = KMeans(K, start, max_iter=ITERATIONS, tol=0)
    theirs = sklearn.cluster.KMeans(K, init=start, max_iter=ITERATIONS, tol=0)
    fit(ours)
    assert ours.n_iter_ == theirs.fit(rows).n_iter_
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-6)
    yield (
        f"k-means, {name}, {ours.n_iter_} iterations",
        partial(fit, ours),
        partial(theirs.fit, rows),
    )

    fuzzy = FuzzyCMeans(K, init=start, max_iter=ITERATIONS, tol=0)
    u = fl.classify.fuzzy_membership(cdist(start, rows, "sqeuclidean"))
    cmeans = partial(skfuzzy.cmeans, rows.T, K, 2, error=0, maxiter=ITERATIONS, init=u)
    fit(fuzzy)
    np.testing.assert_allclose(fuzzy.cluster_centers_, cmeans()[0], atol=1e-6)
    yield f"fuzzy c-means, {name}, {fuzzy.n_iter_} iterations", partial(fit, fuzzy), cmeans


def pixel_races() -> Iterator[Race]:
    for kind, photo in (
        ("grey", fl.sample("camera")),
        ("colour", fl.sample("astronaut", color=True)),
    ):
        for image in (photo, photo.astype(np.uint16) * 257, photo / 255):
            rows = image.reshape(512 * 512, -1).astype(float)
            yield from clustering_races(
                f"{kind} {image.dtype}", rows, partial(cluster_pixels, image)
            )


def fit_and_predict(model: Any, X: Array, y: Array) -> Array:
    return model.fit(X, y).predict(X)


def table_races() -> Iterator[Race]:
    rng = np.random.default_rng(0)
    for count, features in ((1000, 10), (262_144, 3), (262_144, 10), (20_000, 64)):
        y = rng.integers(0, K, count)
        X = rng.normal(size=(K, features))[y] + rng.normal(size=(count, features))
        name = f"{count:,}×{features}"
        yield from clustering_races(name, X, methodcaller("fit", X))
        for title, *models in (
            ("nearest mean", NearestMean(), NearestCentroid()),
            ("Bayes", Bayes(), QuadraticDiscriminantAnalysis()),
        ):
            ours, theirs = (partial(fit_and_predict, model, X, y) for model in models)
            yield f"{title}, {name}, fit and predict", ours, theirs


def timed(races: Iterator[Race]) -> Iterator[list[object]]:
    for name, ours, theirs in races:
        for threads in (1, 2):
            with threadpool_limits(threads):
                mine, peer = milliseconds(ours, theirs)
            yield [name, threads, mine, peer, peer / mine]


def peak_memory(kind: str, model: Any) -> list[object]:
    """The whole process's peak, libraries and image included."""
    rng = np.random.default_rng(0)
    if kind == "every pixel random":
        image = rng.integers(0, 256, (3000, 4000, 3), np.uint8)
    else:
        enlarged = np.array(
            Image.fromarray(fl.sample("astronaut", color=True)).resize((4000, 3000))
        )
        image = enlarged.clip(0, 247) + rng.integers(0, 9, enlarged.shape, np.uint8)
    cluster_pixels(image / 255 if "float" in kind else image, model)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return [kind, type(model).__name__, f"{len(model.labels_):,}", megabytes]


def memory_rows() -> Iterator[list[object]]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for kind in ("photograph with noise", "the same as float64", "every pixel random"):
            for model in (KMeans(8, max_iter=3), FuzzyCMeans(8, max_iter=3)):
                yield fresh.submit(peak_memory, kind, model).result()


if __name__ == "__main__":
    parts = sys.argv[1:] or ["memory", "pixels", "tables"]
    if "memory" in parts:
        print_table(
            ["12 megapixels", "8 clusters by", "distinct colours", "peak MB"], memory_rows()
        )
    for part, races in (("pixels", pixel_races), ("tables", table_races)):
        if part in parts:
            print_table([part, "threads", "featlab ms", "peer ms", "times faster"], timed(races()))
