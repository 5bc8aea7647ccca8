# %% by_hand
# wrong: adds the variances without weights
w0, mean0, mean1, within = 0.6, 1 / 3, 3.5, 2 / 9 + 1 / 4


# %% within_class
# wrong: level t goes to class 1
def within_class_variance(p, t):
    i = np.arange(len(p))
    return sum(np.sum((k - np.sum(k * p[k]) / p[k].sum()) ** 2 * p[k]) for k in (i[:t], i[t:]))


# %% misprints
# wrong: still leaves out level 0
def variance0(p, t):
    i = np.arange(1, t + 1)
    w = np.sum(p[i])
    mean = np.sum(i * p[i]) / w
    return np.sum((i - mean) ** 2 * p[i]) / w


# %% search
# wrong: returns the position in the list of levels, not the level
def my_otsu(image):
    p = np.bincount(image.ravel()) / image.size
    return np.argmin([within_class_variance(p, t) for t in np.unique(image).tolist()[:-1]])


# %% blank_wall
# wrong: thinks that Otsu looks for a valley
letter = "a"


# %% shaded_page
# wrong: one global threshold calls the shadow ink
def find_ink(page):
    return page <= fl.threshold.otsu(page).value
