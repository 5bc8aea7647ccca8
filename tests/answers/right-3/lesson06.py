# %% one_cell
def votes_for(edges, theta, rho):
    r, c = np.indices(edges.shape)
    t = np.deg2rad(theta)
    return int((edges & (abs(c * np.cos(t) - r * np.sin(t) - rho) < 0.5)).sum())


# %% erode
def erode(mask):
    rows, cols = mask.shape
    padded = np.pad(mask, 1)
    for i, j in np.ndindex(3, 3):
        mask &= padded[i : i + rows, j : j + cols]
    return mask
