# %% by_hand
mean, variance, energy, entropy = 4, 6, 0.375, 1.5


# %% misprints
def mean_and_entropy(image):
    r, counts = np.unique(image.astype(float), return_counts=True)
    p = counts / image.size
    return np.sum(r * p), -np.sum(p * np.log2(p))


# %% skewness
def skewness(image, mask):
    d = image[mask] - image[mask].mean()
    return np.mean(d**3) / np.mean(d**2) ** 1.5


# %% contrast
def contrast(patch):
    patch = patch.astype(float)
    c = patch[1, 1]
    s = (patch.sum() - c) / 8
    if max(c, s) == 0:
        return 0
    return abs(c - s) / max(c, s)


# %% negative
letter = "c"


# %% brick_or_gravel
def is_brick(patch):
    return fl.statistical.features(patch).skewness > 0.5
