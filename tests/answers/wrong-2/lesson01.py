# %% by_hand
# wrong: natural logarithm
mean, variance, energy, entropy = 4, 6, 0.375, 1.040


# %% misprints
# wrong: averages the distinct levels without weights
def mean_and_entropy(image):
    r, counts = np.unique(image.astype(float), return_counts=True)
    p = counts / image.size
    return r.mean(), -np.sum(p * np.log2(p))


# %% skewness
# wrong: subtracts the whole image's mean
def skewness(image, mask):
    d = image[mask] - image.mean()
    return np.mean(d**3) / np.mean(d**2) ** 1.5


# %% contrast
# wrong: integer division for the ring's mean
def contrast(patch):
    c = int(patch[1, 1])
    s = (int(patch.sum()) - c) // 8
    return abs(c - s) / max(c, s) if max(c, s) else 0


# %% negative
# wrong: chooses d
letter = "d"


# %% brick_or_gravel
# wrong: std/mean is invariant to gain but not to haze
def is_brick(patch):
    return patch.std() / patch.mean() < 0.27
