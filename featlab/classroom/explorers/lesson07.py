"""Explorers for lesson 07, co-occurrence matrices."""

from functools import cache, partial
from typing import Any

import numpy as np

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Explorer,
    ImageChoice,
    OwnImage,
    Steps,
    choice,
    remember,
    slider,
    switch,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.textures import TEXTURES, Samples, texture_choice, turned
from featlab.classroom.level_grid import LevelGrid
from featlab.images import robust_limits
from featlab.texture import ANGLES, GLCMFeatures, glcm, glcm_features, offset
from featlab.validation import Array

_SLIDES = [[1, 1, 2, 2], [1, 1, 2, 2], [3, 3, 1, 1], [3, 3, 1, 1]]
_ANGLES = {f"{angle}°": angle for angle in ANGLES}
_FEATURES = [
    name.replace("_", " ").replace("asm", "ASM").replace("idm", "IDM")
    for name in GLCMFeatures._fields
]
_FARTHEST = 80
_MAP_SIDE = 192


def _feature(features: GLCMFeatures, name: str) -> Array:
    return features[_FEATURES.index(name)]


def _robust_bins(image: Array, levels: int, mask: Array | None = None) -> dict[str, Any]:
    return {"levels": levels, "limits": robust_limits(image, mask)}


def _key_numbers(features: GLCMFeatures) -> dict[str, str]:
    return {name: f"{_feature(features, name):z.3f}" for name in _FEATURES[:5]}


def _draw_glcm(panel: Panel, counts: Array, title: str) -> None:
    # The logarithm keeps the rare pairs visible beside the common ones.
    shade, last = np.log1p(counts), len(counts) - 1
    panel.image(shade, colors="Blues", limits=(0, shade.max()))
    ends = {0.0: "0", last: str(last)}
    panel.axes(title, x="partner r", y="pixel q", xticks=ends, yticks=ends)


def _outline(panel: Panel, row: int, col: int, color: str, label: str = "") -> None:
    x, y = 0.45 * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
    panel.line(col + x, row + y, color, label, width=5)


def counting() -> Explorer:
    """The slides' image, counted one pair at a time. Click the small grid to edit it."""
    steps = Steps("pair", last=9, value=1, interval=900)

    def draw(panels: list[Panel], grid: Array, angle: int, step: int) -> Numbers:
        image, (down, right) = np.array(grid), offset(angle)
        places = [(y, x) for y, x in np.ndindex(4, 4) if 0 <= y + down < 4 and 0 <= x + right < 4]
        counted = places[: steps.within(len(places) + 1)]
        counts = np.zeros((3, 3), int)
        for row, col in counted:
            counts[image[row, col] - 1, image[row + down, col + right] - 1] += 1
        whole = np.zeros((4, 4))
        whole[: image.max() + 1, : image.max() + 1] = glcm(image, angle=angle)

        panels[0].matrix(image, "Image", colors="gray", limits=(0.2, 3.3))
        panels[1].matrix(counts, "Counts so far", limits=(0, 1.3 * whole.max()))
        panels[2].matrix(
            whole[1:, 1:] / len(places),
            "H, when all are counted",
            limits=(0, 1),
            form="{:.2f}".format,
        )
        levels = {0.0: "1", 1: "2", 2: "3"}
        for panel in panels[1:]:
            panel.axes(x="partner r", y="pixel q", xticks=levels, yticks=levels)
        pair = "none yet"
        for row, col in counted[-1:]:
            q, r = image[row, col], image[row + down, col + right]
            _outline(panels[0], row, col, colors.ORANGE)
            _outline(panels[0], row + down, col + right, colors.SKY)
            start, end = ((col + t * right, row + t * down) for t in (0.22, 0.8))
            panels[0].arrow(start, end, colors.RED, width=3.5)
            _outline(panels[1], q - 1, r - 1, colors.RED)
            pair = f"({q}, {r})"
        panels[0].legend("pixel q", color=colors.ORANGE, linewidth=5)
        panels[0].legend("partner r", color=colors.SKY, linewidth=5)
        numbers = _key_numbers(glcm_features(whole))
        del numbers["correlation"]
        return {"this pair (q, r)": pair, "counted": f"{len(counted)} of {len(places)}"} | numbers

    grid = LevelGrid(_SLIDES, levels=(1, 2, 3))
    return Explorer(draw, grid=grid, angle=choice("angle", _ANGLES, 45), step=steps)


