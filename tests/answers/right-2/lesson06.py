# %% by_hand
rho_0, rho_45, rho_90, rho_135 = [
    4 * np.cos(t) - 3 * np.sin(t) for t in np.radians([0, 45, 90, 135])
]

# %% one_cell
import math


def votes_for(edges, theta, rho):
    t = theta * math.pi / 180
    count = 0
    for r, c in np.argwhere(edges):
        if math.floor(c * math.cos(t) - r * math.sin(t) + 0.5) == rho:
            count += 1
    return count


# %% wrong_radius
letter = "D"


# %% erode
def erode(mask):
    out = np.zeros(mask.shape, int)
    for r in range(1, mask.shape[0] - 1):
        for c in range(1, mask.shape[1] - 1):
            out[r, c] = mask[r - 1 : r + 2, c - 1 : c + 2].sum() == 9
    return out


# %% thin_share
def thin_share(mask, radius):
    return np.mean(~fl.shape.opening(mask, radius)[mask])


# %% teeth
def count_teeth(mask):
    solid = ndimage.binary_fill_holes(mask)
    r0, c0 = ndimage.center_of_mass(solid)
    r, c = np.indices(mask.shape)
    d = np.hypot(r - r0, c - c0)
    return ndimage.label(solid & (d > d[solid].max() - 7), np.ones((3, 3)))[1]
