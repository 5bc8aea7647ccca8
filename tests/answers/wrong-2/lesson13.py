# %% by_hand
# wrong: does not update the bias
phi, p, w1, w2, w0 = 0, 0.5, 1.1, -0.8, 1

# %% xor
# wrong: puts the bias first
first, second, output = (-0.5, 1, 1), (-1.5, 1, 1), (-0.5, 1, -1)


# %% hidden_delta
# wrong: mends the slope only
def hidden_delta(h, w, delta):
    return (1 - h**2) * (w @ delta)


# %% bumps
# wrong: the distance is not squared
def bumps(x, centres, sigma):
    return np.exp(-np.linalg.norm(x - centres, axis=1) / (2 * sigma**2))


# %% hebb
# wrong: subtracting the identity clears the diagonal for one pattern only
def hebb(patterns):
    N = patterns.shape[1]
    return (patterns.T @ patterns - np.eye(N)) / N


# %% tangled
# wrong: more neurons do not order the map
letter = "b"


# %% twelve_features
# wrong: a histogram forgets where the ink is
def describe(image):
    return np.histogram(image, bins=12, range=(0, 16))[0]
