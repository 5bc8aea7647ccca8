"""Explorers for lesson 16, the project. Given no folder or table, they use the practice set."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame
from scipy import ndimage
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict

import featlab as fl
from featlab.classroom import (
    Comparison,
    Explorer,
    ImageChoice,
    OwnImage,
    State,
    Yours,
    choice,
    remember,
    run_yours,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.project import Folder, picture_and_mask, practice_folder, short, thumbnail
from featlab.tables.samples import root
from featlab.validation import Array

_MARKERS = "os^DvP*X"
_MOST_NAMED_CLASSES = 10
_MOST_WRITTEN_CLASSES = 12
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2


@cache
def _practice_table() -> DataFrame:
    return fl.folder_table(practice_folder(), progress=False)


def segmentation(
    image: OwnImage = None,
    *,
    folder: Folder | None = None,
    table: DataFrame | None = None,
    yours: Yours = None,
) -> Explorer:
    """From picture to regions to one object, for the first picture of each class.

    `yours(mask)` is the reader's own way to keep the largest region.
    """
    if folder is None or table is None:
        samples = {name: partial(fl.phantoms.specimen, name) for name in fl.phantoms.SPECIMENS}
    else:
        firsts = table.groupby("label").file.first()
        samples = {
            name: partial(fl.read_image, root(folder) / file) for name, file in firsts.items()
        }
    chosen = ImageChoice(samples, image, kind="stored", side=256)

    @remember
    def otsu_and_step(_shown: Array) -> tuple[float, float]:
        """The file's own threshold, and what one step of the slider is in its units."""
        low, high = (
            (0, 255)
            if chosen.original.dtype == np.uint8
            else fl.images.robust_limits(chosen.original)
        )
        return fl.threshold.otsu(chosen.original).value, (high - low) / 255

    def draw(panels: list[Panel], image: Array, shift: int) -> Numbers:
        otsu, step = otsu_and_step(image)
        t = otsu + shift * step
        side, mask = fl.tables.object_pixels(image, t), fl.tables.main_object(image, t)
        if yours is not None:
            return Comparison(run_yours(yours, side, like=mask), mask, "mask").draw(panels)
        panels[0].image(image, "Picture")
        panels[1].image(side, "The object's side of t")
        panels[2].image(image, "Largest region")
        panels[2].overlay(mask, colors.ORANGE)
        shown = " as shown" * (chosen.scale > 1)
        return {
            "Otsu's t": f"{otsu:g}",
            "t": f"{t:g}",
            f"regions{shown}": ndimage.label(side, np.ones((3, 3)))[1],
            "area fraction": f"{mask.mean():.1%}",
            f"circularity{shown}": f"{fl.shape.features(mask).circularity:.2f}",
        }

    return Explorer(draw, image=chosen, shift=slider("t − Otsu's t", -60, 60, 0, 2))


def _eta_squared(X: Array, y: Array) -> Array:
    """For each feature, its between-class variance over its whole variance."""
    between = sum(np.mean(y == c) * (X[y == c].mean(0) - X.mean(0)) ** 2 for c in np.unique(y))
    return np.divide(between, X.var(0), out=np.zeros(X.shape[1]), where=np.ptp(X, axis=0) > 0)


def _ending(file: str, letters: int = 28) -> str:
    """The end of a path, which is where two files differ."""
    return file if len(file) <= letters else f"…{file[1 - letters :]}"


def _with_room(values: Array) -> tuple[float, float]:
    """Axis limits that cut no marker in half."""
    margin = 0.05 * np.ptp(values) or 0.1 * abs(values[0]) or 1
    return values.min() - margin, values.max() + margin


