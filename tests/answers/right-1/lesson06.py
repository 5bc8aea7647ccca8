# %% by_hand
rho_0, rho_45, rho_90, rho_135 = 4, 0.71, -3, -4.95


# %% one_cell
def votes_for(edges, theta, rho):
    rows, cols = np.nonzero(edges)
    t = np.radians(theta)
    return np.sum(np.round(cols * np.cos(t) - rows * np.sin(t)) == rho)


# %% wrong_radius
letter = "d"


# %% erode
def erode(mask):
    rows, cols = mask.shape
    padded = np.pad(mask, 1)
    out = np.ones_like(mask)
    for i in range(3):
        for j in range(3):
            out &= padded[i : i + rows, j : j + cols]
    return out


# %% thin_share
def thin_share(mask, radius):
    kept = fl.shape.dilation(fl.shape.erosion(mask, radius), radius)
    return 1 - kept.sum() / mask.sum()


# %% teeth
def count_teeth(mask):
    solid = fl.shape.closing(mask, 2)
    teeth = solid & ~fl.shape.opening(solid, 15)
    return ndimage.label(fl.shape.opening(teeth, 2))[1]
