# %% by_hand
splits = 3
leaves, nodes, depth = 1 + 3 * splits, 1 + 4 * splits, np.log2(4)


# %% count_leaves
def count_leaves(image, tolerance):
    todo, n = [np.array(image, float)], 0
    while todo:
        block = todo.pop()
        if np.ptp(block) > tolerance:
            for half in np.vsplit(block, 2):
                todo.extend(np.hsplit(half, 2))
        else:
            n += 1
    return n


# %% distance_bugs
def distance(a, b):
    if isinstance(a, tuple):
        return np.mean([distance(a[i], b[i] if isinstance(b, tuple) else b) for i in range(4)])
    if isinstance(b, tuple):
        return distance(b, a)
    return a != b


# %% shared_border
def shared_border(labels, a, b):
    n = 0
    for r, c in np.argwhere(labels == a):
        for y, x in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if 0 <= y < len(labels) and 0 <= x < len(labels[0]) and labels[y][x] == b:
                n += 1
    return n


# %% island
letter = "B"

# %% ventricles
from scipy import ndimage


def find_ventricles(classes):
    return (ndimage.binary_fill_holes(classes == 3) & (classes == 1)).astype(np.uint8)
