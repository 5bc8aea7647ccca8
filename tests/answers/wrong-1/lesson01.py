# %% by_hand
# wrong: variance divided by n - 1
mean, variance, energy, entropy = 4, 6.857, 0.375, 1.5


# %% misprints
# wrong: no minus sign
def mean_and_entropy(image):
    r, counts = np.unique(image.astype(float), return_counts=True)
    p = counts / image.size
    return np.sum(r * p), np.sum(p * np.log2(p))


# %% skewness
# wrong: sample standard deviation
def skewness(image, mask):
    v = image[mask].astype(float)
    return np.mean((v - v.mean()) ** 3) / v.std(ddof=1) ** 3


# %% contrast
# wrong: returns 0 whenever the centre is black
def contrast(patch):
    c = float(patch[1, 1])
    s = (patch.sum() - c) / 8
    return 0 if c == 0 else abs(c - s) / max(c, s)


# %% negative
# wrong: chooses a
letter = "a"


# %% brick_or_gravel
# wrong: variance changes with the light
def is_brick(patch):
    return patch.var() < 1080
