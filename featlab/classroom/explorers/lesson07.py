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
    Yours,
    choice,
    remember,
    run_yours,
    slider,
    switch,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.textures import (
    SIDE,
    TEXTURES,
    Samples,
    draw_image,
    rotated,
    texture_choice,
)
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
_PAIR_SIDE, _PAIR_LEVELS = 64, 6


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
        H = counts / max(len(counted), 1)

        panels[0].matrix(image, "Image", colors="gray", limits=(0.2, 3.3))
        panels[1].matrix(counts, "Counts so far", limits=(0, max(3, 1.3 * counts.max())))
        panels[2].matrix(H, "H: counts ÷ pairs", limits=(0, 1), form="{:.2f}".format)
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
        found = _key_numbers(glcm_features(counts)) if counted else {}
        numbers = {name: found.get(name, "none yet") for name in _FEATURES[:4]}
        return {"this pair (q, r)": pair, "pairs counted": str(len(counted))} | numbers

    grid = LevelGrid(_SLIDES, levels=(1, 2, 3))
    return Explorer(draw, grid=grid, angle=choice("angle", _ANGLES, 45), step=steps)


@remember
def _few_levels(image: Array) -> Array:
    return fl.quantize(image, **_robust_bins(image, _PAIR_LEVELS))


@remember
def _your_counts(yours: Yours, grey: Array, down: int, right: int) -> Array:
    like = np.zeros((_PAIR_LEVELS, _PAIR_LEVELS), int)
    return run_yours(yours, grey, down, right, _PAIR_LEVELS, like=like)


def _draw_counts(panel: Panel, counts: Array, title: str, q: int, r: int) -> None:
    # Shaded by the logarithm, and written as the count.
    shade = np.log1p(np.maximum(counts, 0))
    panel.matrix(shade, title, limits=(0, 8), form=lambda value: f"{np.expm1(value):.0f}")
    ticks = {float(level): str(level) for level in range(_PAIR_LEVELS)}
    panel.axes(x="partner r", y="pixel q", xticks=ticks, yticks=ticks)
    _outline(panel, q, r, colors.RED)


def pairs(image: OwnImage = None, yours: Yours = None) -> Explorer:
    """Point at a cell of the GLCM to see its pairs. `yours` is f(image, down, right, levels)."""

    def draw(
        panels: list[Panel], image: Array, angle: int, distance: int, q: int, r: int
    ) -> Numbers:
        grey, (down, right) = _few_levels(image), offset(angle, distance)
        counts = glcm(image, angle=angle, distance=distance, **_robust_bins(image, _PAIR_LEVELS))
        # A border of -1 stands for "no partner".
        padded = np.pad(grey.astype(int), distance, constant_values=-1)
        partners = padded[distance + down :, distance + right :][: len(grey), : grey.shape[1]]
        chosen = (grey == q) & (partners == r)

        panels[0].image(grey, f"Image in {_PAIR_LEVELS} levels", limits=(0, _PAIR_LEVELS - 1))
        panels[0].overlay(np.roll(chosen, (down, right), (0, 1)), colors.SKY, 1, "partner r")
        panels[0].overlay(chosen, colors.ORANGE, 1, "pixel q")
        _draw_counts(panels[1], counts, "GLCM", q, r)
        numbers = {
            "cell (q, r)": f"({q}, {r})",
            "pairs in this cell": str(chosen.sum()),
            "all pairs": str(counts.sum()),
            "H(q, r)": f"{counts[q, r] / counts.sum():.3f}",
        }
        if yours is not None:
            theirs = _your_counts(yours, grey, down, right)
            _draw_counts(panels[2], theirs, "Your GLCM", q, r)
            for row, col in np.argwhere(theirs != counts):
                panels[2].points(col - 0.35, row - 0.35, colors.ORANGE, "differs", size=6)
            numbers["cells that differ"] = str((theirs != counts).sum())
        return numbers

    samples: Samples = {
        "gravel": lambda: fl.sample("gravel")[224:288, 224:288],
        "brick": lambda: fl.sample("brick")[224:288, 224:288],
        "colon tissue": lambda: fl.sample("immunohistochemistry")[420:484, 70:134],
    }
    explorer = Explorer(
        draw,
        panels=2 if yours is None else 3,
        image=ImageChoice(samples, image, kind="stored", side=_PAIR_SIDE, crop=True),
        angle=choice("angle", _ANGLES),
        distance=slider("distance d", 1, 8, 2),
        q=slider("q", 0, _PAIR_LEVELS - 1, 4),
        r=slider("r", 0, _PAIR_LEVELS - 1, 4),
    )
    for panel in (1,) if yours is None else (1, 2):
        explorer.on_hover(panel, lambda x, y: {"q": y, "r": x}, "Point at a cell to see its pairs.")
    return explorer


