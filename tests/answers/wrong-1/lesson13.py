# %% by_hand
# wrong: steps uphill
phi, p, w1, w2, w0 = 0, 0.5, 0.9, -1.2, 0.9

# %% xor
# wrong: assumes that a neuron fires at phi = 0
first, second, output = (1, 1, -1), (1, 1, -2), (1, -1, -1)


# %% hidden_delta
# wrong: applies tanh to h a second time
def hidden_delta(h, w, delta):
    return (1 - np.tanh(h) ** 2) * (delta @ w)


# %% bumps
# wrong: missing brackets multiply by sigma squared
def bumps(x, centres, sigma):
    return np.exp(-((x - centres) ** 2).sum(axis=1) / 2 * sigma**2)


# %% hebb
# wrong: divides by the number of patterns
def hebb(patterns):
    w = patterns.T @ patterns / len(patterns)
    np.fill_diagonal(w, 0)
    return w


# %% tangled
# wrong: longer training does not untangle the grid
letter = "c"


# %% twelve_features
# wrong: sixteen features
def describe(image):
    return image.reshape(4, 2, 4, 2).sum(axis=(1, 3)).ravel()