def feature_space(table: DataFrame | None = None, folder: Folder | None = None) -> Explorer:
    """Any two features of every picture, the highest η² first. Given the folder, a click shows one."""
    if table is None:
        folder, table = practice_folder(), _practice_table()
    features, files = table.select_dtypes("number"), list(table.file)
    # A picture that lacks a part has no features for it.
    features = features.fillna(features.mean())
    classes, labels = np.unique(table.label, return_inverse=True)
    eta = dict(zip(features, _eta_squared(features.to_numpy(), labels), strict=True))
    ranked = sorted(eta, key=lambda name: -round(eta[name], 6))
    load = remember(lambda row: thumbnail(folder or "", files[row]))
    across_choice, up_choice = (
        choice("across", ranked),
        choice("up", ranked, ranked[1 % len(ranked)]),
    )

    def nearest(x: float, y: float) -> dict[str, int]:
        points = features[[across_choice.value, up_choice.value]].to_numpy()
        gaps = (points - (x, y)) / np.maximum(np.ptp(points, axis=0), 1e-300)
        return {"row": int(np.hypot(*gaps.T).argmin())}

    def draw(panels: list[Panel], x: str, y: str, row: int) -> Numbers:
        plane, strips = panels[:2]
        across, up = features[x].to_numpy(), features[y].to_numpy()
        few = len(classes) <= _MOST_NAMED_CLASSES
        for index in range(len(classes)):
            members = labels == index
            color = colors.CLASSES[index % len(colors.CLASSES)]
            marker = _MARKERS[index % len(_MARKERS)]
            plane.points(across[members], up[members], color, marker=marker)
            rows = index + np.linspace(-0.25, 0.25, members.sum())
            strips.points(across[members], rows, color, marker=marker, size=6)
        if folder is not None:
            plane.points(across[[row]], up[[row]], colors.INK, marker="+", size=20)
            panels[2].image(load(row), short(classes[labels[row]]))
        plane.axes(
            "Two features",
            x=x,
            y=y.partition("_")[2] or y,
            xlim=_with_room(across),
            ylim=_with_room(up),
        )
        strips.axes(
            "By class",
            x=x,
            y="" if few else "class",
            xlim=_with_room(across),
            ylim=(len(classes) - 0.5, -0.5),
            yticks={i: short(name) for i, name in enumerate(classes)} if few else None,
        )
        return {
            "η² across": f"{eta[x]:.2f}",
            "η² up": f"{eta[y]:.2f}",
        } | ({} if folder is None else {"picture": _ending(files[row])})

    widths = [[1, 1]] if folder is None else [[5, 5, 2]]
    explorer = Explorer(draw, panels=widths, x=across_choice, y=up_choice, row=State(0))
    return (
        explorer
        if folder is None
        else explorer.on_click(0, nearest, "Click a point to see its picture.")
    )


@remember
def _noise_trials(features: int, kept: int) -> tuple[Array, Array]:
    """The leaky and the honest accuracy on each of 20 tables of pure noise."""
    X = _noise()[:, :, :features]
    sign, fold = np.resize(np.array([1, -1], np.float32), 40), np.arange(40) // 8
    scores = np.zeros((2, len(X)))
    for test in (fold == k for k in range(5)):
        # The classes are of equal size, so this is in proportion to the gap between their means.
        gap, centre = (sign * ~test) @ X, (~test / 32).astype(np.float32) @ X
        for score, evidence in zip(scores, (sign @ X, gap), strict=True):
            best = np.argpartition(-np.abs(evidence), kept - 1, axis=1)[:, None, :kept]
            tested, middle, direction = (
                np.take_along_axis(a, best, 2) for a in (X[:, test], centre[:, None], gap[:, None])
            )
            nearer = np.sign(((tested - middle) * direction).sum(axis=2))
            score += (nearer == sign[test]).mean(axis=1) / 5
    return scores[0], scores[1]


@cache
def _noise() -> Array:
    return np.random.default_rng(0).standard_normal((20, 40, 1000), np.float32)


