# %% by_hand
# wrong: notch ignored in the perimeter
area, perimeter, circularity, elongation = 20, 20, 0.628, 1.5


# %% edges
# wrong: np.roll wraps round instead of padding
def count_edges(mask):
    return np.sum(mask != np.roll(mask, 1, 0)) + np.sum(mask != np.roll(mask, 1, 1))


# %% steps
# wrong: closing step assumed to be 1
def walk_length(boundary):
    return np.linalg.norm(boundary[1:] - boundary[:-1], axis=1).sum() + 1


# %% shoelace
# wrong: loses the sign
def polygon_area(x, y):
    return abs(x @ np.roll(y, -1) - np.roll(x, -1) @ y) / 2


# %% zoom
# wrong: chooses a
letter = "a"


# %% parts
# wrong: upright box for the elongation
def name_of(mask):
    f = fl.shape.features(mask)
    sides = np.ptp(np.argwhere(mask), axis=0)
    long = sides.max() / sides.min() > 1.5
    if f.solidity < 0.78:
        return "key" if long else "star"
    return "rectangle" if long else "disc" if f.circularity > 0.9 else "square"


# %% largest_coin
# wrong: scales by the ratio of areas
diameter = 15 * 3069 / 1093
