# %% erode
# wrong: tests the eight neighbours but not the pixel itself
def erode(mask):
    rows, cols = mask.shape
    p = np.pad(mask, 1)
    return np.all(
        [p[i : i + rows, j : j + cols] for i in range(3) for j in range(3) if (i, j) != (1, 1)],
        axis=0,
    )