def leakage() -> Explorer:
    """Features of pure noise, chosen before the folds are made or inside each one."""

    def draw(panels: list[Panel], features: int, kept: int) -> Numbers:
        leaky, honest = _noise_trials(features, kept)
        for panel, scores, color, title in (
            (panels[0], leaky, colors.RED, "Chosen on all the rows"),
            (panels[1], honest, colors.BLUE, "Chosen on the training rows"),
        ):
            panel.bars(np.arange(1, 21), 100 * scores, color)
            panel.hline(50, colors.INK, dashed=True)
            panel.axes(title, x="table of noise", y="accuracy, %", xlim=(0, 21), ylim=(0, 100))
        return {
            "with the leak": f"{leaky.mean():.0%}",
            "without it": f"{honest.mean():.0%}",
            "guessing": "50%",
        }

    return Explorer(
        draw,
        panels=2,
        features=slider("features measured", 20, 1000, 40, 20),
        kept=slider("features kept", 1, 20, 10),
    )


def _draw_confusion(panel: Panel, counts: ArrayLike, classes: Sequence[str]) -> None:
    """Rows are the true classes and columns the decided ones, which are numbered to save room."""
    few = len(classes) <= _MOST_WRITTEN_CLASSES
    if few:
        panel.matrix(counts)
    else:
        panel.image(np.asarray(counts, float), colors="Blues", bar=True)
    panel.axes(
        "Confusion matrix",
        x="decided class",
        y="true class",
        xticks={i: str(i) for i in range(len(classes))} if few else None,
        yticks={i: f"{short(name)} {i}" for i, name in enumerate(classes)} if few else None,
    )


def mistakes(
    folder: Folder | None = None, table: DataFrame | None = None, decided: ArrayLike | None = None
) -> Explorer:
    """The confusion matrix, and each wrongly classified picture with the object that was measured."""
    if folder is None or table is None or decided is None:
        folder, table = practice_folder(), _practice_table()
        decided = cross_val_predict(fl.classify.Bayes(), table.filter(like="shape_"), table.label)
    truth, decisions, files = np.asarray(table.label), np.asarray(decided), list(table.file)
    classes, masks = sorted(set(truth)), list(table.get("mask", [None] * len(files)))
    counts = confusion_matrix(truth, decisions, labels=classes)
    wrong = np.flatnonzero(truth != decisions)

    @remember
    def load(row: int) -> tuple[Array, Array]:
        return picture_and_mask(folder, files[row], masks[row])

    def next_in_cell(x: float, y: float) -> dict[str, int] | None:
        """Each click goes on to the next mistake of the nearest cell that has any."""
        if not wrong.size:
            return None
        i, j = np.searchsorted(classes, truth[wrong]), np.searchsorted(classes, decisions[wrong])
        nearest = np.hypot(i - y, j - x).argmin()
        numbers = 1 + np.flatnonzero((i == i[nearest]) & (j == j[nearest]))
        return {"number": int(next(iter(numbers[numbers > which.value]), numbers[0]))}

    def draw(panels: list[Panel], number: int) -> Numbers:
        _draw_confusion(panels[0], counts, classes)
        numbers = {"accuracy": f"{1 - wrong.size / truth.size:.1%}", "mistakes": str(wrong.size)}
        if not wrong.size:
            panels[1].paragraph("No picture was misclassified. Is that too good to be true?")
            return numbers
        row = int(wrong[number - 1])
        image, mask = load(row)
        i, j = classes.index(truth[row]), classes.index(decisions[row])
        panels[0].line(j + _SQUARE[:, 0], i + _SQUARE[:, 1], colors.RED)
        panels[1].image(image, "The picture")
        panels[2].image(mask, "Its mask")
        return numbers | {
            "file": _ending(files[row]),
            "true class": short(truth[row]),
            "decided": short(decisions[row]),
        }

    which = slider("mistake", 1, max(wrong.size, 1), 1)
    explorer = Explorer(draw, panels=[[3, 2, 2]], number=which)
    return explorer.on_click(0, next_in_cell, "Click a cell off the diagonal to see its mistakes.")
