# %% shape_number
# wrong: never tries the unshifted difference
def shape_number(code):
    d = [(code[i] - code[i - 1]) % 8 for i in range(len(code))]
    return min(d[i:] + d[:i] for i in range(1, len(d)))


# %% small_horse
# wrong: overlap 0.884
max_deviation, directions, length = 1, 4, 8
