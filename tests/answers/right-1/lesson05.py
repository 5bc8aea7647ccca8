# %% by_hand
x_bar, y_bar, mu20, mu02, mu11 = 2, 1, 6, 2, 3


# %% central
def central_moment(mask, p, q):
    rows, cols = np.nonzero(mask)
    x, y = cols, -rows
    return np.sum((x - x.mean()) ** p * (y - y.mean()) ** q)


# %% rectangle
eta20, eta02, phi1 = 3 / 12, 1 / 36, 10 / 36


# %% direction
def major_angle(mu):
    return np.degrees(np.arctan2(2 * mu[1, 1], mu[2, 0] - mu[0, 2])) / 2


# %% misprints
def phi3_and_phi7(eta):
    a = eta[3, 0] - 3 * eta[1, 2]
    b, c, d = 3 * eta[2, 1] - eta[0, 3], eta[3, 0] + eta[1, 2], eta[2, 1] + eta[0, 3]
    return a**2 + b**2, b * c * (c**2 - 3 * d**2) - a * d * (3 * c**2 - d**2)


# %% letters
letter = "c"


# %% flipped
def is_flipped(mask):
    return fl.shape.hu_moments(mask)[6] > 0
