"""How well and how fast the object is found in made-up photographs: python benchmarks/finding.py"""

import argparse
import sys
import timeit
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import color, filters, measure

import featlab as fl

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.test_finding import overlap, photograph


def largest_by_otsu(image):
    grey = color.rgb2gray(image) if image.ndim == 3 else image
    light = grey > filters.threshold_otsu(grey)
    regions = measure.label(~light if light.mean() > 0.5 else light)
    return regions == 1 + np.bincount(regions.ravel())[1:].argmax()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--scenes", type=int, default=300)
parser.add_argument("--rows", type=int, nargs="*", default=[384, 3000], help="sizes to time")
options = parser.parse_args()
methods = {"featlab": fl.images.find_object, "scikit-image, Otsu": largest_by_otsu}

scenes = map(photograph, range(1000, 1000 + options.scenes))
scores = [[overlap(find(image), truth) for find in methods.values()] for image, truth in scenes]
for name, column in zip(methods, np.transpose(scores), strict=True):
    print(f"{name}: overlap of 0.9 or more in {np.sum(column >= 0.9)} of {column.size}")
for rows in options.rows:
    image = np.array(Image.fromarray(photograph(1)[0]).resize((rows * 4 // 3, rows)))
    for name, find in methods.items():
        seconds = min(timeit.repeat(lambda: find(image), number=1, repeat=3))  # noqa: B023
        print(f"{name}: {1000 * seconds:.0f} ms at {image.shape[1]} x {rows}")
