"""What flattening does for a threshold, and its speed, beside Sauvola's method in scikit-image.

    python -m benchmarks.flatten [FOLDER] [--only accuracy|speed] [--sides 512 2048]

FOLDER holds pages, each NAME.png with a NAME_truth.png in which ink is black.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage import draw
from skimage.filters import threshold_sauvola

import featlab as fl
from benchmarks.timing import milliseconds, print_table
from featlab.threshold import f1, flatten, gamma, otsu

SHAPE = 400, 500
LIGHTS = {
    "even": lambda x, y: 1,
    "side": lambda x, y: 0.3 + 0.7 * x,
    "vignette": lambda x, y: 1 - 1.3 * ((x - 0.5) ** 2 + (y - 0.5) ** 2),
    "shadow": lambda x, y: 1 - 0.55 / (1 + np.exp(25 * (0.7 - x - 0.4 * y))),
}


def discs(count, radius, seed):
    rng, truth = np.random.default_rng(seed), np.zeros(SHAPE, bool)
    for _ in range(count):
        truth[draw.disk(rng.uniform(0, SHAPE), radius * rng.uniform(0.7, 1.3), shape=SHAPE)] = True
    return truth


def lit_phantom(truth, light, dark):
    y, x = np.mgrid[0 : 1 : SHAPE[0] * 1j, 0 : 1 : SHAPE[1] * 1j]
    scene = ndimage.gaussian_filter(np.where(truth == dark, 90.0, 200.0), 1) * LIGHTS[light](x, y)
    return (scene + np.random.default_rng(0).normal(0, 4, SHAPE)).clip(0, 255).astype(np.uint8)


def phantoms(light):
    truths = [discs(*kind, seed) for kind in [(150, 5), (40, 16), (5, 45)] for seed in (10, 11)]
    return [(lit_phantom(t, light, dark), t, dark) for t in truths for dark in (True, False)]


def read_pages(folder):
    return [
        (
            fl.read_image(path.with_name(path.name.replace("_truth", ""))),
            fl.read_image(path) == 0,
            True,
        )
        for path in sorted(folder.glob("*_truth.png"))
    ]


def scores(image, truth, dark):
    versions = image, flatten(image)
    masks = [(x > method(x).value) != dark for x in versions for method in (otsu, gamma)]
    as_ink = image if dark else 255 - image
    return [f1(mask, truth) for mask in (*masks, as_ink <= threshold_sauvola(as_ink))]


def speeds(sides):
    for side in sides:
        page = fl.texture.tile(fl.sample("page"), (side, side))
        for image in page, page * np.uint16(257), page / 255:
            ours, theirs = milliseconds(
                lambda x=image: flatten(x), lambda x=image: threshold_sauvola(x)
            )
            yield side, image.dtype, ours, theirs, theirs / ours


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--only", choices=["accuracy", "speed"])
    parser.add_argument("--sides", nargs="+", type=int, default=[512, 2048])
    options = parser.parse_args()
    if options.only != "speed":
        sets = {"pages": read_pages(options.folder)} if options.folder else {}
        if options.folder and not sets["pages"]:
            parser.error(f"{options.folder} holds no pages")
        sets |= {f"disc phantoms, {light}": phantoms(light) for light in LIGHTS}
        print_table(
            ["Mean F1", "Otsu", "gamma", "Flattened, Otsu", "Flattened, gamma", "Sauvola"],
            (
                [
                    f"{name} ({len(images)})",
                    *map("{:.3f}".format, np.mean([scores(*x) for x in images], 0)),
                ]
                for name, images in sets.items()
            ),
        )
    if options.only != "accuracy":
        print_table(
            ["Side", "Type", "flatten, ms", "Sauvola, ms", "Speed-up"], speeds(options.sides)
        )


if __name__ == "__main__":
    main()