def directions(image: OwnImage = None) -> Explorer:
    """The four matrices of a texture that can be turned."""

    def draw(panels: list[Panel], image: Array, turn: int, distance: int) -> Numbers:
        view = turned(image, turn)
        counts = fl.texture.glcm_directions(view, distance=distance, **_robust_bins(view, 32))
        panels[0].image(view, "Texture")
        for panel, name, matrix in zip(panels[1:], _ANGLES, counts, strict=True):
            _draw_glcm(panel, matrix, f"Matrix at {name}")
            panel.axes()  # no room for five sets of labels
        contrasts = glcm_features(counts).contrast
        return {"least contrast at": f"{ANGLES[contrasts.argmin()]}°"} | {
            f"contrast at {name}": f"{c:.1f}" for name, c in zip(_ANGLES, contrasts, strict=True)
        }

    return Explorer(
        draw,
        panels=5,
        image=texture_choice(image),
        turn=slider("turn, degrees", 0, 180, 0, 5),
        distance=slider("distance d", 1, 8, 3),
    )


@remember
def _by_distance(image: Array, angle: int) -> tuple[Array, GLCMFeatures]:
    down, right = offset(angle)
    room = min(side for side, step in zip(image.shape, (down, right), strict=True) if step)
    if room < 2:
        raise BadSetting(f"This image is too small to have any pairs at {angle}°.")
    reach = range(1, min(room, _FARTHEST + 1))
    bins = _robust_bins(image, 32)
    counts = np.array([glcm(image, angle=angle, distance=d, **bins) for d in reach])
    return counts, glcm_features(counts)


def distances(image: OwnImage = None) -> Explorer:
    """One feature at every distance, which shows up a period."""

    def draw(panels: list[Panel], image: Array, angle: int, name: str, distance: int) -> Numbers:
        counts, features = _by_distance(image, angle)
        if distance > len(counts):
            raise BadSetting(f"This image has no pairs beyond distance {len(counts)}.")
        curve, (down, right) = _feature(features, name), offset(angle, distance)
        row, col = np.array(image.shape) // 2
        panels[0].image(image, "Texture, and one pair")
        panels[0].line([col, col + right], [row, row + down], colors.ORANGE, width=3)
        panels[0].points([col, col + right], [row, row + down], colors.ORANGE, edge=colors.INK)
        _draw_glcm(panels[1], counts[distance - 1], f"Matrix at d = {distance}")
        panels[2].line(np.arange(1, len(curve) + 1), curve)
        panels[2].points(distance, curve[distance - 1], colors.ORANGE, size=12, edge=colors.INK)
        panels[2].axes("At every distance", x="distance d", y=name, xlim=(0, _FARTHEST + 1))
        return {"d": distance, **_key_numbers(GLCMFeatures(*(f[distance - 1] for f in features)))}

    return Explorer(
        draw,
        panels=[[1, 1, 1.6]],
        image=texture_choice(image, "stripes (phantom)"),
        angle=choice("angle", _ANGLES),
        name=choice("feature", _FEATURES, "contrast"),
        distance=slider("distance d", 1, _FARTHEST, 1),
    )


@remember
def _by_bits(image: Array, side: int) -> list[tuple[Array, float]]:
    patch = image[:side, :side]
    matrices = (glcm(patch, **_robust_bins(patch, 2**bits)) for bits in range(1, 9))
    return [(counts, glcm_features(counts).entropy) for counts in matrices]


def levels(image: OwnImage = None) -> Explorer:
    """More levels show more detail, until there are too few pairs to fill the matrix."""

    def draw(panels: list[Panel], image: Array, bits: int, side: int) -> Numbers:
        size, results = 2**bits, _by_bits(image, side)
        counts, entropy = results[bits - 1]
        patch = image[:side, :side]
        patch = fl.quantize(patch, **_robust_bins(patch, size))
        panels[0].image(patch, f"Patch in {size} levels", limits=(0, size - 1))
        _draw_glcm(panels[1], counts, f"{size} × {size} matrix")
        panels[2].hline(np.log10(counts.sum()), colors.GREY, "if no two pairs agree", dashed=True)
        panels[2].line(range(1, 9), [value for _, value in results])
        panels[2].points(bits, entropy, colors.ORANGE, size=12, edge=colors.INK)
        ticks = {float(b): str(2**b) for b in range(1, 9)}
        panels[2].axes(
            "Entropy", x="levels", y="entropy", xlim=(0.5, 8.5), ylim=(0, 5), xticks=ticks
        )
        return {
            "pairs": counts.sum(),
            "cells": counts.size,
            "empty cells": f"{(counts == 0).mean():.1%}",
            "entropy": f"{entropy:.3f}",
            "contrast": f"{glcm_features(counts).contrast:.2f}",
        }

    return Explorer(
        draw,
        panels=[[1, 1, 1.4]],
        image=texture_choice(image, "gravel"),
        bits=slider("bits", 1, 8, 4),
        side=slider("patch side", 16, 256, 128, 16),
    )


