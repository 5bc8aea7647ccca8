# %% by_hand
w0 = 6 / 10
mean0 = 1 / 3
mean1 = 7 / 2
within = 7 / 30


# %% within_class
def within_class_variance(p, t):
    i = np.arange(len(p))
    total = 0
    for levels in (i[i <= t], i[i > t]):
        mean = np.sum(levels * p[levels]) / p[levels].sum()
        total += np.sum((levels - mean) ** 2 * p[levels])
    return total


# %% misprints
def variance0(p, t):
    i = np.arange(0, t + 1)
    w = np.sum(p[i])
    mean = np.sum(i * p[i]) / w
    return np.sum((i - mean) ** 2 * p[i]) / w


# %% search
def my_otsu(image):
    p = np.bincount(image.ravel()) / image.size
    return min(np.unique(image).tolist()[:-1], key=lambda t: within_class_variance(p, t))


# %% blank_wall
letter = "d"


# %% shaded_page
def find_ink(page):
    flat = page / ndimage.maximum_filter(page, 15)
    return flat <= fl.threshold.otsu(flat).value
