"""The housekeeping of lesson 16: a folder to practise on, a study's usable rows, and their pictures."""

import atexit
import shutil
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from functools import cache, partial
from math import ceil
from pathlib import Path
from typing import Any, Self

import numpy as np
from pandas import DataFrame
from PIL import Image
from scipy.cluster.hierarchy import DisjointSet
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone

import featlab as fl
from featlab.classroom.drawing.picture import Picture
from featlab.classroom.reduction import reduce
from featlab.images.colour import over_white
from featlab.tables.masks import read_study_mask
from featlab.tables.regions import ALL_GROUPS
from featlab.tables.samples import root
from featlab.validation import Array

type Folder = str | Path

_PER_CLASS = 20
# With fewer, the inner loop of a nested cross-validation has nothing left to test on.
_FEWEST = 3
_SIDE = 256


@cache
def practice_folder() -> Path:
    """A temporary folder of phantoms, laid out as a reader's own should be."""
    folder = Path(tempfile.mkdtemp(prefix="featlab-practice-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name in fl.phantoms.SPECIMENS:
        (folder / name).mkdir()
        for seed in range(_PER_CLASS):
            Image.fromarray(fl.phantoms.specimen(name, seed)).save(folder / name / f"{seed:02}.png")
    return folder


def locate(typed: Folder) -> Path:
    """A folder or sheet. A relative path may start in the course folder, as the file browser's does."""
    path, here = Path(str(typed).strip().strip('"')).expanduser(), Path.cwd()
    spelt = Path(path.as_posix().replace("\\", "/"))
    for start in (here.parent, here, *here.parents[1:]):
        # The file browser writes / for its own top.
        for found in (start / path, start / spelt, start / spelt.as_posix().lstrip("/")):
            if found.exists():
                return found
    raise FileNotFoundError(
        f"There is no folder or sheet {typed}. "
        "Right-click it in the file browser, choose Copy Path, and paste that between the quotes."
    )


def measure(study: Folder, **options: Any) -> DataFrame:
    """`folder_table` with all four groups and each part of a mask, cut down to its `usable_rows`."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        table = partial(fl.folder_table, groups=ALL_GROUPS, parts=True)(study, **options)
    for warning in caught:
        print(warning.message)
    if "color_saturation_mean" in table and not table.color_saturation_mean.any():
        table = table.drop(columns=table.filter(regex="^color_").columns)
    return usable_rows(table)


def _joined_groups(table: DataFrame) -> list[str]:
    """A name for each row's group. Rows are joined by the sheet's group, and by being copies."""
    files = list(table.get("file", table.index.astype(str)))
    given = zip(table.get("group", [""] * len(files)), files, strict=True)
    names = [group or file for group, file in given]
    links = [*zip(names, files, strict=True), *table.attrs.get("copies", [])]
    sets = DisjointSet(name for same in links for name in same)
    for same in links:
        for other in same[1:]:
            sets.merge(same[0], other)
    first: dict[str, str] = {}
    return [first.setdefault(sets[name], name) for name in names]


def _mention_doubts(table: DataFrame) -> None:
    """Slips of typing in a sheet that would split a class or a group without a word."""
    for column in table.columns.intersection(["label", "group"]):
        names = table[column].drop_duplicates()
        for _, alike in names.groupby(names.str.casefold()):
            if len(alike) > 1:
                print(f"Counted as different {column}s: {', '.join(alike)}. Are they one?")
    if "group" in table and (ungrouped := (table.group == "").sum()):
        print(f"Pictures with no group, each taken as a group of its own: {ungrouped}.")


def usable_rows(table: DataFrame) -> DataFrame:
    """The rows that can be cross-validated, each with a `group`. Says what it leaves out.

    Those are blank pictures, pictures with no label, and classes that are too small. Copies of a
    picture get one group, so that they stay in one fold.
    """
    _mention_doubts(table)
    table = table.assign(group=_joined_groups(table))
    # A white shape on a transparent ground has one grey level too, but is no rectangle.
    columns = table.reindex(columns=["statistical_variance", "shape_rectangularity"])
    blank = (columns.round(9) == [0, 1]).all(axis=1)
    for row in table[blank].itertuples():
        print(f"Left out {row.file}: it is blank.")
    loose = table.label == ""
    if loose.any():
        print(f"Left out the pictures that have no label, or are in no subfolder: {loose.sum()}.")
    table = table[~blank & ~loose]
    sizes = table.groupby("label").group.nunique()
    unit = "pictures" if table.group.is_unique else "pictures from different groups"
    for name, size in sizes[sizes < _FEWEST].items():
        print(f"Left out the class {name}: it needs {_FEWEST} {unit}, and has {size}.")
    classes = sizes.index[sizes >= _FEWEST]
    if len(classes) < 2:
        found = f"only the class {classes[0]}" if len(classes) else "none"
        raise ValueError(
            f"A classifier needs two classes or more, each of at least {_FEWEST} {unit}, "
            f"but this study has {found}. Give the folder that directly holds the classes' "
            "subfolders, or a sheet with the columns image and label."
        )
    return table[table.label.isin(classes)].reset_index(drop=True)


def short(name: str, letters: int = 14) -> str:
    return name if len(name) <= letters else f"{name[: letters - 1]}…"


def picture_and_mask(folder: Folder, file: str, mask: str | None) -> tuple[Array, Array]:
    """A row's picture, and the mask that was measured for it, both reduced for display."""
    pixels = fl.images.read_picture(root(folder) / file).pixels
    inside = read_study_mask(root(folder) / mask).inside if mask else fl.tables.main_object(pixels)
    return _for_display(pixels), reduce(inside, _SIDE)


def _for_display(pixels: Array) -> Array:
    return reduce(over_white(pixels) if pixels.itemsize == 1 else fl.images.to_grey(pixels), _SIDE)


def thumbnail(folder: Folder, file: str) -> Array:
    return _for_display(fl.images.read_picture(root(folder) / file).pixels)


def _grid(count: int) -> Picture:
    rows = ceil(count / 6)
    return Picture([[1] * ceil(count / rows)] * rows if count else 1)


def gallery(folder: Folder, files: Iterable[str], titles: Iterable[str]) -> Picture:
    """The first twelve of these files, each under its title."""
    shown = list(zip(files, titles, strict=True))[:12]
    picture = _grid(len(shown))
    for panel, (file, title) in zip(picture.panels, shown, strict=False):
        panel.image(thumbnail(folder, file), short(title, 22))
    if not shown:
        picture.panels[0].paragraph("There are no such pictures to show.")
    return picture


def masks(folder: Folder, table: DataFrame) -> Picture:
    """The first twelve pictures of a table, each tinted with the mask that was measured."""
    shown = table.head(12).to_dict("records")
    picture = _grid(len(shown))
    for panel, row in zip(picture.panels, shown, strict=False):
        image, mask = picture_and_mask(folder, row["file"], row.get("mask"))
        panel.image(image, short(row["label"], 22))
        panel.overlay(mask)
    return picture


class ProductRule(ClassifierMixin, BaseEstimator):
    """One copy of `model` for each block of columns, with their probabilities multiplied.

    `widths` gives the number of columns in each block, from left to right. The rule takes the
    blocks to be independent within a class (Kittler, Hatef, Duin and Matas, 1998).
    """

    def __init__(self, model: Any, widths: Sequence[int]) -> None:
        self.model, self.widths = model, widths

    def _blocks(self, X: Array) -> list[Array]:
        return np.hsplit(np.asarray(X), np.cumsum(self.widths)[:-1])

    def fit(self, X: Array, y: Array) -> Self:
        self.classes_, counts = np.unique(y, return_counts=True)
        self.priors_ = counts / counts.sum()
        self.models_ = [clone(self.model).fit(block, y) for block in self._blocks(X)]
        return self

    def predict_log_proba(self, X: Array) -> Array:
        """P(c | all blocks) ∝ P(c) Π P(c | block) / P(c), in logarithms."""
        each = [m.predict_proba(b) for m, b in zip(self.models_, self._blocks(X), strict=True)]
        ratios = np.maximum(each, np.finfo(float).tiny) / self.priors_
        return log_softmax(np.log(self.priors_) + np.log(ratios).sum(axis=0), axis=1)

    def predict(self, X: Array) -> Array:
        return self.classes_[self.predict_log_proba(X).argmax(axis=1)]