@cache
def _mosaic() -> fl.phantoms.Mosaic:
    return fl.phantoms.mosaic(_MAP_SIDE)


def maps(image: OwnImage = None) -> Explorer:
    """A feature of every window as an image, and a threshold on that image."""
    all_maps = remember(fl.texture.glcm_maps)

    def draw(
        panels: list[Panel], image: Array, name: str, angle: int, window: int, cut: int
    ) -> Numbers:
        values = image
        if name in _FEATURES:
            values = _feature(all_maps(image, window=window, angle=angle), name)
        low, high = float(values.min()), float(values.max())
        threshold = low + (high - low) * cut / 100
        above = values > threshold
        panels[0].image(image, "Image")
        panels[1].image(values, f"Map of {name}", colors="viridis", limits=(low, high), bar=True)
        panels[2].image(image, "Above the cut")
        panels[2].overlay(above, alpha=0.7)
        parts = {"image": np.ones(image.shape, bool)}
        if np.array_equal(image, _mosaic().image):
            names = "ground", "disc", "streaks"
            parts = {part: _mosaic().labels == label for label, part in enumerate(names)}
        return {"cut at": threshold} | {
            f"{part} above the cut": f"{above[inside].mean():.0%}" for part, inside in parts.items()
        }

    samples: Samples = {
        "mosaic (phantom)": lambda: _mosaic().image,
        "brick": lambda: TEXTURES["brick"]()[:_MAP_SIDE, :_MAP_SIDE],
        "camera": partial(fl.sample, "camera"),
        "coins": partial(fl.sample, "coins"),
    }
    return Explorer(
        draw,
        image=ImageChoice(samples, image, side=_MAP_SIDE),
        name=choice("map", [*_FEATURES, "grey level"], "contrast"),
        angle=choice("angle", _ANGLES),
        window=slider("window", 3, 31, 15, 2),
        cut=slider("cut, % of range", 0, 100, 35),
    )


def lesions(image: OwnImage = None, other: OwnImage = None) -> Explorer:
    """Two crops and their matrices. Only a phantom has a mask: a crop of your own is used whole."""
    phantoms = {
        f"{kind} phantom {seed}": fl.phantoms.lesion(kind, seed=seed)
        for kind in ("benign", "malignant")
        for seed in (1, 2, 3)
    }

    def draw(
        panels: list[Panel], left: Array, right: Array, masked: bool, distance: int
    ) -> Numbers:
        numbers: dict[str, str] = {}
        for name, crop, (picture, matrix) in (("A", left, panels[:2]), ("B", right, panels[2:])):
            masks = (p.mask for p in phantoms.values() if masked and np.array_equal(p.image, crop))
            mask = next(masks, None)
            bins = _robust_bins(crop, 32, mask)
            counts = glcm(crop, distance=distance, mask=mask, symmetric=True, **bins)
            picture.image(crop, f"Crop {name}")
            if mask is not None:
                picture.overlay(~mask, colors.BLUE, 0.35)
            _draw_glcm(matrix, counts, f"Matrix of {name}")
            found = _key_numbers(glcm_features(counts))
            numbers |= {f"{name}: {key}": found[key] for key in ("contrast", "IDM", "correlation")}
        return numbers

    samples = {name: phantom.image.copy for name, phantom in phantoms.items()}
    return Explorer(
        draw,
        panels=4,
        left=ImageChoice(samples, image, label="A"),
        right=ImageChoice(
            dict(sorted(samples.items(), key=lambda s: "benign" in s[0])), other, label="B"
        ),
        masked=switch("phantoms: inside the mask only", True),
        distance=slider("distance d", 1, 8, 1),
    )
