"""Explorers for lesson 09, relational features."""

from functools import cache, partial
from itertools import combinations

import networkx as nx
import numpy as np

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Explorer,
    ImageChoice,
    OwnImage,
    ShapeChoice,
    State,
    Yours,
    choice,
    reduce,
    remember,
    run_yours,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.diagrams import (
    MODELS,
    blocks_holding,
    draw_blocks,
    draw_containment,
    draw_quadtree,
    draw_ranking,
    rgb,
)
from featlab.relational import Nested, Quadtree
from featlab.validation import Array


def _small_shapes() -> Array:
    image = np.full((8, 8), 230, np.uint8)
    image[4:, :4], image[2:4, 2:6], image[5, 5], image[:2, 6:] = 20, 20, 120, 190
    return image


@remember
def _tree(image: Array, tolerance: int) -> tuple[Quadtree, int]:
    """The tree, and the largest error of the image that it gives back."""
    tree = fl.relational.quadtree(image, tolerance)
    return tree, int(np.abs(tree.to_image().astype(int) - image).max())


def quadtree(image: OwnImage = None) -> Explorer:
    """The blocks and the tree as the tolerance changes, with the path to any leaf."""

    def draw(
        panels: list[Panel], image: Array, tolerance: int, place: tuple[float, float]
    ) -> Numbers:
        tree, error = _tree(image, tolerance)
        row, col = np.clip(np.round(place), 0, np.subtract(image.shape, 1)).astype(int).tolist()
        depth = sum(bool(held.any()) for held in blocks_holding(tree, (row, col))) - 1
        side = tree.side(depth)
        top, left = row // side * side, col // side * side
        leaf = image[top : top + side, left : left + side]
        panels[0].image(image, "Image")
        draw_blocks(panels[1], tree, "Blocks")
        corners = np.array([[0, 0, 1, 1, 0], [0, 1, 1, 0, 0]]).T * leaf.shape + (top, left) - 0.5
        for panel in panels[:2]:
            panel.line(corners[:, 1], corners[:, 0], colors.SKY, width=4)
        draw_quadtree(panels[2], tree, 128, (row, col))
        return {
            "pixels shown": image.size,
            "leaves": tree.n_leaves,
            "nodes": tree.n_nodes,
            "largest error": f"{error} of 255",
            "blue leaf's depth": depth,
            "its max − min": f"{np.ptp(leaf)} of 255",
        }

    samples = {
        "ct_spine": lambda: fl.sample("ct_spine"),
        "mr_head": lambda: reduce(fl.sample("mr_head"), 128),
        "8×8 pattern": _small_shapes,
        "head phantom": lambda: fl.phantoms.head(128).image,
        "camera": lambda: reduce(fl.sample("camera"), 128),
    }
    return Explorer(
        draw,
        panels=[[1, 1, 1.6]],
        image=ImageChoice(samples, image, side=128, crop=True),
        tolerance=slider("tolerance", 0, 255, 70, 5),
        place=State((110, 110)),
    ).on_hover(1, lambda x, y: {"place": (y, x)}, "Point at a block to see its path in the tree.")


@cache
def _model(name: str, depth: int) -> tuple[Array, Nested]:
    grid = fl.relational.fit_square(fl.phantoms.silhouette(name, 128), depth)
    return grid, fl.relational.quadtree(grid).nested()


def tree_matching(mask: OwnImage = None) -> Explorer:
    """A rotated shape's quadtree against those of seven stored shapes."""

    def draw(panels: list[Panel], mask: Array, angle: int, depth: int) -> Numbers:
        grid = fl.relational.fit_square(fl.phantoms.pose(mask, 160, angle=angle), depth)
        tree = fl.relational.quadtree(grid)
        nested = tree.nested()
        distance = {n: fl.relational.tree_distance(nested, _model(n, depth)[1]) for n in MODELS}
        best = min(distance, key=distance.__getitem__)
        draw_blocks(panels[0], tree, "The shape's blocks", limits=(0, 1))
        panels[1].image(_model(best, depth)[0], f"Nearest model: {best}")
        panels[1].overlay(grid != _model(best, depth)[0], colors.RED, 0.8, "they disagree")
        draw_ranking(panels[2], distance, best, "Tree distance", "fraction of the square", 1)
        return {"leaves": tree.n_leaves, "nearest": best, "distance": f"{distance[best]:.3f}"}

    def bent(name: str) -> Array:
        return fl.phantoms.silhouette(name, 160, wobble=0.06, seed=1)

    samples = {f"bent {name}": partial(bent, name) for name in MODELS[:6]}
    return Explorer(
        draw,
        mask=ShapeChoice(mask, samples, side=256),
        angle=slider("rotation, degrees", 0, 180, 0, 5),
        depth=slider("depth", 1, 5, 4),
    )


