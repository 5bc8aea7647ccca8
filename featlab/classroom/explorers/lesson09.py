"""Explorers for lesson 09, relational features."""

from functools import cache, partial

import networkx as nx
import numpy as np

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Explorer,
    ImageChoice,
    OwnImage,
    ShapeChoice,
    choice,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.diagrams import (
    MODELS,
    draw_blocks,
    draw_containment,
    draw_quadtree,
    draw_ranking,
    rgb,
)
from featlab.relational import Nested
from featlab.validation import Array


def _small_shapes() -> Array:
    image = np.full((8, 8), 230, np.uint8)
    image[4:, :4], image[2:4, 2:6], image[5, 5], image[:2, 6:] = 20, 20, 120, 190
    return image


def quadtree(image: OwnImage = None) -> Explorer:
    """The blocks and the tree, as the tolerance changes."""

    def draw(panels: list[Panel], image: Array, tolerance: int) -> Numbers:
        tree = fl.relational.quadtree(image, tolerance)
        panels[0].image(image, "Image")
        draw_blocks(panels[1], tree, "Blocks")
        draw_quadtree(panels[2], tree, 128)
        return {
            "pixels": image.size,
            "leaves": tree.n_leaves,
            "nodes": tree.n_nodes,
            "depth": tree.depth,
            "largest error": np.abs(tree.to_image().astype(int) - image).max(),
        }

    samples = {
        "camera": lambda: fl.sample("camera")[::4, ::4],
        "8×8 pattern": _small_shapes,
        "head phantom": lambda: fl.phantoms.head(128).image,
        "coins": lambda: fl.sample("coins")[::3, ::3],
        "gravel": lambda: fl.sample("gravel")[::4, ::4],
    }
    return Explorer(
        draw,
        panels=[[1, 1, 1.6]],
        image=ImageChoice(samples, image, side=128),
        tolerance=slider("tolerance", 0, 255, 100, 5),
    )


@cache
def _model(name: str, depth: int) -> tuple[Array, Nested]:
    grid = fl.relational.fit_square(fl.phantoms.silhouette(name, 128), depth)
    return grid, fl.relational.quadtree(grid).nested()


def tree_matching(mask: OwnImage = None) -> Explorer:
    """A turned shape's quadtree against those of seven stored shapes."""

    def draw(panels: list[Panel], mask: Array, angle: int, depth: int) -> Numbers:
        grid = fl.relational.fit_square(fl.phantoms.pose(mask, 160, angle=angle), depth)
        tree = fl.relational.quadtree(grid)
        nested = tree.nested()
        distance = {n: fl.relational.tree_distance(nested, _model(n, depth)[1]) for n in MODELS}
        best = min(distance, key=distance.__getitem__)
        draw_blocks(panels[0], tree, "The shape's blocks", limits=(0, 1))
        panels[1].image(_model(best, depth)[0], f"Nearest model: {best}")
        panels[1].overlay(grid != _model(best, depth)[0], colors.RED, 0.8, "they disagree")
        draw_ranking(panels[2], distance, best, "Tree distance", "share of the square", 0.8)
        return {"leaves": tree.n_leaves, "nearest": best, "distance": f"{distance[best]:.3f}"}

    def bent(name: str) -> Array:
        return fl.phantoms.silhouette(name, 160, wobble=0.06, seed=1)

    samples = {f"bent {name}": partial(bent, name) for name in MODELS[:6]}
    return Explorer(
        draw,
        mask=ShapeChoice(mask, samples, side=256),
        angle=slider("turn, degrees", 0, 180, 0, 5),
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


def adjacency() -> Explorer:
    """A scene, its region graph, and all that is true of one of its parts."""
    parts = fl.phantoms.HOUSE_PARTS
    paint = rgb(_PART_COLORS)

    def draw(panels: list[Panel], part: int, sun: float) -> Numbers:
        scene, diagram, words = panels
        labels = fl.phantoms.house_scene(sun)
        graph = fl.relational.region_graph(labels)
        scene.image(paint.take(labels, axis=0), "Scene")
        diagram.segments(_PART_PLACES[np.array(graph.edges)], colors.PALE, width=2)
        diagram.segments(_PART_PLACES[np.array(list(graph.edges(part)))], colors.INK, width=3)
        for a, b, border in graph.edges(data="border"):
            x, y = (_PART_PLACES[a] + _PART_PLACES[b]) / 2
            diagram.text(x, y, str(border), backing=colors.WHITE)
        for node, (x, y) in enumerate(_PART_PLACES):
            name, fill = parts[node], _PART_COLORS[node]
            diagram.text(x, y, name, size=19, bold=node == part, backing=fill)
        diagram.axes("Graph, with border lengths", xlim=(-0.5, 5.3), ylim=(-0.3, 3.3), boxed=False)
        facts = [
            f"{relation}: {', '.join(parts[other] for other in others)}"
            for relation, others in fl.relational.relations(graph, part).items()
            if others
        ]
        words.paragraph("\n".join(facts), f"The {parts[part]} is…")
        region = graph.nodes[part]
        return {
            "area": region["area"],
            "neighbours": graph.degree[part],
            "whole border": region["border"],
            "of that, on the frame": region["frame"],
        }

    return Explorer(
        draw,
        part=choice("region", {name: number for number, name in enumerate(parts)}, 1),
        sun=slider("sunrise to sunset", 0.0, 1.0, 0.2, 0.02),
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
            "their area": sum(tree.nodes[region]["area"] for region in ventricles),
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
        kinds = {region: "no twin" if is_die[region] else "table or pip" for region in graph}
        palette = {"table or pip": colors.INK, "no twin": colors.WHITE}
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
