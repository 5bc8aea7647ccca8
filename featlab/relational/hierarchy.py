"""What a region graph tells: what is inside or beside what, and what repeats (lesson 09)."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

import networkx as nx

from featlab.validation import as_count

OUTSIDE = "outside"


def containment_tree(graph: nx.Graph) -> nx.DiGraph:
    """From a region graph, a tree rooted at OUTSIDE with an arrow to each region from its container.

    A region is inside another if every path from it to the image's frame passes through that
    other. Its container is the innermost such region. Nodes keep their attributes (lesson 09).

    >>> from featlab.relational import region_graph
    >>> list(containment_tree(region_graph([[1, 1, 1, 3], [1, 2, 1, 3], [1, 1, 1, 3]])).edges)
    [('outside', 1), ('outside', 3), (1, 2)]
    """
    if not isinstance(graph, nx.Graph) or graph.is_directed():
        raise TypeError("This needs a region graph. Make one with region_graph(labels).")
    paths = nx.Graph(graph.edges)
    paths.add_edges_from((OUTSIDE, region) for region, frame in graph.nodes(data="frame") if frame)
    steps = nx.shortest_path_length(paths, OUTSIDE) if OUTSIDE in paths else {}
    if len(steps) != len(graph) + 1:
        raise ValueError("Some regions have no path to the frame. Use the whole region_graph.")
    container = {}
    # No one region can cut such a group apart, and the only way into it is by its outermost.
    for group in nx.biconnected_components(paths):
        gate = min(group, key=steps.__getitem__)
        container.update(dict.fromkeys(group - {gate}, gate))
    tree = nx.DiGraph()
    tree.add_node(OUTSIDE)
    tree.add_nodes_from(graph.nodes(data=True))
    tree.add_edges_from((container[region], region) for region in graph)
    return tree


def relations(graph: nx.Graph, region: Any) -> dict[str, list[Any]]:
    """For each relation, the regions b of which "`region` is <relation> b" is true.

    "Left of" means that every pixel of the region is to the left of every pixel of b, and likewise
    "right of", "above" and "below". "Inside" and "around" follow the containment tree, to any depth.

    >>> from featlab.relational import region_graph
    >>> found = relations(region_graph([[1, 2, 3], [4, 4, 4]]), 1)
    >>> found["adjacent to"], found["left of"], found["above"]
    ([2, 4], [2, 3], [4])
    """
    tree = containment_tree(graph)
    if region not in graph:
        raise ValueError(f"There is no region {region!r}. Choose one of the graph's nodes.")
    top, left, bottom, right = graph.nodes[region]["box"]
    boxes = graph.nodes(data="box")
    holders, held = nx.ancestors(tree, region), nx.descendants(tree, region)
    return {
        "adjacent to": [b for b in graph if graph.has_edge(region, b)],
        "left of": [b for b, (_, its_left, _, _) in boxes if right <= its_left],
        "right of": [b for b, (_, _, _, its_right) in boxes if left >= its_right],
        "above": [b for b, (its_top, _, _, _) in boxes if bottom <= its_top],
        "below": [b for b, (_, _, its_bottom, _) in boxes if top >= its_bottom],
        "inside": [b for b in graph if b in holders],
        "around": [b for b in graph if b in held],
    }


def _numbered(descriptions: Mapping[Any, Hashable]) -> dict[Any, int]:
    """The same number for the same description, so that descriptions stay short."""
    numbers: dict[Hashable, int] = {}
    return {region: numbers.setdefault(d, len(numbers)) for region, d in descriptions.items()}


def repeated_patterns(
    graph: nx.Graph, kinds: Mapping[Any, Hashable] | None = None, *, reach: int = 1
) -> list[list[Any]]:
    """Groups of two or more regions whose surroundings look alike for `reach` steps, largest first.

    In a region graph the surroundings are a region's neighbours; in a containment tree they are
    its contents. `kinds` gives regions a class, such as a tissue, that must agree as well.

    >>> repeated_patterns(nx.path_graph(5))
    [[1, 2, 3], [0, 4]]
    >>> repeated_patterns(nx.path_graph(5), reach=2)
    [[0, 4], [1, 3]]
    """
    if not isinstance(graph, nx.Graph):
        raise TypeError("This needs a graph. Make one with region_graph(labels).")
    if not isinstance(kinds, Mapping | None):
        raise TypeError("kinds must be a dictionary, {region: its class}.")
    numbers = _numbered({region: (kinds or {}).get(region) for region in graph})
    for _ in range(as_count(reach, "reach", 0)):
        # Colour refinement: two regions stay alike only if their neighbours are alike too.
        around = {r: (numbers[r], *sorted(numbers[n] for n in graph[r])) for r in graph}
        numbers, before = _numbered(around), numbers
        if numbers == before:
            break
    groups = defaultdict(list)
    for region, number in numbers.items():
        groups[number].append(region)
    return sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)
