# %% by_hand
phi = 0
p = 0.5
w1 = 1.1
w2 = -0.8
w0 = 1.1

# %% xor
first = (1, 1, -0.5)
second = (1, 1, -1.5)
output = (1, -1, -0.5)


# %% hidden_delta
def hidden_delta(h, w, delta):
    return (1 - h**2) * (w.T @ delta)


# %% bumps
def bumps(x, centres, sigma):
    return np.exp(-((x - centres) ** 2).sum(axis=1) / (2 * sigma**2))


# %% hebb
def hebb(patterns):
    w = sum(np.outer(s, s) for s in patterns) / patterns.shape[1]
    np.fill_diagonal(w, 0)
    return w


# %% tangled
letter = "a"


# %% twelve_features
def describe(image):
    return image[:, 1:7].reshape(4, 2, 3, 2).sum(axis=(1, 3)).ravel()
