# %% by_hand
# wrong: clockwise
code = "77644222"

# %% close_it
# wrong: closes, but not with the fewest digits
ending = "0002"


# %% decode
# wrong: start point omitted
def decode(code):
    steps = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]
    return np.cumsum([steps[d] for d in code], axis=0)


# %% deviation
# wrong: clips only the far end
def deviation(p, a, b):
    share = min(np.dot(p - a, b - a) / np.dot(b - a, b - a), 1)
    return np.linalg.norm(p - (a + share * (b - a)))


# %% shape_number
# wrong: starts at the first smallest digit, ignoring ties
def shape_number(code):
    d = [(code[i] - code[i - 1]) % 8 for i in range(len(code))]
    i = d.index(min(d))
    return d[i:] + d[:i]


# %% tilted_square
# wrong: chooses b
letter = "b"


# %% corners
# wrong: fixed deviation for every size
def count_corners(mask):
    return len(fl.shape.approximate_polygon(fl.shape.trace_boundary(mask), 3))


# %% small_horse
# wrong: too many bits
max_deviation, directions, length = 1, 8, 4
