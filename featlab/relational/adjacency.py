"""Cutting an image into regions, and the graph of which ones touch (lessons 09 and 12)."""

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from skimage.measure import label
from skimage.segmentation import watershed
from skimage.util import view_as_blocks

from featlab.images.extent import border
from featlab.shape.runs import find_runs
from featlab.validation import Array, IntArray, as_count, as_image, as_labels, require_at_most

MAX_REGIONS = 500_000
MAX_BORDERS = 2_000_000
_FEWER = "Remove the specks with connected_regions(labels, min_area=20)."


def connected_regions(classes: ArrayLike, min_area: int = 1) -> Array:
    """Number from 0 the 4-connected components of each class. Class 0 counts too.

    A component of fewer than `min_area` pixels is divided among the larger ones around it. The largest
    is always kept.

    >>> connected_regions([[0, 0, 1, 0, 0]]), connected_regions([[0, 0, 1, 0, 0]], min_area=2)
    (array([[0, 0, 1, 2, 2]]), array([[0, 0, 0, 0, 0]]))
    """
    min_area = as_count(min_area, "min_area")
    classes = as_labels(classes).astype(np.int64)
    regions = label(classes, background=-1, connectivity=1) - 1
    areas = np.bincount(regions.ravel())
    specks = (areas < min(min_area, areas.max()))[regions]
    if not specks.any():
        return regions
    class_of = np.empty(len(areas), np.int64)
    class_of[regions] = classes
    # Flooding level ground from the specks' shores gives each pixel to the nearest large region.
    shores = np.where(specks, 0, regions + 1)
    owners = watershed(np.zeros(specks.shape), shores, mask=ndimage.binary_dilation(specks))
    classes[specks] = class_of[owners[specks] - 1]
    return label(classes, background=-1, connectivity=1) - 1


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


def _shared_borders(labels: Array) -> tuple[IntArray, IntArray, IntArray]:
    """Each pair of labels a < b that touch, and the number of pixel sides between them."""
    n, pairs = np.int64(labels.max()) + 1, []
    beside, above = (labels[:, :-1], labels[:, 1:]), (labels[:-1], labels[1:])
    for here, there in (beside, above):
        differ = here != there
        a, b = here[differ], there[differ]
        # One number for each pair, so that np.unique can count them.
        pairs.append(np.minimum(a, b) * n + np.maximum(a, b))
    pair, length = np.unique(np.concatenate(pairs), return_counts=True)
    return pair // n, pair % n, length


def region_graph(labels: ArrayLike, image: ArrayLike | None = None) -> nx.Graph:
    """A node for every label, 0 included, and an edge where two share a pixel side.

    An edge has its `border`, in pixel sides. A node has its `area`, its `centroid` (row, col), its
    `box` (top, left, bottom, right; the last two exclusive), its whole `border`, the part of that
    on the image's `frame`, and with an image its `mean`. Corners do not count as touching.

    >>> graph = region_graph([[1, 1, 2], [1, 3, 2]])
    >>> list(graph.edges(data="border"))
    [(1, 2, 1), (1, 3, 2), (2, 3, 1)]
    """
    regions = as_labels(labels)
    # Summing over runs, not pixels, makes the work follow the length of the borders.
    runs = find_runs(regions.astype(np.int64) + 1)  # Here 0 is a region too.
    names = runs.label - 1
    require_at_most(len(names), MAX_REGIONS, "regions", _FEWER)
    order = np.argsort(runs.row * regions.shape[1] + runs.start)
    owner, row, col = runs.region[order], runs.row[order], runs.start[order]
    widths = runs.stop[order] - col
    numbered = owner.astype(np.int32).repeat(widths).reshape(regions.shape)
    a, b, length = _shared_borders(numbered)
    require_at_most(len(length), MAX_BORDERS, "borders", _FEWER)

    def total(where: Array, weights: Array | None = None) -> Array:
        return np.bincount(where, weights, len(names))

    area = total(owner, widths).astype(int)
    frame = total(border(numbered))
    centroid = [total(owner, widths * at) / area for at in (row, col + (widths - 1) / 2)]
    columns = {
        "area": area.tolist(),
        "centroid": map(tuple, np.transpose(centroid).tolist()),
        "box": map(tuple, runs.boxes().tolist()),
        "border": (frame + total(a, length) + total(b, length)).astype(int).tolist(),
        "frame": frame.tolist(),
    }
    if image is not None:
        if (grey := as_image(image)).shape != regions.shape:
            raise ValueError(
                f"Give the image the labels' shape, {regions.shape}, not {grey.shape}."
            )
        sums = np.add.reduceat(grey.ravel(), row * grey.shape[1] + col, dtype=float)
        columns["mean"] = (total(owner, sums) / area).tolist()

    graph = nx.Graph()
    facts = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    graph.add_nodes_from(zip(names.tolist(), facts, strict=True))
    edges = zip(names[a].tolist(), names[b].tolist(), length.tolist(), strict=True)
    graph.add_weighted_edges_from(edges, weight="border")
    return graph
