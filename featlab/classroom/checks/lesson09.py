"""Checks for the exercises of lesson 09, relational features."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from scipy import ndimage

import featlab as fl
from featlab.classroom import Choice, Function, Judged, Mistake, Value
from featlab.validation import Array

by_hand = Value(
    (10, 13, 2),
    [
        Mistake((10, 12, 2), "The root is a node too."),
        Mistake((10, 13, 3), "Depth counts the cuts, so the root is at depth 0."),
        Mistake((16, 21, 2), "A quarter that is all one value is not cut again."),
    ],
    "Cut the image in four, then cut again each quarter that holds both values.",
    parts=("leaves", "nodes", "depth"),
)


def _squares() -> Iterator[tuple[Array, int]]:
    yield np.array([[0, 5], [5, 0]], np.uint8), 5
    yield np.array([[0, 5], [5, 0]], np.uint8), 4
    yield np.array([[1, 1, 0, 0], [1, 1, 0, 1], [0, 0, 1, 0], [0, 0, 1, 1]], np.uint8), 0
    yield from ((fl.sample("camera")[::16, ::16], tolerance) for tolerance in (10, 60, 150))


count_leaves = Function(
    lambda image, tolerance: fl.relational.quadtree(image, tolerance).n_leaves,
    _squares,
    [
        Mistake(
            lambda image, tolerance: fl.relational.quadtree(image, tolerance).n_nodes,
            "You count every node. A block that is split is not a leaf, so add nothing for it.",
        ),
        Mistake(
            lambda image, t: fl.relational.quadtree(image, t - 1).n_leaves if t else image.size,
            "A block whose spread equals the tolerance stays whole: use <=.",
        ),
    ],
    forbid=[fl.relational.split_blocks],
)


def _tree_pairs() -> Iterator[tuple[Any, Any]]:
    yield (1, 0, 1, 1), (1, 0, 0, 1)
    yield 0, (1, 1, (0, 1, 0, 0), 1)
    yield (0, (1, 0, 0, 0), 1, 1), 1
    trees = [fl.relational.shape_tree(fl.phantoms.silhouette(n, 64), 3) for n in ("key", "star")]
    yield trees[0], trees[1]


def _distance(a: Any, b: Any, *, parts: int = 4, copies: int = 4) -> float:
    if not isinstance(a, tuple) and not isinstance(b, tuple):
        return abs(a - b)
    a, b = (tree if isinstance(tree, tuple) else (tree,) * copies for tree in (a, b))
    return sum(map(partial(_distance, parts=parts, copies=copies), a, b)) / parts


distance_bugs = Function(
    _distance,
    _tree_pairs,
    [
        Mistake(
            partial(_distance, parts=2), "One is mended. Now: how much of a block is a quarter?"
        ),
        Mistake(
            partial(_distance, copies=1),
            "One is mended. Now: when a leaf meets a split block, how many quarters are compared?",
        ),
    ],
    forbid=[fl.relational.tree_distance],
    starter=partial(_distance, parts=2, copies=1),
)


def _label_images() -> Iterator[tuple[Array, int, int]]:
    yield np.array([[1, 1, 2], [1, 3, 2]]), 1, 3
    yield np.array([[2, 1, 3], [1, 3, 2]]), 1, 2
    yield np.array([[1, 0], [0, 2]]), 1, 2
    rng = np.random.default_rng(9)
    yield from ((rng.integers(0, 4, (n, n + 3)), 3, 1) for n in (5, 12))


def _followed_by(labels: Array, a: int, b: int) -> int:
    """How often b is directly to the right of a."""
    return int(np.sum((labels[:, :-1] == a) & (labels[:, 1:] == b)))


def _border(labels: Array, a: int, b: int) -> int:
    return sum(
        _followed_by(view, *pair) for view in (labels, labels.T) for pair in ((a, b), (b, a))
    )


shared_border = Function(
    _border,
    _label_images,
    [
        Mistake(
            lambda labels, a, b: _followed_by(labels, a, b) + _followed_by(labels.T, a, b),
            "You count a to the left of b and above it. Count the other order too.",
        ),
        Mistake(
            lambda labels, a, b: _followed_by(labels, a, b) + _followed_by(labels, b, a),
            "You count pixels that are side by side. Count those one above the other too.",
        ),
        Mistake(
            lambda labels, a, b: sum(
                int(np.sum((labels == a) & (np.roll(labels, shift, axis) == b)))
                for shift in (1, -1)
                for axis in (0, 1)
            ),
            "np.roll wraps round, so that opposite edges of the image touch. Use slices.",
        ),
    ],
    forbid=[fl.relational.shared_borders],
)

island = Choice(
    "b",
    {
        "a": "A path can now leave the island by the bridge, without touching the lake.",
        "b": "Lake, bridge and island can each be reached without the others, but not without the park.",
        "c": "A path can leave the island by the lake, without touching the bridge.",
        "d": "Every path from the island to the frame still has to cross the park.",
    },
)


def _find_ventricles(classes: Array, within: Any = nx.descendants) -> Array:
    regions = fl.relational.connected_regions(classes)
    graph = fl.relational.region_graph(regions, classes)
    tree, tissue = fl.relational.containment_tree(graph), dict(graph.nodes(data="mean"))
    held = [r for white in graph if tissue[white] == 3 for r in within(tree, white)]
    return np.isin(regions, held) & (classes == 1)


def _heads() -> Iterator[tuple[str, Array]]:
    head = fl.phantoms.head(96).labels
    yield "the phantom", head
    yield "a head that is turned and off centre", np.pad(head.T, ((70, 0), (0, 50)))
    cyst = head.copy()
    cyst[47:50, 14:16], cyst[46:51, 16:17] = 1, 2
    cyst[44:53, 8:14], cyst[[46, 50], 14:16] = 2, 2
    yield "a head with a drop of fluid in its outer grey matter", cyst
    rim = ndimage.binary_dilation(_find_ventricles(head), np.ones((3, 3))) & (head == 3)
    yield "a head whose ventricles have a rim of grey matter", np.where(rim, 2, head)


def _ventricle_objection(find_ventricles: Any) -> str | None:
    for name, classes in _heads():
        found, truth = np.asarray(find_ventricles(classes.copy())), _find_ventricles(classes)
        if found.shape != classes.shape or found.dtype != bool:
            return "Return a boolean mask of the same shape as the classes."
        if (found & (classes != 1)).any():
            return f"On {name}, your mask holds tissue that is not fluid."
        if (found & ~truth).any():
            return f"On {name}, your mask holds fluid that is not inside the white matter."
        if (truth & ~found).any():
            return f"On {name}, your mask misses some of the ventricles."
    return None


def _all_but_the_first_fluid(classes: Array) -> Array:
    regions = fl.relational.connected_regions(classes)
    return (classes == 1) & (regions != regions[classes == 1][0])


ventricles = Judged(
    _ventricle_objection,
    _find_ventricles,
    [
        Mistake(lambda classes: classes == 1, "not inside the white matter"),
        Mistake(_all_but_the_first_fluid, "a drop of fluid"),
        Mistake(partial(_find_ventricles, within=nx.neighbors), "a rim of grey"),
        Mistake(lambda classes: classes == 3, "not fluid"),
    ],
)
