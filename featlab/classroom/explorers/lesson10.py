"""Explorers for lesson 10, k-means and fuzzy c-means."""

from functools import cache

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import silhouette_score

import featlab as fl
from featlab.classify import ClusterStep, FuzzyCMeans, KMeans
from featlab.classroom import (
    Explorer,
    ImageChoice,
    OwnImage,
    State,
    Steps,
    Yours,
    choice,
    remember,
    run_yours,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, Picture, colors
from featlab.classroom.explorers.cluster_images import (
    distinct_values,
    grey_levels,
    level_centroids,
    mosaic,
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
_OPENING = ((4.8, 7.6), (6.0, 7.6), (7.3, 2.3))
_MOST_PLACED = 7

type Places = tuple[tuple[float, float], ...]


@cache
def _points(name: str) -> Array:
    return fl.phantoms.point_cloud(name)[0]


@remember
def _point_run(name: str, k: int, start: str, seed: int, m: float | None = None) -> Run:
    model = KMeans(k, tol=0) if m is None else FuzzyCMeans(k, m, max_iter=40, tol=1e-5)
    return run_of(model.set_params(init=start, random_state=seed), _points(name))


@remember
def _placed_run(name: str, start: Places) -> Run:
    return run_of(KMeans(len(start), start, tol=0), _points(name))


def _your_run(yours: Yours, points: Array, run: Run) -> Run:
    """As many iterations of the student's function as `run` has, from the same start."""
    steps = [run[0]]
    for expected in run[1:]:
        centroids = steps[-1].centroids
        # The exercise lets the student assume that no cluster is empty.
        if len(np.unique(hard(points, centroids))) < len(centroids):
            centroids = expected.centroids
        else:
            centroids = run_yours(yours, points, centroids, like=centroids).astype(float)
        objective = ((points - centroids[hard(points, centroids)]) ** 2).sum()
        steps.append(ClusterStep(expected.iteration, centroids, objective))
    return steps


def kmeans_steps(yours: Yours = None) -> Explorer:
    """k-means from centroids that the reader places. `yours(points, centroids)` is one iteration."""
    steps, placed = Steps("iteration", value=0 if yours is None else 10), State(())

    def draw(panels: list[Panel], name: str, placed: Places, step: int) -> Numbers:
        points, run = _points(name), _placed_run(name, placed or _OPENING)
        now = steps.within(len(run))
        labels, before = (hard(points, run[i].centroids) for i in (now, max(now - 1, 0)))
        draw_clusters(panels[0], points, run[: now + 1], "Points and centroids")
        draw_objective(panels[2], run, now)
        numbers = {
            "iteration": f"{now} of {len(run) - 1}",
            "objective J": f"{run[now].objective:.1f}",
            "changed cluster": f"{np.sum(labels != before)} points" if now else "–",
        }
        if yours is None:
            draw_membership_matrix(panels[1], labels == np.arange(len(run[0].centroids))[:, None])
            return numbers
        your_run = _your_run(yours, points, run[: now + 1])
        draw_clusters(panels[1], points, your_run, "With your function")
        return numbers | {"your J": f"{your_run[-1].objective:.1f}"}

    def place(x: float, y: float) -> dict[str, object]:
        return {"placed": (*placed.value, (x, y))[-_MOST_PLACED:], "step": 0}

    return (
        Explorer(draw, name=choice("phantom", fl.phantoms.POINT_CLOUDS), placed=placed, step=steps)
        .on_click(0, place, "Click to place each of your centroids. Then press play.")
        .add_button("Start again", lambda: {"placed": (), "step": 0})
    )


def starts() -> Explorer:
    """Where k-means ends from a random start and from k-means++, in up to thirty trials."""
    name, trials = "five groups", np.arange(1, 31)
    runs = [[_point_run(name, 5, start, seed) for seed in range(30)] for start in _STARTS]
    ends = np.array([[run[-1].objective for run in row] for row in runs])
    found = (ends < 1.001 * ends.min()).cumsum(axis=1)

    def draw(panels: list[Panel], trial: int) -> Numbers:
        now = trial - 1
        draw_clusters(panels[0], _points(name), runs[0][now], "From a random start")
        draw_clusters(panels[1], _points(name), runs[1][now], "From k-means++")
        panels[2].points(trials[:trial], ends[0, :trial], colors.RED, _STARTS[0], marker="s")
        panels[2].points(trials[:trial], ends[1, :trial], colors.BLUE, _STARTS[1], size=5)
        limits = (0, 1.1 * ends.max())
        panels[2].axes("Final objective", x="trial", y="objective J", xlim=(0, 31), ylim=limits)
        return {
            "J, random": f"{ends[0, now]:.0f}",
            "J, k-means++": f"{ends[1, now]:.0f}",
            "successes, random": f"{found[0, now]} of {trial}",
            "successes, k-means++": f"{found[1, now]} of {trial}",
        }

    return Explorer(draw, trial=slider("trials", 1, 30, 1))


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

    return Explorer(draw, name=choice("phantom", list(surveys)), k=slider("k", 2, 8, 3))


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
        name=choice("phantom", fl.phantoms.POINT_CLOUDS),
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
        run, fitted = pixel_run(image, k, 2 if fuzzy else None)
        now = steps.within(len(run))
        labels = hard(values, run[now].centroids)
        paints = run[now].centroids.round().astype(np.uint8)
        repainted = paints.take(labels.take(index), axis=0).reshape(image.shape)
        panels[0].image(image, "Image")
        panels[1].image(repainted, "Pixels as their centroids")
        if image.ndim == 2:
            for i in range(k):
                percent = np.bincount(values[:, 0], 100 * counts * (labels == i) / image.size, 256)
                panels[2].area(np.arange(256), percent, colors.CLASSES[i])
                panels[2].vline(run[now].centroids[i, 0], colors.INK)
            panels[2].axes("Centroids", x="grey level", y="% of pixels", xlim=(-1, 256))
        else:
            shown = index.ravel()[:: 1 + index.size // 400]
            scatter(panels[2], values[shown][:, [0, 2]], labels[shown], size=3)
            draw_paths(panels[2], run[: now + 1], (0, 2))
            panels[2].axes("Centroids", x="red", y="blue", xlim=(-8, 263), ylim=(-8, 263))
        draw_objective(panels[3], run, now, fitted, "J per pixel")
        return {
            "pixels shown": f"{index.size:,}",
            "distinct values shown": f"{len(values):,}",
            "iteration": f"{now} of {len(run) - 1}",
            "J per pixel shown": f"{run[now].objective / fitted:.0f}",
        }

    samples = ["retina", "immunohistochemistry", "mr_head", "astronaut", "coffee"]
    return Explorer(
        draw,
        panels=4,
        image=ImageChoice(samples, image, kind="color", side=256),
        fuzzy=choice("method", {"k-means": False, "fuzzy c-means": True}),
        k=slider("clusters", 2, 8, 5),
        step=steps,
    )


@remember
def _places_among(image: Array, low: float, high: float) -> Array:
    """For each pixel, the nearest of 256 levels from low to high."""
    return np.interp(image, (low, high), (0.5, 255.5)).astype(np.uint8)


def memberships(image: OwnImage = None) -> Explorer:
    """The membership of each grey level in each cluster, and one cluster's map."""
    shown = slider("cluster shown", 0, 3, 2)
    samples = ["mr_head", "ct_head", "mr_abdomen", "cell"]
    picker = ImageChoice(samples, image, kind="stored", side=384)

    def draw(panels: list[Panel], image: Array, c: int, m: float, cluster: int) -> Numbers:
        centroids = level_centroids(picker.original, c, m)
        values, counts = grey_levels(picker.original)
        limits = values[0], values[-1]
        shown.max, cluster = c - 1, min(cluster, c - 1)
        levels, places = np.linspace(*limits, 256), _places_among(image, *limits)
        u = soft(levels[:, None], centroids, m)
        panels[0].image(places, "Image")
        for i in range(c):
            panels[1].line(levels, u[i], colors.CLASSES[i], width=5 if i == cluster else 1.5)
        panels[1].axes("Memberships", x="grey level", y="u", xlim=limits, ylim=(0, 1.05))
        title = f"Map of cluster {cluster}"
        panels[2].image(u[cluster].take(places), title, colors="magma", limits=(0, 1), bar=True)
        is_mixed = soft(values[:, None], centroids, m).max(axis=0) < 0.7
        form = ".0f" if limits[1] - limits[0] > 50 else ".4g"
        return {
            "centroids": ", ".join(format(v, form) for v in centroids[:, 0]),
            "pixels with every u below 0.7": f"{counts @ is_mixed / counts.sum():.1%}",
        }

    return Explorer(
        draw,
        image=picker,
        c=slider("c", 2, 6, 4),
        m=slider("fuzziness m", 1.1, 4.0, 2.0, 0.1),
        cluster=shown,
    )


def textures() -> Explorer:
    """k-means on two co-occurrence features of the window around each pixel."""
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
            "pixels in the right cluster": f"{matched / image.size:.0%}",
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
        end = ClusterStep(best.n_iter_, best.cluster_centers_, best.objective_)
        draw_clusters(panel, _points(name), [end], name.capitalize())
    return picture
