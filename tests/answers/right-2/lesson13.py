# %% by_hand
phi = 1 * 1 - 1 * 2 + 1
p = 1 / (1 + np.exp(-phi))
w1, w2, w0 = np.array([1, -1, 1]) - 0.2 * (p - 1) * np.array([1, 2, 1])

# %% xor
first = [1, -1, 0]
second = [-1, 1, 0]
output = np.array([1, 1, 0])


# %% hidden_delta
def hidden_delta(h, w, delta):
    return [
        (1 + h[j]) * (1 - h[j]) * sum(w[k, j] * delta[k] for k in range(len(delta)))
        for j in range(len(h))
    ]


# %% bumps
import math


def bumps(x, centers, sigma):
    return [math.exp(-0.5 * (math.dist(x, c) / sigma) ** 2) for c in centers]


# %% hebb
def hebb(patterns):
    P, N = np.shape(patterns)
    return (patterns.T @ patterns - P * np.eye(N)) / N


# %% tangled
letter = "A"


# %% twelve_features
def describe(image):
    return [
        image[r : r + 2, c0:c1].mean() / 16
        for r in (0, 2, 4, 6)
        for c0, c1 in ((0, 3), (3, 5), (5, 8))
    ]
