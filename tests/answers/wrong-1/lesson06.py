# %% by_hand
# wrong: y taken as plus the row
rho_0, rho_45, rho_90, rho_135 = 4, 4.95, 3, -0.71


# %% one_cell
# wrong: int(x + 0.5) misrounds negative rho
def votes_for(edges, theta, rho):
    rows, cols = np.nonzero(edges)
    t = np.radians(theta)
    return np.sum((cols * np.cos(t) - rows * np.sin(t) + 0.5).astype(int) == rho)


# %% wrong_radius
# wrong: chooses b
letter = "b"


# %% erode
# wrong: np.roll wraps round the border
def erode(mask):
    return np.all([np.roll(mask, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1)], axis=0)


# %% thin_share
# wrong: divides by the image's size
def thin_share(mask, radius):
    return (mask.sum() - fl.shape.opening(mask, radius).sum()) / mask.size


# %% teeth
# wrong: pinholes not closed
def count_teeth(mask):
    teeth = mask & ~fl.shape.opening(mask, 15)
    return ndimage.label(fl.shape.opening(teeth, 2))[1]
