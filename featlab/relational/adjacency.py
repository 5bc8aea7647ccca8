"""The region adjacency graph: which regions touch, and along how much border (lesson 09)."""

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from featlab.images.extent import border
from featlab.shape.runs import find_runs
from featlab.validation import Array, IntArray, as_image, as_labels, require_at_most

MAX_REGIONS = 500_000
MAX_BORDERS = 2_000_000
_FEWER = "Remove the specks with connected_regions(labels, min_area=20)."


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
        grey = as_image(image)
        if grey.shape != regions.shape:
            raise ValueError(
                f"The labels have shape {regions.shape} but the image has shape {grey.shape}. "
                "Make them the same."
            )
        sums = np.add.reduceat(grey.ravel(), row * grey.shape[1] + col, dtype=float)
        columns["mean"] = (total(owner, sums) / area).tolist()

    graph = nx.Graph()
    facts = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    graph.add_nodes_from(zip(names.tolist(), facts, strict=True))
    edges = zip(names[a].tolist(), names[b].tolist(), length.tolist(), strict=True)
    graph.add_weighted_edges_from(edges, weight="border")
    return graph
