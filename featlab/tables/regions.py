"""The features of every region of a label image, as one table (lesson 02)."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from featlab import statistical, texture
from featlab.images.colour import over_white, to_grey
from featlab.images.levels import Limits, as_limits
from featlab.shape.measures import measure_regions
from featlab.shape.moments import (
    Ellipse,
    ellipse_of,
    hu_invariants,
    normalize_moments,
    region_moments,
)
from featlab.shape.outline_points import as_spacing
from featlab.shape.runs import Runs, find_runs
from featlab.tables.robust import robust_statistics
from featlab.texture.cooccurrence import MAX_LEVELS
from featlab.validation import Array, as_count, as_labels, as_numbers

GROUPS = ("shape", "statistical", "texture")
ALL_GROUPS = (*GROUPS, "color")


def chosen_groups(groups: str | Iterable[str] | None, has_image: bool = True) -> list[str]:
    if groups is None:
        return list(GROUPS) if has_image else ["shape"]
    chosen = list(groups) if np.iterable(groups) and not isinstance(groups, str) else [groups]
    if not chosen or any(group not in ALL_GROUPS for group in chosen):
        raise ValueError(f"groups must be one or more of {ALL_GROUPS}, not {chosen}.")
    if not has_image and set(chosen) != {"shape"}:
        raise ValueError(
            "All but shape features need grey levels or colours. Call region_table(labels, image)."
        )
    return list(dict.fromkeys(chosen))


def check_settings(spacing: ArrayLike | None, levels: int, limits: Limits | None) -> None:
    """Refuse a bad setting once, before any region or file can take the blame."""
    as_spacing(spacing)
    as_count(levels, "levels", 1, MAX_LEVELS)
    if limits is not None:
        as_limits(limits)


def _as_pixels(image: ArrayLike, labels: Array) -> Array:
    """Grey or colour. Only labelled pixels need be finite."""
    array = as_numbers(image)
    if array.shape[:2] != labels.shape or array.shape[2:] not in ((), (3,), (4,)):
        raise ValueError(
            f"The labels have shape {labels.shape} but the image has shape {array.shape}. "
            "Give one grey or RGB image of the labels' size."
        )
    if array.dtype.kind == "f" and not np.isfinite(array[labels != 0]).all():
        raise ValueError(
            "A region holds NaN or infinite values. Mask them out by giving them label 0: "
            "numpy.where(numpy.isfinite(image), labels, 0)."
        )
    return array


def _shape_columns(runs: Runs, spacing: ArrayLike | None) -> dict[str, Array]:
    row, col, mu = region_moments(runs, spacing)
    ellipse = dict(zip(Ellipse._fields, (row, col, *ellipse_of(mu)), strict=True))
    hu = {f"hu{n}": phi for n, phi in enumerate(hu_invariants(normalize_moments(mu)), 1)}
    return measure_regions(runs, spacing) | ellipse | hu


def region_table(
    labels: ArrayLike,
    image: ArrayLike | None = None,
    *,
    groups: str | Iterable[str] | None = None,
    spacing: ArrayLike | None = None,
    levels: int = 32,
    limits: Limits | None = None,
) -> pd.DataFrame:
    """A row for each region, indexed by its label in ascending order. Label 0 is the background.

    `groups` chooses the columns; by default, those of the first three that the arguments allow.

    - "shape": `shape.features`, `shape.equivalent_ellipse`, and `shape.hu_moments` as hu1 to hu7.
    - "statistical": `statistical.features` of the grey levels, without any hot pixels.
    - "texture": `texture.region_features`, each name beginning with glcm_.
    - "color": `statistical.color_features` of an RGB image, each name beginning with color_.

    `spacing` is a pixel's (row, col) size, and gives lengths and areas in its unit. For energy,
    entropy and texture, each region's robust range is cut into `levels` bins. Give `limits` to
    have the same bins in every region.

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
    check_settings(spacing, levels, limits)
    pixels = regions if image is None else _as_pixels(image, regions)
    grey = to_grey(pixels)
    runs = find_runs(regions)
    tables = []
    if "shape" in chosen:
        tables.append(pd.DataFrame(_shape_columns(runs, spacing)))
    if "statistical" in chosen:
        statistics = [
            robust_statistics(grey[box], mask, levels, limits) for box, mask in runs.masks()
        ]
        tables.append(pd.DataFrame(statistics, columns=statistical.Features._fields))
    if "texture" in chosen:
        textures = [
            texture.region_features(grey[box], mask, levels=levels, limits=limits)
            for box, mask in runs.masks()
        ]
        names = [f"glcm_{name}" for name in texture.GLCMFeatures._fields]
        tables.append(pd.DataFrame(textures, columns=names))
    if "color" in chosen:
        rgb = over_white(pixels)
        colors = [statistical.color_features(rgb[box], mask) for box, mask in runs.masks()]
        names = [f"color_{name}" for name in statistical.ColorFeatures._fields]
        tables.append(pd.DataFrame(colors, columns=names))
    table = pd.concat(tables, axis=1).set_axis(pd.Index(runs.label.tolist(), name="label"))
    if table.empty:
        # With no rows to go by, pandas would take the labels and grey-level columns for objects.
        types = dict.fromkeys(table.select_dtypes(object), float)
        return table.astype(types).set_axis(table.index.astype(np.int64))
    return table
