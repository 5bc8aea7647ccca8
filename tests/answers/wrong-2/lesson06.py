# %% by_hand
# wrong: rounded to whole cells
rho_0, rho_45, rho_90, rho_135 = 4, 1, -3, -5


# %% one_cell
# wrong: y is plus the row
def votes_for(edges, theta, rho):
    rows, cols = np.nonzero(edges)
    t = np.radians(theta)
    return np.sum(np.round(cols * np.cos(t) + rows * np.sin(t)) == rho)


# %% wrong_radius
# wrong: chooses a
letter = "a"


# %% erode
# wrong: a cross instead of a square
def erode(mask):
    p = np.pad(mask, 1)
    return mask & p[:-2, 1:-1] & p[2:, 1:-1] & p[1:-1, :-2] & p[1:-1, 2:]


# %% thin_share
# wrong: still a closing
def thin_share(mask, radius):
    kept = fl.shape.erosion(fl.shape.dilation(mask, radius), radius)
    return 1 - kept.sum() / mask.sum()


# %% teeth
# wrong: thin strips not removed
def count_teeth(mask):
    solid = fl.shape.closing(mask, 2)
    return ndimage.label(solid & ~fl.shape.opening(solid, 15))[1]
