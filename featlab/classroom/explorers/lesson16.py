"""Explorers for lesson 16, the project. Given no folder or table, they use the practice set."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame
from scipy import ndimage
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict

import featlab as fl
from featlab.classroom import Explorer, ImageChoice, OwnImage, choice, remember, slider
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.project import Folder, practice_folder, short
from featlab.tables.folders import object_in
from featlab.validation import Array

_MARKERS = "os^DvP*X"
_MOST_NAMED_CLASSES = 10
_MOST_WRITTEN_CLASSES = 12
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2


@cache
def _practice_table() -> DataFrame:
    return fl.folder_table(practice_folder(), progress=False)


def segmentation(
    image: OwnImage = None, *, folder: Folder | None = None, table: DataFrame | None = None
) -> Explorer:
    """From picture to regions to one object, for the first picture of each class."""
    if folder is None or table is None:
        samples = {name: partial(fl.phantoms.specimen, name) for name in fl.phantoms.SPECIMENS}
    else:
        firsts = table.groupby("label").file.first()
        root = Path(folder).expanduser()
        samples = {name: partial(fl.read_image, root / file) for name, file in firsts.items()}

    @remember
    def otsu(image: Array) -> int:
        return int(fl.threshold.otsu(image).value)

    def draw(panels: list[Panel], image: Array, shift: int) -> Numbers:
        t = otsu(image) + shift
        regions, count = ndimage.label(fl.tables.object_pixels(image, t), np.ones((3, 3)))
        mask = fl.tables.main_object(image, t)
        panels[0].image(image, "Picture")
        panels[1].image(regions > 0, "The object's side of t")
        panels[2].image(image, "Largest region")
        panels[2].overlay(mask, colors.ORANGE)
        return {
            "Otsu's t": otsu(image),
            "t": t,
            "regions": count,
            "share of the picture": f"{mask.mean():.1%}",
            "circularity": f"{fl.shape.features(mask).circularity:.2f}",
        }

    return Explorer(
        draw,
        image=ImageChoice(samples, image, side=256),
        shift=slider("t − Otsu's t", -60, 60, 0, 2),
    )


def _share_explained(X: Array, y: Array) -> Array:
    """For each feature, its between-class variance over its whole variance."""
    between = sum(np.mean(y == c) * (X[y == c].mean(0) - X.mean(0)) ** 2 for c in np.unique(y))
    return np.divide(between, X.var(0), out=np.zeros(X.shape[1]), where=np.ptp(X, axis=0) > 0)


def _with_room(values: Array) -> tuple[float, float]:
    """Axis limits that cut no marker in half."""
    margin = 0.05 * np.ptp(values) or 0.1 * abs(values[0]) or 1
    return values.min() - margin, values.max() + margin


def feature_space(table: DataFrame | None = None) -> Explorer:
    """Any two features of every picture, listed with the most telling first."""
    table = _practice_table() if table is None else table
    features = table.select_dtypes("number")
    classes, labels = np.unique(table.label, return_inverse=True)
    shares = dict(zip(features, _share_explained(features.to_numpy(), labels), strict=True))
    ranked = sorted(shares, key=lambda name: -round(shares[name], 6))
    # The best two are often near twins, so the second comes from another group.
    other = next((n for n in ranked if n.split("_")[0] != ranked[0].split("_")[0]), ranked[-1])

    def draw(panels: list[Panel], x: str, y: str) -> Numbers:
        plane, strips = panels
        across, up = features[x].to_numpy(), features[y].to_numpy()
        few = len(classes) <= _MOST_NAMED_CLASSES
        for index in range(len(classes)):
            members = labels == index
            color = colors.CLASSES[index % len(colors.CLASSES)]
            marker = _MARKERS[index % len(_MARKERS)]
            plane.points(across[members], up[members], color, marker=marker)
            rows = index + np.linspace(-0.25, 0.25, members.sum())
            strips.points(across[members], rows, color, marker=marker, size=6)
        plane.axes(
            "Two features",
            x=x,
            y=y.partition("_")[2] or y,
            xlim=_with_room(across),
            ylim=_with_room(up),
        )
        strips.axes(
            "The first alone, class by class",
            x=x,
            y="" if few else "class",
            xlim=_with_room(across),
            ylim=(len(classes) - 0.5, -0.5),
            yticks={i: short(name) for i, name in enumerate(classes)} if few else None,
        )
        return {
            "η² across": f"{shares[x]:.2f}",
            "η² up": f"{shares[y]:.2f}",
        }

    return Explorer(draw, panels=2, x=choice("across", ranked), y=choice("up", ranked, other))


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
    classes, root = sorted(set(truth)), Path(folder).expanduser()
    counts = confusion_matrix(truth, decisions, labels=classes)
    wrong = np.flatnonzero(truth != decisions)

    @remember
    def load(row: int) -> tuple[Array, Array]:
        image = fl.read_image(root / files[row])
        stride = -(-max(image.shape) // 512)
        return image[::stride, ::stride], object_in(root / files[row], image)[::stride, ::stride]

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
        panels[1].image(image, short(Path(files[row]).name, 26))
        panels[2].image(mask, "Its main object")
        return numbers | {"this one is": short(truth[row]), "taken for": short(decisions[row])}

    return Explorer(draw, panels=[[3, 2, 2]], number=slider("mistake", 1, max(wrong.size, 1), 1))
