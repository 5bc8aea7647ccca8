# %% count_leaves
# wrong: strictly less than the tolerance (constant blocks excepted)
def count_leaves(image, tolerance):
    spread = int(image.max()) - int(image.min())
    if spread == 0 or spread < tolerance:
        return 1
    h = len(image) // 2
    return sum(
        count_leaves(q, tolerance)
        for q in (image[:h, :h], image[:h, h:], image[h:, :h], image[h:, h:])
    )


# %% shared_border
# wrong: recognises a pair by its sum, which other pairs can share
def shared_border(labels, a, b):
    return (labels[:, :-1] + labels[:, 1:] == a + b).sum() + (
        labels[:-1] + labels[1:] == a + b
    ).sum()


# %% ventricles
# wrong: everything inside white matter, whether fluid or not
from scipy import ndimage


def find_ventricles(classes):
    return ndimage.binary_fill_holes(classes == 3) & (classes != 3)
