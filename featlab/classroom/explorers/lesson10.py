"""Explorers for lesson 10, k-means and fuzzy c-means."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import silhouette_score

import featlab as fl
from featlab.classify import FuzzyCMeans, KMeans
from featlab.classroom import Explorer, ImageChoice, OwnImage, Steps, choice, remember, slider
from featlab.classroom.drawing import Numbers, Panel, Picture, colors
from featlab.classroom.explorers.cluster_images import (
    distinct_values,
    mosaic,
    mri_slice,
    pixel_run,
    texture_run,
)
from featlab.classroom.explorers.cluster_runs import (
    PLANE,
    Run,
    draw_clusters,
    draw_membership_matrix,
    draw_objective,
    draw_paths,
    hard,
    label_plane,
    run_of,
    soft,
)
from featlab.classroom.explorers.feature_plane import grid, scatter, tint_plane
from featlab.validation import Array

_STARTS = ("random", "k-means++")


@cache
def _points(name: str) -> Array:
    return fl.phantoms.point_cloud(name)[0]


@remember
def _point_run(name: str, k: int, start: str, seed: int, m: float | None = None) -> Run:
    model = KMeans(k, tol=0) if m is None else FuzzyCMeans(k, m, max_iter=40, tol=1e-5)
    return run_of(model.set_params(init=start, random_state=seed), _points(name))


def kmeans_steps() -> Explorer:
    """k-means on points in a plane, an iteration at a time."""
    steps = Steps("iteration")

    def draw(panels: list[Panel], name: str, k: int, seed: int, step: int) -> Numbers:
        points, run = _points(name), _point_run(name, k, "random", seed)
        now = steps.within(len(run))
        labels, before = (hard(points, run[i].centroids) for i in (now, max(now - 1, 0)))
        draw_clusters(panels[0], points, run[: now + 1], "Points and centroids")
        draw_membership_matrix(panels[1], labels == np.arange(k)[:, None])
        draw_objective(panels[2], run, now)
        return {
            "iteration": f"{now} of {len(run) - 1}",
            "objective J": f"{run[now].objective:.1f}",
            "points that changed cluster": np.sum(labels != before) if now else "–",
        }

    return Explorer(
        draw,
        name=choice("points", fl.phantoms.POINT_CLOUDS),
        k=slider("k", 2, 7, 3),
        seed=slider("seed", 0, 29, 17),
        step=steps,
    )


def starts() -> Explorer:
    """Where k-means ends from a random start and from k-means++, for thirty seeds."""
    name, seeds = "five groups", np.arange(30)
    runs = [[_point_run(name, 5, start, int(seed)) for seed in seeds] for start in _STARTS]
    ends = np.array([[run[-1].objective for run in row] for row in runs])
    best = (ends < 1.001 * ends.min()).sum(axis=1)

    def draw(panels: list[Panel], seed: int) -> Numbers:
        draw_clusters(panels[0], _points(name), runs[0][seed], "From a random start")
        draw_clusters(panels[1], _points(name), runs[1][seed], "From k-means++")
        panels[2].vline(seed, colors.PALE)
        panels[2].points(seeds, ends[0], colors.RED, _STARTS[0], size=9, marker="s")
        panels[2].points(seeds, ends[1], colors.BLUE, _STARTS[1], size=5)
        panels[2].axes("Final objective", x="seed", y="objective J", xlim=(-1, 30), ylim=(0, 250))
        return {
            "J, random": f"{ends[0, seed]:.0f}",
            "J, k-means++": f"{ends[1, seed]:.0f}",
            "random finds the groups": f"{best[0]} of 30",
            "k-means++ finds them": f"{best[1]} of 30",
        }

    return Explorer(draw, seed=slider("seed", 0, 29, 0))


def choose_k() -> Explorer:
    """The objective and the silhouette for each number of clusters."""
    ks = np.arange(2, 9)

    def survey(name: str) -> tuple[list[Run], list[float]]:
        points = _points(name)
        tries = [[_point_run(name, int(k), "k-means++", seed) for seed in range(4)] for k in ks]
        runs = [min(row, key=lambda run: run[-1].objective)[-1:] for row in tries]
        return runs, [silhouette_score(points, hard(points, run[0].centroids)) for run in runs]

    surveys = {name: survey(name) for name in ("five groups", "three groups", "ring and core")}

    def draw(panels: list[Panel], name: str, k: int) -> Numbers:
        runs, silhouettes = surveys[name]
        objectives = [run[0].objective for run in runs]
        draw_clusters(panels[0], _points(name), runs[k - 2], f"{k} clusters")
        for panel, values, title, unit, top in (
            (panels[1], objectives, "Objective", "objective J", 1.1 * objectives[0]),
            (panels[2], silhouettes, "Silhouette", "mean s", 1),
        ):
            panel.line(ks, values, colors.GREEN)
            panel.points(k, values[k - 2], colors.INK, size=11)
            panel.axes(title, x="k", y=unit, xlim=(1.5, 8.5), ylim=(0, top))
        return {
            "objective J": f"{objectives[k - 2]:.0f}",
            "silhouette": f"{silhouettes[k - 2]:.2f}",
            "k of highest silhouette": ks[np.argmax(silhouettes)],
        }

    return Explorer(draw, name=choice("points", list(surveys)), k=slider("k", 2, 8, 3))


def fuzzy_steps() -> Explorer:
    """Fuzzy c-means an iteration at a time, and how far it ends from k-means."""
    steps = Steps("iteration", last=40, value=40)

    def draw(panels: list[Panel], name: str, c: int, m: float, seed: int, step: int) -> Numbers:
        points, run = _points(name), _point_run(name, c, "random", seed, m)
        now = steps.within(len(run))
        centroids = run[now].centroids
        u = soft(points, centroids, m)
        tint_plane(panels[0], soft(grid(PLANE, 90), centroids, m).T, PLANE, strength=0.8)
        panels[0].points(points[:, 0], points[:, 1], colors.INK, size=2.5)
        draw_paths(panels[0], run[: now + 1])
        label_plane(panels[0], "Memberships, as mixed colours")
        draw_membership_matrix(panels[1], u)
        draw_objective(panels[2], run, now)
        settled = run_of(KMeans(c, centroids), points)[-1].centroids
        return {
            "iteration": f"{now} of {len(run) - 1}",
            "objective J": f"{run[now].objective:.1f}",
            "mean highest membership": f"{u.max(axis=0).mean():.2f}",
            "k-means would move by": f"{np.linalg.norm(settled - centroids, axis=1).max():.2f}",
        }

    return Explorer(
        draw,
        name=choice("points", fl.phantoms.POINT_CLOUDS),
        c=slider("c", 2, 6, 3),
        m=slider("fuzziness m", 1.05, 5.0, 2.0, 0.05),
        seed=slider("seed", 0, 29, 17),
        step=steps,
    )


def pixel_steps(image: OwnImage = None) -> Explorer:
    """Either method on the grey levels or colours of an image."""
    steps = Steps("iteration")

    def draw(panels: list[Panel], image: Array, fuzzy: bool, k: int, step: int) -> Numbers:
        values, counts, index = distinct_values(image)
        run, fitted = pixel_run(image, k, 2 if fuzzy else None, "random")
        now = steps.within(len(run))
        labels = hard(values, run[now].centroids)
        paints = run[now].centroids.round().astype(np.uint8)
        repainted = paints.take(labels.take(index), axis=0).reshape(image.shape)
        panels[0].image(image, "Image")
        panels[1].image(repainted, "Pixels as their centroids")
        if image.ndim == 2:
            for i in range(k):
                share = np.bincount(values[:, 0], 100 * counts * (labels == i) / image.size, 256)
                panels[2].area(np.arange(256), share, colors.CLASSES[i])
                panels[2].vline(run[now].centroids[i, 0], colors.INK)
            panels[2].axes("Centroids", x="grey level", y="% of pixels", xlim=(-1, 256))
        else:
            shown = index.ravel()[:: 1 + index.size // 400]
            scatter(panels[2], values[shown][:, [0, 2]], labels[shown], size=3)
            draw_paths(panels[2], run[: now + 1], (0, 2))
            panels[2].axes("Centroids", x="red", y="blue", xlim=(-8, 263), ylim=(-8, 263))
        draw_objective(panels[3], run, now, fitted, "J per pixel")
        return {
            "pixels": f"{index.size:,}",
            "distinct values": f"{len(values):,}",
            "iteration": f"{now} of {len(run) - 1}",
            "J per pixel": f"{run[now].objective / fitted:.0f}",
        }

    photos = ("astronaut", "coffee", "chelsea", "camera")
    samples: dict[str, Callable[[], Array]] = {
        name: partial(fl.sample, name, color=True) for name in photos
    }
    samples["MRI"] = mri_slice
    return Explorer(
        draw,
        panels=4,
        image=ImageChoice(samples, image, kind="color", side=256),
        fuzzy=choice("method", {"k-means": False, "fuzzy c-means": True}),
        k=slider("clusters", 2, 8, 5),
        step=steps,
    )


def memberships(image: OwnImage = None) -> Explorer:
    """The membership of each grey level in each cluster, and one cluster's map."""
    shown, levels = slider("cluster shown", 0, 3, 2), np.arange(256)

    def draw(panels: list[Panel], image: Array, c: int, m: float, cluster: int) -> Numbers:
        centroids = np.sort(pixel_run(image, c, m, "k-means++")[0][-1].centroids, axis=0)
        shown.max, cluster = c - 1, min(cluster, c - 1)
        u = soft(levels[:, None], centroids, m)
        panels[0].image(image, "Image")
        for i in range(c):
            panels[1].line(levels, u[i], colors.CLASSES[i], width=5 if i == cluster else 1.5)
        panels[1].axes("Memberships", x="grey level", y="u", xlim=(0, 255), ylim=(0, 1.05))
        title = f"Membership in cluster {cluster}"
        panels[2].image(u[cluster].take(image), title, colors="magma", limits=(0, 1), bar=True)
        values, counts, _ = distinct_values(image)
        unsure = counts @ (u.max(axis=0)[values[:, 0]] < 0.7) / image.size
        return {
            "centroids": ", ".join(f"{v:.0f}" for v in centroids[:, 0]),
            "pixels with no membership of 0.7 or more": f"{unsure:.1%}",
        }

    samples: dict[str, Callable[[], Array]] = {
        "MRI": mri_slice,
        "head phantom": lambda: fl.phantoms.head().image,
        "coins": partial(fl.sample, "coins"),
    }
    return Explorer(
        draw,
        image=ImageChoice(samples, image, side=384),
        c=slider("c", 2, 6, 4),
        m=slider("fuzziness m", 1.1, 4.0, 2.0, 0.1),
        cluster=shown,
    )


