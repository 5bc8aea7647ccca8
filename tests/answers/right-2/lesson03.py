# %% by_hand
code = "666" + "00" + "2" + "33"

# %% close_it
ending = "100"


# %% decode
def decode(code):
    r = c = 0
    points = [(r, c)]
    for d in code:
        r -= round(np.sin(d * np.pi / 4))
        c += round(np.cos(d * np.pi / 4))
        points.append((r, c))
    return points


# %% deviation
import math


def deviation(p, a, b):
    share = np.dot(p - a, b - a) / np.dot(b - a, b - a)
    if not 0 <= share <= 1:
        return min(math.dist(p, a), math.dist(p, b))
    return math.dist(p, a + share * (b - a))


# %% shape_number
def shape_number(code):
    d = (np.roll(code, -1) - np.array(code)) % 8
    texts = sorted("".join(map(str, np.roll(d, k))) for k in range(len(d)))
    return [int(ch) for ch in texts[0]]


# %% tilted_square
letter = "A"


# %% corners
def count_corners(mask):
    size = fl.shape.features(mask).area ** 0.5
    polygon = fl.shape.approximate_polygon(fl.shape.trace_boundary(mask), max_deviation=size / 9)
    return polygon.shape[0]


# %% small_horse
max_deviation, directions, length = 2.0, 16, 10.0
