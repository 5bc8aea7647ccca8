"""Explorers for lesson 11, nearest mean and Bayes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from featlab.classify import Bayes, NearestMean, posteriors, risks
from featlab.classroom import (
    BadSetting,
    Explorer,
    State,
    Yours,
    choice,
    remember,
    run_yours,
    slider,
    switch,
)
from featlab.classroom.drawing import Numbers, Panel, Picture, colors
from featlab.classroom.drawing.raster import Extent
from featlab.classroom.explorers.feature_plane import grid, mark_centres, scatter, tint_plane
from featlab.classroom.explorers.labelled_tables import Split, breast_cancer, texture_patches
from featlab.validation import Array, FloatArray

_MOST_NEIGHBOURS = 101
_COVARIANCES: dict[str, dict[str, Any]] = {
    "each its own": {"pooling": 0, "shrinkage": 0},
    "one for all": {"pooling": 1, "shrinkage": 0},
    "automatic blend": {},
}


def _extent(data: Split) -> Extent:
    rows = np.vstack([data.train, data.test])
    low, high = rows.min(axis=0), rows.max(axis=0)
    (left, bottom), (right, top) = low - 0.05 * (high - low), high + 0.05 * (high - low)
    return left, right, bottom, top


def _regions(
    panel: Panel, data: Split, decided: Array, points: tuple[Array, Array], title: str
) -> None:
    tint_plane(panel, decided, _extent(data))
    scatter(panel, *points, data.classes, size=4.5)
    panel.axes(title, x=data.features[0], y=data.features[1])


def _confusion(panel: Panel, data: Split, decided: Array, title: str = "Confusion matrix") -> Array:
    size = len(data.classes)
    counts = np.bincount(size * data.test_labels + decided, minlength=size**2).reshape(size, size)
    panel.matrix(counts, title, limits=(0, int(counts.sum(axis=1).max())))
    ticks = {float(place): name for place, name in enumerate(data.classes)}
    panel.axes(x="decided", y="true", xticks=ticks, yticks=ticks)
    return counts


def _accuracy(decided: Array, labels: Array) -> str:
    return f"{np.mean(decided == labels):.1%}"


def confusion(data: Split, decisions: Sequence[Array], titles: Sequence[str]) -> Picture:
    """A confusion matrix for each of several classifiers' decisions on the test set."""
    picture = Picture(len(decisions))
    for panel, decided, title in zip(picture.panels, decisions, titles, strict=True):
        _confusion(panel, data, decided, title)
    return picture


def nearest_mean(yours: Yours = None) -> Explorer:
    """The regions of the nearest mean over two features. `yours(train, labels, new)` is the same."""
    patches = texture_patches()

    @remember
    def classify(x: str, y: str, standardise: bool) -> tuple[Array, Array, Array, Array]:
        """The unit of each feature, the means, and the decisions for the plane and the test set."""
        data = patches.only(x, y)
        unit = data.train.std(axis=0) if standardise else np.ones(2)
        model = NearestMean().fit(data.train / unit, data.train_labels)
        plane, test = (model.predict(rows / unit) for rows in (grid(_extent(data)), data.test))
        return unit, model.means_ * unit, plane, test

    @remember
    def your_decisions(x: str, y: str, standardise: bool) -> list[Array]:
        data, unit = patches.only(x, y), classify(x, y, standardise)[0]
        new = np.vstack([data.test, grid(_extent(data), 60)]) / unit
        decided = run_yours(yours, data.train / unit, data.train_labels, new, like=new[:, 0])
        if not np.isin(decided, data.train_labels).all():
            raise BadSetting("Your function should give a class, 0, 1 or 2, for each row of new.")
        return np.split(decided.astype(int), [len(data.test)])

    def draw(panels: list[Panel], x: str, y: str, standardise: bool, place: Array) -> Numbers:
        data, (unit, means, plane, test) = patches.only(x, y), classify(x, y, standardise)
        low, high = np.reshape(_extent(data), (2, 2)).T
        new = low + place * (high - low)
        distances = np.linalg.norm((means - new) / unit, axis=1)
        _regions(panels[0], data, plane, (data.train, data.train_labels), "Training set and means")
        panels[0].segments([(new, mean) for mean in means], colors.GREY, width=1)
        panels[0].segments([(new, means[distances.argmin()])], colors.INK, width=3)
        mark_centres(panels[0], means)
        panels[0].points(new[0], new[1], colors.YELLOW, size=22, marker="*", edge=colors.INK)
        numbers = {
            f"star to {name}": f"{distance:.4g}"
            for name, distance in zip(data.classes, distances, strict=True)
        }
        numbers["the star is"] = data.classes[distances.argmin()]
        numbers["test accuracy"] = _accuracy(test, data.test_labels)
        title = "Test set"
        if yours is not None:
            (test, plane), title = your_decisions(x, y, standardise), "Test set, by your function"
            numbers["your accuracy"] = _accuracy(test, data.test_labels)
        _regions(panels[1], data, plane, (data.test, data.test_labels), title)
        _confusion(panels[2], data, test)
        return numbers

    def move_star(x: float, y: float) -> dict[str, Array]:
        """Its place is kept in fractions of the axes, so that it stays in view on any features."""
        data = patches.only(across.value, up.value)
        low, high = np.reshape(_extent(data), (2, 2)).T
        return {"place": ((x, y) - low) / (high - low)}

    across, up = choice("x", patches.features, "variance"), choice("y", patches.features, "IDM")
    return Explorer(
        draw, x=across, y=up, standardise=switch("standardise"), place=State(np.array([0.7, 0.6]))
    ).on_drag(0, move_star, "Drag the star, a new patch to classify.")