_PART_COLORS = (
    colors.SKY,
    colors.YELLOW,
    colors.GREEN,
    colors.RED,
    colors.PALE,
    colors.ORANGE,
    colors.PINK,
)
_PART_PLACES = np.array([(1, 2), (0, 1.1), (1, 0), (3.1, 3), (3.1, 1.5), (3.1, 0), (4.6, 2.3)])


def _draw_graph(panel: Panel, graph: nx.Graph, part: int, title: str) -> None:
    panel.segments(_PART_PLACES[np.array(graph.edges, int)], colors.PALE, width=2)
    panel.segments(_PART_PLACES[np.array(list(graph.edges(part)), int)], colors.INK, width=3)
    for a, b, border in graph.edges(data="border"):
        x, y = (_PART_PLACES[a] + _PART_PLACES[b]) / 2
        panel.text(x, y, f"{border:g}", backing=colors.WHITE)
    for node, (x, y) in enumerate(_PART_PLACES):
        name, fill = fl.phantoms.HOUSE_PARTS[node], _PART_COLORS[node]
        panel.text(x, y, name, size=19, bold=node == part, backing=fill)
    panel.axes(title, xlim=(-0.5, 5.3), ylim=(-0.3, 3.3), boxed=False)


def adjacency(yours: Yours = None) -> Explorer:
    """A scene, its region graph, and one region's relations. `yours(labels, a, b)` is a border."""
    parts, paint = fl.phantoms.HOUSE_PARTS, rgb(_PART_COLORS)
    sun = slider("sunrise to sunset", 0.0, 1.0, 0.2, 0.02)

    @remember
    def scene(sun: float) -> tuple[Array, nx.Graph]:
        # A student's loops get a coarser scene.
        step = 1 if yours is None else 2
        labels = fl.phantoms.house_scene(sun)[::step, ::step]
        return labels, fl.relational.region_graph(labels)

    @remember
    def your_graph(sun: float) -> nx.Graph:
        graph = nx.empty_graph(len(parts))
        for a, b in combinations(range(len(parts)), 2):
            if border := run_yours(yours, scene(sun)[0], a, b, like=0):
                graph.add_edge(a, b, border=border)
        return graph

    def draw(panels: list[Panel], part: int, sun: float) -> Numbers:
        labels, graph = scene(sun)
        panels[0].image(paint.take(labels, axis=0), "Scene")
        _draw_graph(panels[1], graph, part, "Graph, with border lengths")
        if yours is None:
            facts = [
                f"{relation}: {', '.join(parts[other] for other in others)}"
                for relation, others in fl.relational.relations(graph, part).items()
                if others
            ]
            panels[2].paragraph("\n".join(facts), f"The {parts[part]} is…")
        else:
            _draw_graph(panels[2], your_graph(sun), part, "With your function")
        region = graph.nodes[part]
        return {
            "area": region["area"],
            "neighbours": graph.degree[part],
            "whole border": region["border"],
            "border on the frame": region["frame"],
        }

    return Explorer(
        draw, part=choice("region", {name: number for number, name in enumerate(parts)}, 1), sun=sun
    ).on_drag(
        0, lambda x, y: {"part": int(scene(sun.value)[0][round(y), round(x)])}, "Press on a region."
    )


_TISSUES = {
    "background": colors.INK,
    "fluid": colors.SKY,
    "grey": colors.GREY,
    "white": colors.WHITE,
    "ventricle": colors.ORANGE,
}
_BACKGROUND_BELOW, _MOST_REGIONS = 30, 500