def directions(image: OwnImage = None) -> Explorer:
    """The four matrices of a texture that can be rotated."""

    def draw(panels: list[Panel], image: Array, rotation: int, distance: int) -> Numbers:
        view = rotated(image, rotation)
        counts = fl.texture.glcm_directions(view, distance=distance, **_robust_bins(view, 32))
        draw_image(panels[0], view, "Texture")
        for panel, name, matrix in zip(panels[1:], _ANGLES, counts, strict=True):
            _draw_glcm(panel, matrix, f"GLCM at {name}")
        contrasts = glcm_features(counts).contrast
        return {
            f"contrast at {name}": f"{c:.1f}" for name, c in zip(_ANGLES, contrasts, strict=True)
        }

    return Explorer(
        draw,
        panels=[[0.8, 1, 1, 1, 1]],
        image=texture_choice(image, "gravel", kind="stored"),
        rotation=slider("rotation, °", 0, 180, 0, 5),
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
    """One feature at every distance, which reveals a period."""

    def draw(panels: list[Panel], image: Array, angle: int, name: str, distance: int) -> Numbers:
        counts, features = _by_distance(image, angle)
        if distance > len(counts):
            raise BadSetting(f"This image has no pairs beyond distance {len(counts)}.")
        curve, (down, right) = _feature(features, name), offset(angle, distance)
        row, col = (np.array(image.shape) - 1 - (down, right)) // 2
        draw_image(panels[0], image, "Texture, and one pair")
        panels[0].line([col, col + right], [row, row + down], colors.ORANGE, width=3)
        panels[0].points([col, col + right], [row, row + down], colors.ORANGE, edge=colors.INK)
        _draw_glcm(panels[1], counts[distance - 1], f"GLCM at d = {distance}")
        panels[2].line(np.arange(1, len(curve) + 1), curve)
        panels[2].points(distance, curve[distance - 1], colors.ORANGE, size=12, edge=colors.INK)
        panels[2].axes("At every distance", x="distance d", y=name, xlim=(0, _FARTHEST + 1))
        return {"d": distance, **_key_numbers(GLCMFeatures(*(f[distance - 1] for f in features)))}

    return Explorer(
        draw,
        panels=[[1, 1, 1.6]],
        image=texture_choice(image, "gravel", kind="stored"),
        angle=choice("angle", _ANGLES),
        name=choice("feature", _FEATURES, "contrast"),
        distance=slider("distance d", 1, _FARTHEST, 1),
    ).on_drag(2, lambda x, _: {"distance": x}, "Drag along the curve to choose the distance.")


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
        low, high = robust_limits(values)
        threshold = low + (high - low) * cut / 100
        above = values > threshold
        draw_image(panels[0], image, "Image")
        panels[1].image(values, f"Map of {name}", colors="viridis", limits=(low, high), bar=True)
        draw_image(panels[2], image, "Above the threshold")
        panels[2].overlay(above, alpha=0.7)
        parts = {"image": np.ones(image.shape, bool)}
        if np.array_equal(image, _mosaic().image):
            names = "background", "disc", "streaks"
            parts = {part: _mosaic().labels == label for label, part in enumerate(names)}
        return {"threshold": threshold} | {
            f"{part}: above it": f"{above[inside].mean():.0%}" for part, inside in parts.items()
        }

    samples: Samples = {
        "mosaic (phantom)": lambda: _mosaic().image,
        "brick": TEXTURES["brick"],
        "colon tissue": TEXTURES["colon tissue"],
        "ultrasound": partial(fl.sample, "ultrasound"),
        "camera": partial(fl.sample, "camera"),
    }
    return Explorer(
        draw,
        image=ImageChoice(samples, image, kind="stored", side=_MAP_SIDE, crop=True),
        name=choice("map", [*_FEATURES, "grey level"], "contrast"),
        angle=choice("angle", _ANGLES),
        window=slider("window", 3, 31, 15, 2),
        cut=slider("threshold, % of range", 0, 100, 40),
    )


def lesions(image: OwnImage = None, other: OwnImage = None) -> Explorer:
    """Two crops and their matrices. Only a phantom has a mask: your own crop has none."""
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
            draw_image(picture, crop, f"Crop {name}")
            if mask is not None:
                picture.overlay(~mask, colors.BLUE, 0.35)
            _draw_glcm(matrix, counts, f"GLCM of {name}")
            found = _key_numbers(glcm_features(counts))
            numbers |= {f"{name}: {key}": found[key] for key in ("contrast", "IDM", "correlation")}
        return numbers

    samples = {name: phantom.image.copy for name, phantom in phantoms.items()}
    crops = partial(ImageChoice, kind="stored", side=SIDE, crop=True)
    return Explorer(
        draw,
        panels=4,
        left=crops(samples, image, label="A"),
        right=crops(
            dict(sorted(samples.items(), key=lambda s: "benign" in s[0])), other, label="B"
        ),
        masked=switch("phantoms: inside the mask only", True),
        distance=slider("distance d", 1, 8, 1),
    )
