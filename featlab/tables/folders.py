"""The features of every picture in a folder or a sheet, a row to a file (lesson 16)."""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from tqdm import tqdm

from featlab.images.levels import Limits
from featlab.tables.pictures import NAMES, Measured, Settings, measure
from featlab.tables.regions import GROUPS, check_settings, chosen_groups
from featlab.tables.samples import Sample, Source, list_samples, root
from featlab.validation import as_count

# A worker has to import the library first, so less work than this is done sooner without any.
_SECONDS_WORTH_A_POOL = 4
_SECONDS_TO_JUDGE_BY = 0.2
# The power of the grey unit that each statistic is in.
_POWERS = {
    "mean": 1,
    "minimum": 1,
    "maximum": 1,
    "variance": 2,
    "third_moment": 3,
    "fourth_moment": 4,
}


def _in_order(
    work: Callable[[Sample], Any], files: list[Sample], jobs: int | None
) -> Iterator[Any]:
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


def _least_scale(rows: list[Measured]) -> int:
    return min((row.full_scale for row in rows if row.full_scale), default=1)


def _feature_columns(rows: list[Measured], groups: list[str]) -> pd.DataFrame:
    """The whole's columns, then each part's. Grey levels of mixed depths take the smallest's scale."""
    several = any(len(row.features) > 2 for row in rows)
    parts = sorted({part for row in rows for part in row.features}) if several else [""]
    least = _least_scale(rows)
    unit = np.array([least / (row.full_scale or least) for row in rows])
    names = [(group, name) for group in groups for name in NAMES[group]]
    powers = [_POWERS.get(name, 0) if group == "statistical" else 0 for group, name in names]
    absent, columns = np.full(len(names), np.nan), {}
    for part in parts:
        values = np.array([row.features.get(part, absent) for row in rows])
        values *= np.power.outer(unit, powers)
        for (group, name), column in zip(names, values.T, strict=True):
            columns["_".join(filter(None, (group, part, name)))] = column
        if part and "shape" in groups:
            area = columns[f"shape_{part}_area"] = np.nan_to_num(columns[f"shape_{part}_area"])
            columns[f"shape_{part}_fraction"] = area / columns["shape_area"]
    return pd.DataFrame(columns)


def _copies(files: list[str], rows: list[Measured]) -> list[list[str]]:
    alike = defaultdict(list)
    for file, row in zip(files, rows, strict=True):
        alike[row.digest].append(file)
    return [same for same in alike.values() if len(set(same)) > 1]


def _cautions(files: list[str], rows: list[Measured], groups: list[str]) -> Iterator[str]:
    """Ways in which some pictures differ from the rest, that a classifier would seize on."""

    def some(has: Callable[[Measured], bool]) -> str:
        found = [file for file, row in zip(files, rows, strict=True) if has(row)]
        listed = ", ".join(found[:5]) + (", …" if len(found) > 5 else "")
        return f"{len(found)} of {len(files)} pictures ({listed})" * (0 < len(found) < len(files))

    if which := some(lambda row: row.like_a_mask):
        yield (
            f"{which} have only flat tones, as masks do. If they are masks, "
            "name each beside its picture in a sheet with the columns image and mask."
        )
    if "shape" in groups and (which := some(lambda row: not row.in_millimetres)):
        yield f"{which} give no pixel spacing: their sizes are in pixels, and the others' in mm."
    least = _least_scale(rows)
    if "statistical" in groups and (which := some(lambda row: (row.full_scale or 0) > least)):
        yield f"{which} have more bits than the rest. Their grey levels were scaled to 0 to {least}."
    if "statistical" in groups and (which := some(lambda row: row.full_scale is None)):
        yield f"{which} have units of their own, so their grey levels may not match the others'."


def study_table(
    source: Source,
    masks: Source | None,
    how: Settings,
    jobs: int | None,
    progress: bool,
    tell: Callable[[str], None],
) -> pd.DataFrame:
    """`folder_table`, with `tell` to hear each warning as it arises."""
    check_settings(how.spacing, how.levels, how.limits)
    jobs = None if jobs is None else as_count(jobs, "jobs")
    skipped: dict[str, str] = {}

    def skip(file: str, why: str) -> None:
        skipped[file] = why
        tell(f"Left out {file}: {why}")

    samples = list_samples(source, masks, skip)
    results = _in_order(partial(measure, root(source), how), samples, jobs)
    bar = tqdm(results, total=len(samples), unit="image", disable=not progress)
    kept, rows, scales = [], [], set()
    for result, sample in zip(bar, samples, strict=True):
        if isinstance(result, str):
            skip(sample.file, result)
            continue
        kept.append(sample)
        rows.append(result)
        scales |= {result.full_scale} - {None}
        if how.limits is not None and len(scales) > 1:
            raise ValueError(
                f"limits cannot suit both {kept[0].file} and {sample.file}: this study mixes bit "
                "depths. Leave limits out, or save all the pictures at one depth."
            )
    if not rows:
        raise ValueError(f"No image in {source} could be measured. The last said: {result}")
    described = pd.DataFrame(kept).dropna(axis=1, how="all")
    table = pd.concat([described, _feature_columns(rows, how.groups)], axis=1)
    files = list(table.file)
    table.attrs = {"skipped": skipped, "copies": _copies(files, rows)}
    for same in table.attrs["copies"]:
        tell(f"These are copies of one picture: {', '.join(same)}.")
    for caution in _cautions(files, rows, how.groups):
        tell(caution)
    return table


def folder_table(
    folder: Source,
    *,
    groups: str | Sequence[str] = GROUPS,
    masks: Source | None = None,
    masked: bool = False,
    parts: bool = False,
    spacing: ArrayLike | None = None,
    levels: int = 32,
    limits: Limits | None = None,
    jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """A row for each picture of a folder or a sheet: its `file`, `label` and features (lesson 16).

    In a folder, the label is the first subfolder on the file's path. A sheet (CSV or .xlsx) has
    the column image and, if you wish, mask, label and group; its paths start from its own folder.
    Each feature's column starts with its group: "shape", "statistical", "texture" or "color".

    Where masks are given, in the sheet, beside the pictures or in the folder `masks`, everything is
    measured inside them; with parts=True, inside each of their tones too. Otherwise shape is that
    of the `main_object`, and the rest is of the whole picture, or with masked=True of that object.

    `spacing` is a pixel's (row, col) size in millimetres, by default a DICOM file's own. Grey levels
    are cut into `levels` bins over each region's robust range, or over `limits`.

    A file that cannot be measured is left out with a warning, and `table.attrs["skipped"]` says why.
    `table.attrs["copies"]` lists files with equal pixels. Long runs use every core, or `jobs` of them.
    """
    how = Settings(chosen_groups(groups), masked, parts, spacing, levels, limits)
    told: list[str] = []
    table = study_table(folder, masks, how, jobs, progress, told.append)
    for message in told:
        warnings.warn(message, stacklevel=2)
    return table