def textures() -> Explorer:
    """k-means on two co-occurrence features of the window round each pixel."""
    steps, (image, truth) = Steps("iteration", last=30, value=30), mosaic()

    def draw(panels: list[Panel], window: int, step: int) -> Numbers:
        rows, run = texture_run(window)
        now = steps.within(len(run))
        labels = hard(rows, run[now].centroids)
        panels[0].image(image, "Three textures")
        scatter(panels[1], rows[::61], labels[::61], size=3)
        draw_paths(panels[1], run[: now + 1])
        panels[1].axes("Feature space", x="correlation", y="IDM")
        panels[2].image(labels.reshape(image.shape), "Clusters", colors="classes")
        overlap = np.bincount(3 * truth.ravel() + labels, minlength=9).reshape(3, 3)
        matched = overlap[linear_sum_assignment(overlap, maximize=True)].sum()
        return {
            "iteration": f"{now} of {len(run) - 1}",
            "pixels with their own texture": f"{matched / image.size:.0%}",
        }

    return Explorer(
        draw,
        window=slider("window", 3, 31, 25, 2),
        step=steps,
    )


def failures() -> Picture:
    """Three clouds whose two groups k-means does not find, even from many starts."""
    picture = Picture(3)
    for panel, name in zip(picture.panels, fl.phantoms.POINT_CLOUDS[2:], strict=True):
        best = KMeans(2, n_init=10).fit(_points(name))
        end = fl.classify.ClusterStep(best.n_iter_, best.cluster_centers_, best.objective_)
        draw_clusters(panel, _points(name), [end], name.capitalize())
    return picture
