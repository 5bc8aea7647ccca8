# %% by_hand
area, perimeter, circularity, elongation = 20, 24, 0.436, 1.5


# %% edges
def count_edges(mask):
    p = np.pad(mask, 1)
    return np.sum(p[1:] != p[:-1]) + np.sum(p[:, 1:] != p[:, :-1])


# %% steps
def walk_length(boundary):
    return np.linalg.norm(np.roll(boundary, -1, axis=0) - boundary, axis=1).sum()


# %% shoelace
def polygon_area(x, y):
    return 0.5 * np.sum(x * np.roll(y, -1) - np.roll(x, -1) * y)


# %% zoom
letter = "b"


# %% parts
def name_of(mask):
    f = fl.shape.features(mask)
    if f.solidity < 0.78:
        return "key" if f.elongation > 1.6 else "star"
    if f.elongation > 1.5:
        return "rectangle"
    return "disc" if f.circularity > 0.9 else "square"


# %% largest_coin
coins = fl.sample("coins")
filled = ndimage.binary_fill_holes(ndimage.binary_closing(coins > 120, np.ones((3, 3))))
kept = fl.region_table(measure.label(filled), coins).query("area >= 200 and circularity >= 0.5")
diameter = 15 * np.sqrt(kept.area.max() / kept.area.min())