def _votes(data: Split, rows: Array) -> Array:
    """The k-NN decision for each row, a column for each k from 1 up, on standardised features."""
    unit = data.train.std(axis=0)
    _, near = KDTree(data.train / unit).query(rows / unit, _MOST_NEIGHBOURS)
    voters = data.train_labels[near]
    return np.argmax([(voters == c).cumsum(1, np.uint8) for c in range(len(data.classes))], axis=0)


def neighbours() -> Explorer:
    """k nearest neighbours. The curves of accuracy are uncovered as k falls."""
    data, ks = texture_patches().only("variance", "contrast"), np.arange(1, _MOST_NEIGHBOURS + 1)
    plane, train, test = (
        _votes(data, rows) for rows in (grid(_extent(data), 100), data.train, data.test)
    )

    def draw(panels: list[Panel], k: int) -> Numbers:
        _regions(panels[0], data, plane[:, k - 1], (data.train, data.train_labels), "Training set")
        for decided, labels, color, name in (
            (train, data.train_labels, colors.GREY, "training set"),
            (test, data.test_labels, colors.RED, "test set"),
        ):
            right = 100 * (decided == labels[:, None]).mean(axis=0)
            panels[1].line(ks[k - 1 :: 2], right[k - 1 :: 2], color, name)
        panels[1].vline(k, colors.INK, dashed=True)
        panels[1].axes("Accuracy", x="k", y="% right", xlim=(-2, ks[-1] + 2), ylim=(60, 101))
        _confusion(panels[2], data, test[:, k - 1])
        return {
            "training accuracy": _accuracy(train[:, k - 1], data.train_labels),
            "test accuracy": _accuracy(test[:, k - 1], data.test_labels),
        }

    return Explorer(draw, k=slider("neighbours k", 1, _MOST_NEIGHBOURS, 31, 2))


def _ellipse(mean: FloatArray, covariance: FloatArray) -> FloatArray:
    """The points at Mahalanobis distance 2 from the mean."""
    angle = np.linspace(0, 2 * np.pi, 60)
    variances, axes = np.linalg.eigh(covariance)
    return mean[:, None] + 2 * axes * np.sqrt(variances.clip(0)) @ [np.cos(angle), np.sin(angle)]


def gaussians() -> Explorer:
    """Maximum likelihood with a Gaussian for each texture, fitted to few patches or to many."""
    data = texture_patches().only("variance", "contrast")
    shuffled = np.random.default_rng(0).permuted(np.arange(len(data.train)).reshape(3, -1), axis=1)

    def draw(panels: list[Panel], count: int, covariance: str) -> Numbers:
        chosen = shuffled[:, :count].ravel()
        train = data.train[chosen], data.train_labels[chosen]
        model = Bayes("equal", **_COVARIANCES[covariance]).fit(*train)
        plane, test = model.predict(grid(_extent(data), 120)), model.predict(data.test)
        _regions(panels[0], data, plane, train, "Training set and Gaussians")
        for c, spread in enumerate(model.covariances_):
            x, y = _ellipse(model.means_[c], spread)
            panels[0].line(x, y, colors.CLASSES[c])
        # An ellipse may reach beyond the data.
        panels[0].axes(x=data.features[0], y=data.features[1], cropped=True)
        _regions(panels[1], data, plane, (data.test, data.test_labels), "Test set")
        _confusion(panels[2], data, test)
        return {
            "training accuracy": _accuracy(model.predict(train[0]), train[1]),
            "test accuracy": _accuracy(test, data.test_labels),
        }

    return Explorer(
        draw,
        count=slider("patches per class", 2, 64, 64),
        covariance=choice("covariance", list(_COVARIANCES)),
    )


