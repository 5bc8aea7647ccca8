"""Runs of k-means and fuzzy c-means, and the panels that show their progress."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from featlab.classify import ClusterStep, FuzzyCMeans, KMeans, assign, fuzzy_membership
from featlab.classroom import BadSetting
from featlab.classroom.drawing import Panel, colors
from featlab.classroom.explorers.feature_plane import grid, mark_centres, scatter, tint_plane
from featlab.validation import Array, FloatArray

type Run = Sequence[ClusterStep]
PLANE = (0, 10, 0, 10)


def run_of(model: KMeans | FuzzyCMeans, rows: Array, weights: Array | None = None) -> Run:
    try:
        return list(model.steps(rows, weights))
    except ValueError as error:
        raise BadSetting(str(error)) from error


def hard(rows: Array, centroids: FloatArray) -> Array:
    """Each row's cluster."""
    return assign(np.array(rows, float, order="F"), centroids)[0]


def soft(rows: Array, centroids: FloatArray, m: float) -> FloatArray:
    """The membership matrix U."""
    return fuzzy_membership(cdist(centroids, rows, "sqeuclidean"), m)


def draw_paths(panel: Panel, run: Run, features: Sequence[int] = (0, 1)) -> None:
    paths = np.stack([step.centroids[:, features] for step in run], axis=1)
    panel.segments(paths, colors.INK, width=2)
    panel.points(paths[:, :-1, 0], paths[:, :-1, 1], colors.INK, size=5)
    mark_centres(panel, paths[:, -1])


def label_plane(panel: Panel, title: str) -> None:
    panel.axes(title, x="feature 1", y="feature 2", equal=True)


def draw_clusters(panel: Panel, points: Array, run: Run, title: str) -> None:
    """Hard clusters at the last of these steps."""
    tint_plane(panel, hard(grid(PLANE), run[-1].centroids), PLANE)
    scatter(panel, points, hard(points, run[-1].centroids))
    draw_paths(panel, run)
    label_plane(panel, title)


def draw_membership_matrix(panel: Panel, u: Array) -> None:
    clusters, count = u.shape
    extent = (0, count, clusters - 0.5, -0.5)
    panel.image(u, "Membership matrix U", colors="Blues", limits=(0, 1), extent=extent, bar=True)
    panel.axes(x="point j", y="cluster i", yticks={i: str(i) for i in range(clusters)})


def draw_objective(
    panel: Panel, run: Run, now: int, per: float = 1, unit: str = "objective J"
) -> None:
    objectives = np.array([step.objective for step in run]) / per
    panel.line(np.arange(now + 1), objectives[: now + 1], colors.GREEN)
    panel.points(now, objectives[now], colors.INK, size=10)
    panel.axes(
        "Objective",
        x="iteration",
        y=unit,
        xlim=(-0.04 * len(run), 1.04 * len(run) - 1),
        ylim=(0, 1.1 * objectives[0] or 1),
        xticks={i: str(i) for i in range(0, len(run), 1 + len(run) // 4)},
    )
