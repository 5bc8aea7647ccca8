"""Two ways to cut an image into numbered regions (lessons 09 and 12)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from skimage.measure import label
from skimage.segmentation import watershed
from skimage.util import view_as_blocks

from featlab.validation import Array, as_count, as_image, as_labels


def _components(classes: Array) -> Array:
    return label(classes, background=-1, connectivity=1) - 1


def connected_regions(classes: ArrayLike, min_area: int = 1) -> Array:
    """Number from 0 the 4-connected components of each class. Class 0 counts too.

    A component of fewer than `min_area` pixels is divided among the larger ones around it. The largest
    is always kept.

    >>> connected_regions([[0, 0, 1, 0, 0]]), connected_regions([[0, 0, 1, 0, 0]], min_area=2)
    (array([[0, 0, 1, 2, 2]]), array([[0, 0, 0, 0, 0]]))
    """
    min_area = as_count(min_area, "min_area")
    classes = as_labels(classes).astype(np.int64)
    regions = _components(classes)
    areas = np.bincount(regions.ravel())
    specks = (areas < min(min_area, int(areas.max())))[regions]
    if not specks.any():
        return regions
    class_of = np.empty(len(areas), np.int64)
    class_of[regions] = classes
    # Flooding level ground from the specks' shores gives each pixel to the nearest large region.
    shores = np.where(specks, 0, regions + 1)
    owners = watershed(np.zeros(specks.shape), shores, mask=ndimage.binary_dilation(specks))
    classes[specks] = class_of[owners[specks] - 1]
    return _components(classes)


def oversegment(image: ArrayLike, count: int = 400) -> Array:
    """About `count` regions, numbered from 0, whose borders follow the image's strong edges.

    The flattest pixel in each square of a grid is a seed. The seeds flood the gradient, lowest
    ground first, until they meet on its ridges: a watershed.

    >>> oversegment([[0, 0, 9, 9, 9, 9]] * 3, 2)[0].tolist()
    [0, 0, 1, 1, 1, 1]
    """
    grey = as_image(image).astype(float)
    area = grey.size / as_count(count, "count")
    # In a thin image the squares become rectangles, so that their number is still about right.
    side = max(1, round(max(area**0.5, area / min(grey.shape))))
    height, width = (min(side, length) for length in grey.shape)
    gradient = ndimage.gaussian_gradient_magnitude(grey, np.clip(side / 12, 0.5, 8))
    margins = (0, -len(grey) % height), (0, -grey.shape[1] % width)
    cells = view_as_blocks(np.pad(gradient, margins, constant_values=np.inf), (height, width))
    down, across = np.divmod(cells.reshape(*cells.shape[:2], -1).argmin(axis=2), width)
    row, col = np.indices(down.shape)
    seeds = np.zeros(grey.shape, np.int64)
    seeds[row * height + down, col * width + across] = 1 + row * down.shape[1] + col
    return watershed(gradient, seeds) - 1
