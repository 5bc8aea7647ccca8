"""The features of every image in a folder, a row to a file (lesson 16)."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from featlab import images, shape, statistical, texture
from featlab.tables.objects import main_object
from featlab.tables.regions import GROUPS, chosen_groups
from featlab.validation import Array, BoolArray, FloatArray, as_count

# A worker has to import the library first, so less work than this is done sooner without any.
_SECONDS_WORTH_A_POOL = 4
_SECONDS_TO_JUDGE_BY = 0.2

Row = tuple[str, str, FloatArray]


def _as_groups(groups: str | Sequence[str]) -> list[str]:
    return list(dict.fromkeys(chosen_groups(groups, has_image=True)))


def feature_columns(groups: str | Sequence[str]) -> list[str]:
    names = {
        "shape": lambda: shape.FEATURE_NAMES,
        "statistical": lambda: statistical.Features._fields,
        "texture": lambda: texture.FEATURE_NAMES,
    }
    return [f"{group}_{name}" for group in _as_groups(groups) for name in names[group]()]


def object_in(file: Path, image: Array) -> BoolArray:
    """The mask on which the shape of this file's image is measured."""
    if image.min() == image.max():
        # A white shape on a transparent ground is all white as an image.
        with suppress(ValueError):
            return main_object(images.read_mask(file))
    return main_object(image)


def _measure(file: Path, groups: list[str], masked: bool) -> FloatArray | str:
    """The file's features, or a sentence that says why it has none."""
    try:
        image = images.read_image(file)
        mask = object_in(file, image) if masked or "shape" in groups else None
        inside = mask if masked else None
        measures: dict[str, Callable[[], Any]] = {
            "shape": lambda: shape.feature_vector(np.asarray(mask)),
            "statistical": lambda: statistical.features(image, inside),
            "texture": lambda: texture.feature_vector(image, inside),
        }
        return np.concatenate([measures[group]() for group in groups], dtype=float)
    except (ValueError, OSError, MemoryError) as error:
        return (
            str(error).replace(str(file), file.name) or "It does not fit in memory. Scale it down."
        )


def _in_order(work: Callable[[Path], Any], files: list[Path], jobs: int | None) -> Iterator[Any]:
    """Each file's result. Other processes join in once the first files show that they would help."""
    # The first file also pays for imports and compiling, so it is not timed.
    yield work(files[0])
    start = time.perf_counter()
    for done, file in enumerate(files[1:], 1):
        yield work(file)
        spent, rest = time.perf_counter() - start, len(files) - 1 - done
        long_way = spent > _SECONDS_TO_JUDGE_BY and spent / done * rest > _SECONDS_WORTH_A_POOL
        if long_way and rest > 1 and jobs != 1:
            from joblib import Parallel, delayed

            # Unlike multiprocessing's, joblib's workers never import the caller's script.
            pool = Parallel(jobs or -1, return_as="generator")
            yield from pool(map(delayed(work), files[done + 1 :]))
            return


def folder_rows(
    folder: str | PathLike[str],
    groups: str | Sequence[str],
    masked: bool,
    jobs: int | None,
    progress: bool,
    skip: Callable[[str, str], None],
) -> Iterator[Row]:
    """(file, label, features) for each image as it is measured. `skip(file, why)` hears of the rest."""
    work = partial(_measure, groups=_as_groups(groups), masked=masked)
    jobs = None if jobs is None else as_count(jobs, "jobs")
    root = Path(folder).expanduser().absolute()
    files = images.image_files(root)
    if not files:
        raise ValueError(f"There are no images in {folder}. Check the folder's name.")
    results = tqdm(
        _in_order(work, files, jobs), total=len(files), unit="image", disable=not progress
    )
    measured = 0
    for result, file in zip(results, files, strict=True):
        name = file.relative_to(root)
        if isinstance(result, str):
            skip(name.as_posix(), result)
        else:
            measured += 1
            yield name.as_posix(), name.parts[0] if name.parent.parts else "", result
    if not measured:
        raise ValueError(f"No image in {folder} could be measured. The last said: {result}")


def folder_table(
    folder: str | PathLike[str],
    *,
    groups: str | Sequence[str] = GROUPS,
    masked: bool = False,
    jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """A row for each image under a folder: its `file`, its `label` and its features (lesson 16).

    The label is the first subfolder on the file's path, or "" if there is none. Each feature's
    column starts with its group: "shape", "statistical" or "texture". Shape is that of the
    `main_object`. The others are of the whole picture, or with masked=True of that object alone.

    A file that cannot be measured is left out with a warning, and `table.attrs["skipped"]` says why.
    Long runs use every core, or `jobs` of them.
    """
    skipped: dict[str, str] = {}
    rows = folder_rows(folder, groups, masked, jobs, progress, skipped.__setitem__)
    files, labels, features = zip(*rows, strict=True)
    for file, why in skipped.items():
        warnings.warn(f"Left out {file}: {why}", stacklevel=2)
    table = pd.DataFrame(np.array(features), columns=feature_columns(groups), copy=False)
    table.insert(0, "file", files)
    table.insert(1, "label", labels)
    table.attrs["skipped"] = skipped
    return table
