"""The features of every region of a label image, as one table (lesson 02)."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from featlab import statistical, texture
from featlab.shape.measures import measure_regions
from featlab.shape.moments import (
    Ellipse,
    ellipse_of,
    hu_invariants,
    normalize_moments,
    region_moments,
)
from featlab.shape.runs import Runs, find_runs
from featlab.validation import Array, as_labels, as_numbers, as_region

GROUPS = ("shape", "statistical", "texture")


def chosen_groups(groups: str | Iterable[str] | None, has_image: bool) -> list[str]:
    if groups is None:
        return list(GROUPS) if has_image else ["shape"]
    chosen = list(groups) if np.iterable(groups) and not isinstance(groups, str) else [groups]
    if not chosen or any(group not in GROUPS for group in chosen):
        raise ValueError(f"groups must be one or more of {GROUPS}, not {chosen}.")
    if not has_image and set(chosen) != {"shape"}:
        raise ValueError(
            "Statistical and texture features need grey levels. Call region_table(labels, image)."
        )
    return chosen


def _as_grey(image: ArrayLike, labels: Array) -> Array:
    """Only labelled pixels need be finite."""
    array = as_numbers(image)
    if array.ndim == 2 and array.shape != labels.shape:
        raise ValueError(
            f"The labels have shape {labels.shape} but the image has shape {array.shape}. "
            "Make them the same."
        )
    if array.ndim == 2 and array.dtype.kind == "f":
        if not np.isfinite(array[labels != 0]).all():
            raise ValueError(
                "A region holds NaN or infinite values. Mask them out by giving them label 0: "
                "numpy.where(numpy.isfinite(image), labels, 0)."
            )
        return array
    return as_region(array, None)[0]


def _shape_columns(runs: Runs) -> dict[str, Array]:
    row, col, mu = region_moments(runs)
    ellipse = dict(zip(Ellipse._fields, (row, col, *ellipse_of(mu)), strict=True))
    hu = {f"hu{n}": phi for n, phi in enumerate(hu_invariants(normalize_moments(mu)), 1)}
    return measure_regions(runs) | ellipse | hu


def region_table(
    labels: ArrayLike, image: ArrayLike | None = None, *, groups: str | Iterable[str] | None = None
) -> pd.DataFrame:
    """A row for each region, indexed by its label in ascending order. Label 0 is the background.

    `groups` chooses the columns; by default, all that the arguments allow.

    - "shape": `shape.features`, `shape.equivalent_ellipse`, and `shape.hu_moments` as hu1 to hu7.
    - "statistical": `statistical.features` of the image within the region.
    - "texture": `texture.region_features`, each name beginning with glcm_.

    Pixels with one label are one region, connected or not. To number the separate parts of a mask,
    use skimage.measure.label(mask).

    >>> region_table([[3, 3, 0, 7]], [[10, 20, 0, 50]])[["area", "perimeter", "mean"]]
           area  perimeter  mean
    label
    3         2        6.0  15.0
    7         1        4.0  50.0
    """
    chosen = chosen_groups(groups, image is not None)
    regions = as_labels(labels)
    grey = regions if image is None else _as_grey(image, regions)
    runs = find_runs(regions)
    tables = []
    if "shape" in chosen:
        tables.append(pd.DataFrame(_shape_columns(runs)))
    if "statistical" in chosen:
        statistics = [statistical.features(grey[box], mask) for box, mask in runs.masks()]
        tables.append(pd.DataFrame(statistics, columns=statistical.Features._fields))
    if "texture" in chosen:
        textures = [texture.region_features(grey[box], mask) for box, mask in runs.masks()]
        names = [f"glcm_{name}" for name in texture.GLCMFeatures._fields]
        tables.append(pd.DataFrame(textures, columns=names))
    table = pd.concat(tables, axis=1).set_axis(pd.Index(runs.label.tolist(), name="label"))
    if table.empty:
        # With no rows to go by, pandas would take the labels and grey-level columns for objects.
        types = dict.fromkeys(table.select_dtypes(object), float)
        return table.astype(types).set_axis(table.index.astype(np.int64))
    return table