def containment(image: OwnImage = None) -> Explorer:
    """The containment tree of a thresholded head. Fluid within white matter is a ventricle."""
    paint = rgb(list(_TISSUES.values()))

    def draw(panels: list[Panel], image: Array, grey: int, white: int, min_area: int) -> Numbers:
        classes = np.digitize(np.arange(256), [_BACKGROUND_BELOW, grey, white]).take(image)
        regions = fl.relational.connected_regions(classes, min_area)
        if (count := int(regions.max()) + 1) > _MOST_REGIONS:
            raise BadSetting(f"{count:,} regions are too many to draw. Raise the smallest area.")
        tree = fl.relational.containment_tree(fl.relational.region_graph(regions))
        votes = np.bincount((4 * regions + classes).ravel(), minlength=4 * count)
        tissue = votes.reshape(count, 4).argmax(axis=1)
        within_white = {r for w in np.flatnonzero(tissue == 3) for r in nx.descendants(tree, w)}
        ventricles = [region for region in within_white if tissue[region] == 1]
        tissue[ventricles] = 4
        panels[0].image(image, "Image")
        panels[1].image(paint[tissue].take(regions, axis=0), "Regions")
        names = list(_TISSUES)
        draw_containment(panels[2], tree, {r: names[t] for r, t in enumerate(tissue)}, _TISSUES)
        return {
            "regions": count,
            "depth of the tree": max(nx.shortest_path_length(tree, fl.relational.OUTSIDE).values()),
            "ventricles": len(ventricles),
            "their area, as shown": sum(tree.nodes[region]["area"] for region in ventricles),
        }

    samples = {
        "head phantom": lambda: fl.phantoms.head(160).image,
        "with its skull": lambda: fl.phantoms.head(160, skull=True).image,
        "with more noise": lambda: fl.phantoms.head(160, noise=16).image,
    }
    return Explorer(
        draw,
        panels=[[1, 1, 1.7]],
        image=ImageChoice(samples, image, side=256),
        grey=slider("grey from", 50, 150, 105, 5),
        white=slider("white from", 150, 230, 175, 5),
        min_area=slider("smallest area", 1, 60, 30),
    )


def patterns() -> Explorer:
    """Dice with the same number of pips have the same subtree, however they are bent."""

    def draw(panels: list[Panel], throw: int, bend: float) -> Numbers:
        pips = tuple(np.random.default_rng(throw).integers(1, 7, 6).tolist())
        mask = fl.phantoms.dice(pips, bend=bend, seed=throw)
        # A sharp corner can leave a pixel that touches its die only diagonally.
        regions = fl.relational.connected_regions(mask, min_area=5)
        graph = fl.relational.region_graph(regions, mask)
        tree = fl.relational.containment_tree(graph)
        is_die = {region: mean > 0.5 for region, mean in graph.nodes(data="mean")}
        groups = [g for g in fl.relational.repeated_patterns(tree, is_die) if is_die[g[0]]]
        kinds = {region: "no match" if is_die[region] else "table or pip" for region in graph}
        palette = {"table or pip": colors.INK, "no match": colors.WHITE}
        for group, color in zip(groups, colors.CLASSES, strict=False):
            name = f"{len(group)} dice show {tree.out_degree[group[0]]}"
            kinds |= dict.fromkeys(group, name)
            palette[name] = color
        paint = rgb([palette[kinds[r]] for r in graph])
        panels[0].image(paint.take(regions, axis=0), "Dice, coloured by pattern")
        draw_containment(panels[1], tree, kinds, palette)
        found = sorted(tree.out_degree[region] for region in graph if is_die[region])
        return {
            "thrown": " ".join(map(str, sorted(pips))),
            "read from the tree": " ".join(map(str, found)),
        }

    return Explorer(
        draw,
        panels=[[1, 1.4]],
        throw=slider("throw", 1, 30, 3),
        bend=slider("ripple, pixels", 0.0, 8.0, 0.0, 0.5),
    )