@remember
def _tumours(*features: str) -> tuple[Split, Array, Array, Array]:
    """The cases, places to draw at, and the log-likelihoods of those places and of the test set."""
    data = breast_cancer().only(*features)
    # One variance for both classes keeps the one-feature picture to a single boundary.
    model = Bayes(pooling=1 if len(features) == 1 else "auto").fit(data.train, data.train_labels)
    places = np.linspace(6, 24, 721)[:, None] if len(features) == 1 else grid(_extent(data))
    plane, test = (model.log_likelihood(rows).T.copy() for rows in (places, data.test))
    return data, places, plane, test


def _risks(log_likelihoods: Array, percent: int, cost: int) -> FloatArray:
    priors = np.array([100 - percent, percent]) / 100
    return risks(posteriors(log_likelihoods, priors), np.array([[0.0, 1], [cost, 0]]))


def _outcome(panel: Panel, data: Split, risk: FloatArray, cost: int) -> dict[str, float]:
    (_, alarms), (missed, _) = _confusion(panel, data, risk.argmin(axis=0))
    return {"missed cancers": missed, "false alarms": alarms, "total loss": alarms + cost * missed}


def _stakes() -> dict[str, Any]:
    return {
        "percent": slider("prior of malignant, %", 1, 99, 50),
        "cost": slider("cost of a miss", 1, 50, 1),
    }


def one_feature() -> Explorer:
    """Priors and losses moving the boundary along one feature."""

    def draw(panels: list[Panel], percent: int, cost: int) -> Numbers:
        data, places, line, test = _tumours("mean radius")
        risk = _risks(line, percent, cost)
        boundary = places[np.abs(risk[0] - risk[1]).argmin(), 0]
        in_view = places[0, 0] < boundary < places[-1, 0]
        for c, prior in enumerate((1 - percent / 100, percent / 100)):
            name, color = data.classes[c], colors.CLASSES[c]
            panels[0].line(places, prior * np.exp(line[c]), color, name)
            panels[1].line(places, risk[c], color, f"decide {name}")
        for panel, title, unit, top in (
            (panels[0], "Likelihood × prior", "p(f | c) P(c)", 1.05 * np.exp(line.max())),
            (panels[1], "Risk of each decision", "expected loss r", 2),
        ):
            if in_view:
                panel.vline(boundary, colors.INK, dashed=True)
            # The risk of a miss rises to its cost, but the crossing is always below 1.
            is_risk = panel is panels[1]
            panel.axes(
                title, x="mean radius f", y=unit, xlim=(6, 24), ylim=(0, top), cropped=is_risk
            )
        outcome = _outcome(panels[2], data, _risks(test, percent, cost), cost)
        return {"boundary": f"{boundary:.1f}" if in_view else "off the scale", **outcome}

    def prior_for(boundary: float, _height: float) -> dict[str, float]:
        """The prior at which the two risks are equal there."""
        _, places, line, _ = _tumours("mean radius")
        ratio = np.exp(np.interp(boundary, places[:, 0], line[1] - line[0]))
        return {"percent": 100 / (1 + stakes["cost"].value * ratio)}

    stakes, hint = _stakes(), "Drag the boundary, and see which prior puts it there."
    return Explorer(draw, **stakes).on_drag(0, prior_for, hint)


def two_features() -> Explorer:
    """Priors and losses moving the boundary across a plane, and the mistakes at each cost so far."""

    def draw(panels: list[Panel], percent: int, cost: int) -> Numbers:
        data, _, plane, test = _tumours("mean radius", "mean concave points")
        risk = _risks(plane, percent, cost)
        points = data.test, data.test_labels
        _regions(panels[0], data, (risk[1] < risk[0]).astype(int), points, "Test set and regions")
        unit_risk, malignant = _risks(test, percent, 1), data.test_labels == 1
        costs = np.arange(1, cost + 1)
        alarm = unit_risk[1] < costs[:, None] * unit_risk[0]
        for wrong, color, name in (
            (alarm & ~malignant, colors.BLUE, "false alarms"),
            (~alarm & malignant, colors.ORANGE, "missed"),
        ):
            panels[1].line(costs, wrong.sum(axis=1), color, name)
            panels[1].points(cost, wrong[-1].sum(), color)
        panels[1].axes("The trade-off", x="cost of a miss", y="cases", xlim=(0, 51), ylim=(-2, 116))
        return _outcome(panels[2], data, _risks(test, percent, cost), cost)

    return Explorer(draw, **_stakes())
