# %% by_hand
# wrong: does not count the root
leaves, nodes, depth = 10, 12, 2


# %% count_leaves
# wrong: max <= min + tolerance overflows in uint8 for bright blocks
def count_leaves(image, tolerance):
    if image.size == 1 or image.max() <= image.min() + tolerance:
        return 1
    h = len(image) // 2
    return sum(
        count_leaves(q, tolerance)
        for q in (image[:h, :h], image[:h, h:], image[h:, :h], image[h:, h:])
    )


# %% distance_bugs
# wrong: expands a leaf only when it is the first tree
def distance(a, b):
    if not isinstance(a, tuple) and not isinstance(b, tuple):
        return abs(a - b)
    a = a if isinstance(a, tuple) else (a,) * 4
    b = b if isinstance(b, tuple) else (b,)
    return sum(map(distance, a, b)) / 4


# %% shared_border
# wrong: np.roll wraps round the frame
def shared_border(labels, a, b):
    return sum(
        ((labels == a) & (np.roll(labels, s, ax) == b)).sum() for s in (1, -1) for ax in (0, 1)
    )


# %% island
# wrong: overlooks the path over the bridge
letter = "a"


# %% ventricles
# wrong: only direct children of white matter, so a grey rim hides the ventricles
def find_ventricles(classes):
    regions = fl.relational.connected_regions(classes, min_area=30)
    graph = fl.relational.region_graph(regions, classes)
    tree = fl.relational.containment_tree(graph)
    kind = {r: round(graph.nodes[r]["mean"]) for r in graph}
    return np.isin(
        regions, [d for r in graph if kind[r] == 3 for d in tree.successors(r) if kind[d] == 1]
    )
