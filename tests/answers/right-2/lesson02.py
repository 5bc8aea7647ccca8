# %% by_hand
area = 24 - 4
perimeter = 20 + 4
circularity = 4 * np.pi * area / perimeter**2
elongation = 6 / 4


# %% edges
def count_edges(mask):
    inside = {(int(r), int(c)) for r, c in np.argwhere(mask)}
    return sum(
        (r + a, c + b) not in inside
        for r, c in inside
        for a, b in [(0, 1), (1, 0), (0, -1), (-1, 0)]
    )


# %% steps
def walk_length(boundary):
    total = 0
    for i in range(len(boundary)):
        dr, dc = boundary[i] - boundary[i - 1]
        total += 2**0.5 if dr and dc else abs(dr) + abs(dc)
    return total


# %% shoelace
def polygon_area(x, y):
    n = len(x)
    return sum(x[i] * y[(i + 1) % n] - x[(i + 1) % n] * y[i] for i in range(n)) / 2


# %% zoom
letter = "B"


# %% parts
def name_of(mask):
    known = {"disc": 0.99, "square": 0.795, "rectangle": 0.705, "star": 0.325, "key": 0.195}
    c = fl.shape.features(mask).circularity
    return min(known, key=lambda name: abs(known[name] - c))


# %% largest_coin
diameter = 25
