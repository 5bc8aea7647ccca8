"""The features of one picture file: a row of `folder_table`."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab import images, shape, statistical, texture
from featlab.images.colour import over_white
from featlab.images.extent import box_around
from featlab.images.levels import Limits
from featlab.tables.masks import looks_like_mask, read_study_mask
from featlab.tables.objects import main_object
from featlab.tables.robust import robust_statistics
from featlab.tables.samples import Sample
from featlab.validation import Array, BoolArray, FloatArray

SIZES = ("area", "perimeter", "longest_axis", "shortest_axis")
NAMES = {
    "shape": (*shape.FEATURE_NAMES, *SIZES),
    "statistical": statistical.Features._fields,
    "texture": texture.FEATURE_NAMES,
    "color": statistical.ColorFeatures._fields,
}


class Settings(NamedTuple):
    """How every picture of a study is measured: see `folder_table`."""

    groups: list[str]
    masked: bool
    parts: bool
    spacing: ArrayLike | None
    levels: int
    limits: Limits | None


class Measured(NamedTuple):
    """`features` has the whole under "", and each part under its name. `digest` is equal for copies."""

    features: dict[str, FloatArray]
    digest: bytes
    full_scale: int | None
    in_millimetres: bool
    like_a_mask: bool


def _colours(pixels: Array, full_scale: int | None) -> Array:
    """The pixels with white where `color_features` expects it."""
    if pixels.dtype.kind == "u" and full_scale == np.iinfo(pixels.dtype).max:
        return over_white(pixels)
    pixels = over_white(pixels).astype(np.float32)
    if full_scale is not None:
        return np.maximum(pixels / full_scale, 0)
    # Floats and Hounsfield units have no white.
    low, high = min(np.nanmin(pixels), 0), max(np.nanmax(pixels), 1)
    return (pixels - low) / (high - low)


def _features(
    pixels: Array, mask: BoolArray | None, full_scale: int | None, how: Settings
) -> FloatArray:
    found: dict[str, ArrayLike] = {}
    inside = None
    if mask is not None:
        box = box_around(mask)
        if how.masked:
            pixels, inside = pixels[box], mask[box]
        if "shape" in how.groups:
            sizes = shape.features(mask[box], spacing=how.spacing)
            ratios = shape.feature_vector(mask[box], spacing=how.spacing)
            found["shape"] = [*ratios, *(getattr(sizes, name) for name in SIZES)]
    if "statistical" in how.groups or "texture" in how.groups:
        grey = images.to_grey(pixels)
    if "statistical" in how.groups:
        found["statistical"] = robust_statistics(grey, inside, how.levels, how.limits)
    if "texture" in how.groups:
        found["texture"] = texture.feature_vector(
            grey, inside, levels=how.levels, limits=how.limits
        )
    if "color" in how.groups:
        found["color"] = statistical.color_features(_colours(pixels, full_scale), inside)
    return np.concatenate([found[group] for group in how.groups], dtype=float)


def _measure(folder: Path, sample: Sample, how: Settings) -> Measured:
    if sample.mask == "":
        raise ValueError("It has no mask, though other pictures do. Give it one.")
    pixels, full_scale, spacing = images.read_picture(folder / sample.file)
    how = how._replace(spacing=spacing if how.spacing is None else how.spacing)
    if sample.mask is None:
        mask = main_object(pixels) if how.masked or "shape" in how.groups else None
        features = {"": _features(pixels, mask, full_scale, how)}
    else:
        inside, tones, parts = read_study_mask(folder / sample.mask)
        if inside.shape != pixels.shape[:2]:
            raise ValueError(
                f"It has {pixels.shape[:2]} rows and columns, but its mask has {inside.shape}. "
                "Make them the same."
            )
        how = how._replace(masked=True)
        features = {"": _features(pixels, inside, full_scale, how)}
        for name, tone in parts.items() if how.parts else ():
            features[name] = (
                _features(pixels, inside & (tones == tone), full_scale, how)
                if len(parts) > 1
                else features[""]
            )
    digest = hashlib.sha1(pixels.data, usedforsecurity=False).digest()
    # A scanner's numbers do not stretch to fill the bits that it stores.
    scale = full_scale if spacing is None else None
    return Measured(features, digest, scale, how.spacing is not None, looks_like_mask(pixels))


def measure(folder: Path, how: Settings, sample: Sample) -> Measured | str:
    """The file's features, or a sentence that says why it has none."""
    try:
        return _measure(folder, sample, how)
    except (ValueError, OSError, MemoryError) as error:
        why = str(error).replace(str(folder / sample.file), Path(sample.file).name)
        return why or "It does not fit in memory. Scale it down."
