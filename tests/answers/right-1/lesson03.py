# %% by_hand
code = "66600233"

# %% close_it
ending = "001"


# %% decode
def decode(code):
    steps = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]
    return np.cumsum([(0, 0)] + [steps[d] for d in code], axis=0)


# %% deviation
def deviation(p, a, b):
    share = np.clip(np.dot(p - a, b - a) / np.dot(b - a, b - a), 0, 1)
    return np.linalg.norm(p - (a + share * (b - a)))


# %% shape_number
def shape_number(code):
    d = [(code[i] - code[i - 1]) % 8 for i in range(len(code))]
    return min(d[i:] + d[:i] for i in range(len(d)))


# %% tilted_square
letter = "a"


# %% corners
def count_corners(mask):
    return len(
        fl.shape.approximate_polygon(fl.shape.trace_boundary(mask), 0.1 * np.sqrt(mask.sum()))
    )


# %% small_horse
max_deviation, directions, length = 1, 8, 10
