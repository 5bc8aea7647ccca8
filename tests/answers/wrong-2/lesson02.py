# %% by_hand
# wrong: elongation inverted
area, perimeter, circularity, elongation = 20, 24, 0.436, 0.667


# %% edges
# wrong: counts the vertical direction twice
def count_edges(mask):
    p = np.pad(mask, 1)
    return 2 * np.sum(p[1:] != p[:-1])


# %% steps
# wrong: norm without an axis
def walk_length(boundary):
    return np.linalg.norm(np.roll(boundary, -1, axis=0) - boundary).sum()


# %% shoelace
# wrong: omits the closing side
def polygon_area(x, y):
    return np.sum(x[:-1] * y[1:] - x[1:] * y[:-1]) / 2


# %% zoom
# wrong: chooses c
letter = "c"


# %% parts
# wrong: uses a length in pixels to tell key from star
def name_of(mask):
    f = fl.shape.features(mask)
    if f.solidity < 0.78:
        return "key" if fl.shape.bounding_rectangle(mask).width < 85 else "star"
    return "rectangle" if f.elongation > 1.5 else "disc" if f.circularity > 0.9 else "square"


# %% largest_coin
# wrong: left in pixels
diameter = np.sqrt(4 * 3069 / np.pi)
