"""The speed of color_features, beside the same kinds of statistics from scikit-image's colour spaces.

    python -m benchmarks.color [--sides 512 3464]

A side of 3,464 is 12 megapixels. The peer converts every pixel, where featlab takes a sample.
"""

import argparse
from functools import partial

import numpy as np
from PIL import Image
from skimage import color

import featlab as fl
from benchmarks.timing import milliseconds, print_table


def by_scikit_image(rgb, mask):
    pixels = rgb.reshape(-1, 3) if mask is None else rgb[mask]
    lab = np.percentile(color.rgb2lab(pixels), [10, 50, 90], axis=0)
    return pixels.mean(axis=0), pixels.std(axis=0), lab


def speeds(sides):
    tissue = Image.fromarray(fl.sample("immunohistochemistry", color=True))
    for side in sides:
        rgb = np.asarray(tissue.resize((side, side)))
        for region, mask in ("whole", None), ("masked", rgb[..., 2] < 128):
            calls = (
                partial(f, rgb, mask) for f in (fl.statistical.color_features, by_scikit_image)
            )
            ours, theirs = milliseconds(*calls, rounds=2)
            yield side, region, ours, theirs, theirs / ours


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sides", nargs="+", type=int, default=[512, 3464])
    header = "Side", "Region", "featlab, ms", "scikit-image, ms", "Speed-up"
    print_table(header, speeds(parser.parse_args().sides))


if __name__ == "__main__":
    main()
