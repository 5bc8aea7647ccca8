"""Regions that play the same part in a graph (lesson 09)."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

import networkx as nx

from featlab.validation import as_count


def _numbered(descriptions: Mapping[Any, Hashable]) -> dict[Any, int]:
    """The same number for the same description, so that descriptions stay short."""
    numbers: dict[Hashable, int] = {}
    return {region: numbers.setdefault(d, len(numbers)) for region, d in descriptions.items()}


def refine(graph: nx.Graph, kinds: dict[Any, int]) -> dict[Any, int]:
    """Two regions stay of one kind only if their neighbours' kinds agree too, in any order."""
    return _numbered({r: (kinds[r], *sorted(kinds[n] for n in graph[r])) for r in graph})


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
        numbers, before = refine(graph, numbers), numbers
        if numbers == before:
            break
    groups = defaultdict(list)
    for region, number in numbers.items():
        groups[number].append(region)
    return sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)
