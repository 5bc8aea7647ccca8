# %% by_hand
# wrong: last step left out
code = "6660023"

# %% close_it
# wrong: goes down instead of up
ending = "007"


# %% decode
# wrong: digits 3 and 5 swapped in the table
def decode(code):
    steps = [(0, 1), (-1, 1), (-1, 0), (1, -1), (0, -1), (-1, -1), (1, 0), (1, 1)]
    return np.cumsum([(0, 0)] + [steps[d] for d in code], axis=0)


# %% deviation
# wrong: clips the point to the bounding box with unordered limits
def deviation(p, a, b):
    share = np.dot(p - a, b - a) / np.dot(b - a, b - a)
    return np.linalg.norm(p - np.clip(a + share * (b - a), a, b))


# %% shape_number
# wrong: never tries the last shift
def shape_number(code):
    d = [(code[i] - code[i - 1]) % 8 for i in range(len(code))]
    return min(d[i:] + d[:i] for i in range(len(d) - 1))


# %% tilted_square
# wrong: chooses c
letter = "c"


# %% corners
# wrong: subtracts a repeated closing vertex that is not there
def count_corners(mask):
    return (
        len(fl.shape.approximate_polygon(fl.shape.trace_boundary(mask), 0.1 * np.sqrt(mask.sum())))
        - 1
    )


# %% small_horse
# wrong: the lesson's settings, overlap too low
max_deviation, directions, length = 4, 8, 28
