"""The housekeeping of lesson 16: a folder to practise on, and pictures of a table's rows."""

import atexit
import shutil
import tempfile
from collections.abc import Iterable
from functools import cache
from math import ceil
from pathlib import Path

from pandas import DataFrame
from PIL import Image

import featlab as fl
from featlab.classroom.drawing.picture import Picture
from featlab.validation import Array

Folder = str | Path

_PER_CLASS = 20
# With fewer, the inner loop of a nested cross-validation has nothing left to test on.
_FEWEST = 3
_THUMBNAIL = 128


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


def usable_rows(table: DataFrame) -> DataFrame:
    """The rows that can be cross-validated. Says what it leaves out.

    Those are blank pictures, pictures in no subfolder, and classes that are too small.
    """
    # A white shape on a transparent ground has one grey level too, but is no rectangle.
    columns = table.reindex(columns=["statistical_variance", "shape_rectangularity"])
    blank = (columns.round(9) == [0, 1]).all(axis=1)
    for row in table[blank].itertuples():
        print(f"Left out {row.file}: it is blank.")
    loose = table.label == ""
    if loose.any():
        print(f"Left out the pictures that are in no subfolder: {loose.sum()}.")
    table = table[~blank & ~loose]
    sizes = table.label.value_counts().sort_index()
    for name, size in sizes[sizes < _FEWEST].items():
        print(f"Left out the class {name}: it needs {_FEWEST} pictures, and has {size}.")
    classes = sizes.index[sizes >= _FEWEST]
    if len(classes) < 2:
        found = f"only the class {classes[0]}" if len(classes) else "none"
        raise ValueError(
            f"A classifier needs two classes or more, each a subfolder of at least {_FEWEST} "
            f"pictures, but this folder has {found}. "
            "Give the folder that directly holds the classes' subfolders."
        )
    return table[table.label.isin(classes)].reset_index(drop=True)


def short(name: str, letters: int = 14) -> str:
    return name if len(name) <= letters else f"{name[: letters - 1]}…"


def _thumbnail(file: Path) -> Array:
    image = fl.read_image(file)
    stride = ceil(max(image.shape) / (2 * _THUMBNAIL))
    return image[::stride, ::stride]


def gallery(folder: Folder, files: Iterable[str], titles: Iterable[str]) -> Picture:
    """The first twelve of these files, each under its title."""
    shown = list(zip(files, titles, strict=True))[:12]
    rows = ceil(len(shown) / 6)
    picture = Picture([[1] * ceil(len(shown) / rows)] * rows if shown else 1)
    for panel, (file, title) in zip(picture.panels, shown, strict=False):
        panel.image(_thumbnail(Path(folder).expanduser() / file), short(title, 22))
    if not shown:
        picture.panels[0].paragraph("There are no such pictures to show.")
    return picture
