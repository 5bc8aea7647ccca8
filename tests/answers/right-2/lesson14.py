# %% by_hand
w0, mean0, mean1, within = 0.6, 0.333, 3.5, 0.233


# %% within_class
def within_class_variance(p, t):
    i = np.arange(p.size)
    w, m = np.cumsum(p)[t], np.cumsum(i * p)[t]
    mu = i @ p
    return float((i - mu) ** 2 @ p - (mu * w - m) ** 2 / (w * (1 - w)))


# %% misprints
def variance0(p, t):
    return np.cov(np.arange(t + 1), aweights=p[: t + 1], ddof=0)


# %% search
def my_otsu(image):
    p = np.histogram(image, bins=256, range=(0, 256))[0] / image.size
    scores = np.full(256, np.inf)
    for t in range(int(image.min()), int(image.max())):
        scores[t] = within_class_variance(p, t)
    return np.flatnonzero(scores <= scores.min() + 1e-9)[0]


# %% blank_wall
letter = "D"


# %% shaded_page
def find_ink(page):
    from skimage.filters import threshold_sauvola

    return page < threshold_sauvola(page, window_size=25)
