# %% skewness
# wrong: drops black pixels of the region
def skewness(image, mask):
    v = image * mask
    d = v[v > 0] - v[v > 0].mean()
    return np.mean(d**3) / np.mean(d**2) ** 1.5


# %% contrast
# wrong: max(..., 1) guard distorts very dark patches
def contrast(patch):
    c = float(patch[1, 1])
    s = (patch.sum() - c) / 8
    return abs(c - s) / max(c, s, 1)
