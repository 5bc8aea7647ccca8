"""What the explorers of lessons 09 and 12 share: borders, trees and rankings."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.colors import to_rgba_array

from featlab.classroom.drawing import Panel, colors
from featlab.relational import OUTSIDE, Quadtree
from featlab.validation import Array, BoolArray

MODELS = ("fish", "key", "leaf", "star", "heart", "letter F", "disc")
_DEEPEST_DRAWN = 4


def rgb(names: Sequence[str]) -> Array:
    """A row of three bytes for each colour."""
    return (255 * to_rgba_array(names)[:, :3]).round().astype(np.uint8)


def borders(labels: Array) -> BoolArray:
    """The pixels whose right or lower neighbour is in another region."""
    marks = np.zeros(labels.shape, bool)
    marks[:, :-1] = labels[:, :-1] != labels[:, 1:]
    marks[:-1] |= labels[:-1] != labels[1:]
    return marks


def draw_ranking(
    panel: Panel, values: Mapping[str, float], chosen: str, title: str, x: str, most: float
) -> None:
    """A bar for each name, with one picked out."""
    fills = [colors.BLUE if name == chosen else colors.PALE for name in values]
    panel.bars(range(len(values)), list(values.values()), fills, sideways=True)
    names: dict[float, str] = dict(enumerate(values))
    panel.axes(title, x=x, xlim=(0, most), ylim=(len(values) - 0.4, -0.6), yticks=names)


def draw_blocks(panel: Panel, tree: Quadtree, title: str, **style: Any) -> None:
    """The leaves' values, with a cross on each split block that is large enough to show one."""
    panel.image(tree.to_image(), title, **style)
    cross = np.array([[(0, 0.5), (1, 0.5)], [(0.5, 0), (0.5, 1)]])
    lines = [
        (level.blocks[level.split, None, None, ::-1] + cross) * tree.side(depth) - 0.5
        for depth, level in enumerate(tree.levels[:6])
    ]
    width = 2 if tree.depth <= _DEEPEST_DRAWN else 0.8
    panel.segments(np.concatenate(lines).reshape(-1, 2, 2), colors.ORANGE, width=width)
    # The root's square may reach beyond the image.
    panel.axes(cropped=True)


def _reading_order(blocks: Array, depth: int) -> Array:
    """Where each block starts, from 0 to 1, when quarters are read NW, NE, SW, SE at every depth."""
    bits = blocks[:, :, None] >> np.arange(depth) & 1
    return (2 * bits[:, 0] + bits[:, 1]) @ 4.0 ** (np.arange(depth) - depth)


def blocks_holding(tree: Quadtree, pixel: tuple[int, int]) -> list[BoolArray]:
    """At each depth, which node's block holds this (row, col). Below its leaf, none does."""
    return [
        (level.blocks == np.array(pixel) // tree.side(depth)).all(axis=1)
        for depth, level in enumerate(tree.levels)
    ]


def draw_quadtree(
    panel: Panel, tree: Quadtree, middle_grey: float, pixel: tuple[int, int] | None = None
) -> None:
    """The top of the tree, each parent centred over its children, and the path down to a pixel."""
    levels = tree.levels[: _DEEPEST_DRAWN + 1]
    starts = np.concatenate([_reading_order(level.blocks, d) for d, level in enumerate(levels)])
    depths = np.concatenate([np.full(len(level.split), d) for d, level in enumerate(levels)])
    split = np.concatenate([level.split for level in levels])
    dark = np.concatenate([level.values for level in levels]) < middle_grey
    tips = np.sort(starts[~split | (depths == _DEEPEST_DRAWN)])

    def across(depth: Array) -> Array:
        span = 0.25**depth
        start = starts // span * span
        return (tips.searchsorted(start) + tips.searchsorted(start + span)) / 2 / len(tips)

    nodes = np.column_stack([across(depths), depths])
    above = np.maximum(depths - 1, 0)
    panel.segments(
        np.stack([nodes, np.column_stack([across(above), above])], 1), colors.PALE, width=1
    )
    if pixel:
        path = nodes[np.concatenate(blocks_holding(tree, pixel)[: len(levels)])]
        panel.line(path[:, 0], path[:, 1], colors.SKY, width=6)
    size = float(np.clip(450 / len(tips), 4, 14))
    panel.points(nodes[split, 0], depths[split], colors.ORANGE, "split", size=size)
    for leaves, fill, label in (
        (dark & ~split, colors.INK, "dark leaf"),
        (~dark & ~split, colors.WHITE, "light leaf"),
    ):
        panel.points(
            nodes[leaves, 0], depths[leaves], fill, label, size=size, marker="s", edge=colors.INK
        )
    hidden = tree.n_nodes - len(nodes)
    panel.axes(
        f"The tree, with {hidden:,} more nodes below" if hidden else "The whole tree",
        y="depth",
        xlim=(-0.02, 1.02),
        ylim=(_DEEPEST_DRAWN + 0.3, -0.3),
        yticks={depth: str(depth) for depth in range(_DEEPEST_DRAWN + 1)},
    )


def draw_containment(
    panel: Panel, tree: nx.DiGraph, kinds: Mapping[Any, str], palette: Mapping[str, str]
) -> None:
    """A node for each region, in the colour that the palette gives to its kind."""
    depth = nx.shortest_path_length(tree, OUTSIDE)
    x: dict[Any, float] = {}
    tips = 0
    for node in nx.dfs_postorder_nodes(tree, OUTSIDE):
        below = [x[child] for child in tree[node]]
        x[node] = (below[0] + below[-1]) / 2 if below else tips
        tips += not below
    panel.segments([[(x[n], depth[n]) for n in edge] for edge in tree.edges], colors.GREY, width=1)
    size = float(np.clip(400 / tips, 6, 18))
    for kind, color in palette.items():
        if nodes := [node for node in tree if kinds.get(node) == kind]:
            places = [x[node] for node in nodes], [depth[node] for node in nodes]
            panel.points(*places, color=color, label=kind, size=size, edge=colors.INK)
    panel.text(x[OUTSIDE], 0, OUTSIDE, backing=colors.WHITE)
    deepest = max(depth.values())
    panel.axes(
        "Containment tree", xlim=(-1, tips), ylim=(1.1 * deepest, -0.1 * deepest), boxed=False
    )
