# %% by_hand
# wrong: moments divided by the area
x_bar, y_bar, mu20, mu02, mu11 = 2, 1, 1.5, 0.5, 0.75


# %% central
# wrong: y points down
def central_moment(mask, p, q):
    y, x = np.nonzero(mask)
    return np.sum((x - x.mean()) ** p * (y - y.mean()) ** q)


# %% rectangle
# wrong: width and height swapped
eta20, eta02, phi1 = 1 / 36, 1 / 4, 10 / 36


# %% direction
# wrong: arctan gives the minor axis for tall shapes
def major_angle(mu):
    return np.degrees(np.arctan(2 * mu[1, 1] / (mu[2, 0] - mu[0, 2]))) / 2


# %% misprints
# wrong: plus a instead of minus a in phi7
def phi3_and_phi7(eta):
    a = eta[3, 0] - 3 * eta[1, 2]
    b, c, d = 3 * eta[2, 1] - eta[0, 3], eta[3, 0] + eta[1, 2], eta[2, 1] + eta[0, 3]
    return a**2 + b**2, b * c * (c**2 - 3 * d**2) + a * d * (3 * c**2 - d**2)


# %% letters
# wrong: chooses b
letter = "b"


# %% flipped
# wrong: sign the wrong way round
def is_flipped(mask):
    return fl.shape.hu_moments(mask)[6] < 0
