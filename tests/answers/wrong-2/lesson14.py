# %% by_hand
# wrong: variances divide by n - 1
w0, mean0, mean1, within = 0.6, 0.333, 3.5, 0.293


# %% within_class
# wrong: multiplies by the weight, which had already cancelled
def within_class_variance(p, t):
    i = np.arange(len(p))
    return sum(
        p[k].sum() * np.sum((k - np.sum(k * p[k]) / p[k].sum()) ** 2 * p[k])
        for k in (i[: t + 1], i[t + 1 :])
    )


# %% misprints
# wrong: starts at 0 but now leaves out level t
def variance0(p, t):
    i = np.arange(t)
    w = np.sum(p[i])
    mean = np.sum(i * p[i]) / w
    return np.sum((i - mean) ** 2 * p[i]) / w


# %% search
# wrong: keeps the highest of tied thresholds
def my_otsu(image):
    p = np.bincount(image.ravel()) / image.size
    best = np.inf
    for t in np.unique(image).tolist()[:-1]:
        v = within_class_variance(p, t)
        if v <= best:
            best, answer = v, t
    return answer


# %% blank_wall
# wrong: expects one class to take nearly everything
letter = "b"


# %% shaded_page
# wrong: True on the paper
def find_ink(page):
    flat = fl.threshold.flatten(page)
    return flat > fl.threshold.otsu(flat).value
