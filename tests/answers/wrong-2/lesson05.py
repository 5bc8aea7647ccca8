# %% by_hand
# wrong: y negated although the points are already (x, y)
x_bar, y_bar, mu20, mu02, mu11 = 2, -1, 6, 2, -3


# %% central
# wrong: weights by the mask's value
def central_moment(mask, p, q):
    r, x = np.indices(mask.shape)
    f = mask.astype(float)
    return np.sum((x - (x * f).sum() / f.sum()) ** p * ((r * f).sum() / f.sum() - r) ** q * f)


# %% rectangle
# wrong: divided by the area only once
eta20, eta02, phi1 = 9 / 12, 1 / 12, 10 / 12


# %% direction
# wrong: range 0 to 180
def major_angle(mu):
    return np.degrees(np.arctan2(2 * mu[1, 1], mu[2, 0] - mu[0, 2])) / 2 % 180


# %% misprints
# wrong: only phi3 is corrected
def phi3_and_phi7(eta):
    a = eta[3, 0] - 3 * eta[1, 2]
    b, c, d = 3 * eta[2, 1] - eta[0, 3], eta[3, 0] + eta[1, 2], eta[2, 1] + eta[0, 3]
    return a**2 + b**2, b * c * (c**2 - 3 * d**2) + (3 * eta[1, 2] - eta[0, 3]) * d * (
        3 * c**2 - d**2
    )


# %% letters
# wrong: chooses d
letter = "d"


# %% flipped
# wrong: sign of mu11 only works upright
def is_flipped(mask):
    return fl.shape.central_moments(mask)[1, 1] < 0
