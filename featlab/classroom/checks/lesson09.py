"""Checks for the exercises of lesson 09, relational features."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from scipy import ndimage

import featlab as fl
from featlab.classroom import (
    Choice,
    Dice,
    Function,
    Judged,
    Mistake,
    Paper,
    Value,
    as_mask,
    compare,
)
from featlab.validation import Array

# Depths and numbers of splits. The answer depends on nothing else.
_SIZES = [
    (depth, splits)
    for depth, most in ((2, 4), (3, 15), (4, 18))
    for splits in range(depth, most + 1)
]


def _tree_on_paper(rows: list[list[int]]) -> tuple[str, Value]:
    tree, pixels = fl.relational.quadtree(rows), len(rows) ** 2
    leaves, nodes, depth = tree.n_leaves, tree.n_nodes, tree.depth
    mistakes = [
        Mistake((leaves, nodes - 1, depth), "The root is a node too."),
        Mistake((leaves, nodes, depth + 1), "The root is at depth 0, and its children at depth 1."),
        Mistake(
            (pixels, (4 * pixels - 1) // 3, depth),
            "A block that is all one value is not split again.",
        ),
    ]

    def in_fours(items: list[str], near: str, far: str) -> str:
        return far.join(near.join(items[i : i + 4]) for i in range(0, len(items), 4))

    lines = [in_fours(list(map(str, row)), " ", "   ") for row in rows]
    return "```text\n" + in_fours(lines, "\n", "\n\n") + "\n```", Value(
        (leaves, nodes, depth),
        mistakes,
        "Split the image in four, then split again each block that holds both values.",
        parts=("leaves", "nodes", "depth"),
    )


def _draw_image(dice: Dice) -> tuple[list[list[int]]]:
    depth, splits = dice.choice(_SIZES)
    image, leaves = np.zeros((2**depth, 2**depth), int), [(0, 0, 2**depth)]
    for count in range(splits):
        # The first splits go straight down to single pixels.
        options = leaves[-4:] if count < depth else [leaf for leaf in leaves if leaf[2] > 1]
        top, left, side = dice.choice(options)
        leaves.remove((top, left, side))
        half = side // 2
        values = np.reshape(dice.sample([0, 0, 0, 1, 1, 1], 4), (2, 2))
        image[top : top + side, left : left + side] = values.repeat(half, 0).repeat(half, 1)
        leaves += [(top + row, left + col, half) for row in (0, half) for col in (0, half)]
    return (image.tolist(),)


by_hand = Paper(
    "lesson09.by_hand",
    _tree_on_paper,
    numbers=([[1, 1, 0, 0], [1, 1, 0, 1], [0, 0, 1, 0], [0, 0, 1, 1]],),
    draw=_draw_image,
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
            "A block whose max − min equals the tolerance stays whole: use <=.",
        ),
    ],
    forbid=[fl.relational.quadtree],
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
    return sum(map(partial(_distance, parts=parts, copies=copies), a, b, strict=False)) / parts


distance_bugs = Function(
    _distance,
    _tree_pairs,
    [
        Mistake(
            partial(_distance, parts=2),
            "One bug is fixed. Now: what fraction of a block's area is a quarter?",
        ),
        Mistake(
            partial(_distance, copies=1),
            "One bug is fixed. Now: when a leaf meets a split block, how many quarters are compared?",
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
            "np.roll wraps around, so that opposite edges of the image touch. Use slices.",
        ),
        Mistake(
            lambda labels, a, b: np.sum((labels == a) & ndimage.binary_dilation(labels == b)),
            "You count pixels. Count pixel sides: one pixel can touch a region on several sides.",
        ),
    ],
    forbid=[fl.relational.region_graph],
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
    yield "a head that is rotated and off centre", np.pad(head.T, ((70, 0), (0, 50)))
    cyst = head.copy()
    cyst[47:50, 14:16], cyst[46:51, 16:17] = 1, 2
    cyst[44:53, 8:14], cyst[[46, 50], 14:16] = 2, 2
    yield "a head with a drop of fluid in its outer grey matter", cyst
    rim = ndimage.binary_dilation(_find_ventricles(head), np.ones((3, 3))) & (head == 3)
    yield "a head whose ventricles have a rim of grey matter", np.where(rim, 2, head)


def _ventricle_objection(find_ventricles: Any) -> str | None:
    for name, classes in _heads():
        found = as_mask(find_ventricles(classes.copy()), classes.shape)
        truth = _find_ventricles(classes)
        compare(found, truth, "mask", over=classes / 3)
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
