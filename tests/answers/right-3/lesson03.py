# %% close_it
ending = "010"


# %% decode
def decode(code):
    steps = np.array([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)])
    return np.vstack([np.zeros(2), np.cumsum(steps[code], axis=0)])
