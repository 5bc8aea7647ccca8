# %% by_hand
# wrong: counts levels, with the root at depth 1
leaves, nodes, depth = 10, 13, 3


# %% count_leaves
# wrong: the recursive calls lose the tolerance, and use 0
def count_leaves(image, tolerance=0):
    if image.max() - image.min() <= tolerance:
        return 1
    h = len(image) // 2
    return sum(map(count_leaves, (image[:h, :h], image[:h, h:], image[h:, :h], image[h:, h:])))


# %% distance_bugs
# wrong: pads a leaf with zeros instead of repeating it
def distance(a, b):
    if not isinstance(a, tuple) and not isinstance(b, tuple):
        return abs(a - b)
    a = a if isinstance(a, tuple) else (a, 0, 0, 0)
    b = b if isinstance(b, tuple) else (b, 0, 0, 0)
    return sum(map(distance, a, b)) / 4


# %% shared_border
# wrong: counts b's pixels that touch a, not the sides
def shared_border(labels, a, b):
    from scipy import ndimage

    return (ndimage.binary_dilation(labels == a) & (labels == b)).sum()


# %% island
# wrong: takes the bridge for the only way out
letter = "c"

# %% ventricles
# wrong: fluid inside any brain tissue, so it takes a drop in the grey matter
from scipy import ndimage


def find_ventricles(classes):
    return ndimage.binary_fill_holes(classes >= 2) & (classes == 1)
