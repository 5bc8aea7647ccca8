# %% by_hand
leaves = 10
nodes = 13
depth = 2


# %% count_leaves
def count_leaves(image, tolerance):
    if image.max() - image.min() <= tolerance:
        return 1
    h = len(image) // 2
    return (
        count_leaves(image[:h, :h], tolerance)
        + count_leaves(image[:h, h:], tolerance)
        + count_leaves(image[h:, :h], tolerance)
        + count_leaves(image[h:, h:], tolerance)
    )


# %% distance_bugs
def distance(a, b):
    if not isinstance(a, tuple) and not isinstance(b, tuple):
        return abs(a - b)
    a = a if isinstance(a, tuple) else (a, a, a, a)
    b = b if isinstance(b, tuple) else (b, b, b, b)
    return sum(map(distance, a, b)) / 4


# %% shared_border
def shared_border(labels, a, b):
    left, right, top, bottom = labels[:, :-1], labels[:, 1:], labels[:-1], labels[1:]
    return (
        ((left == a) & (right == b)).sum()
        + ((left == b) & (right == a)).sum()
        + ((top == a) & (bottom == b)).sum()
        + ((top == b) & (bottom == a)).sum()
    )


# %% island
letter = "b"


# %% ventricles
def find_ventricles(classes):
    regions = fl.relational.connected_regions(classes)
    graph = fl.relational.region_graph(regions, classes)
    tree = fl.relational.containment_tree(graph)
    inside = []
    for region in graph:
        if graph.nodes[region]["mean"] == 3:
            for d in nx.descendants(tree, region):
                if graph.nodes[d]["mean"] == 1:
                    inside.append(d)
    return np.isin(regions, inside)
