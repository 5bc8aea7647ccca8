# %% shoelace
# wrong: floor division by 2
def polygon_area(x, y):
    return np.sum(x * np.roll(y, -1) - np.roll(x, -1) * y) // 2
