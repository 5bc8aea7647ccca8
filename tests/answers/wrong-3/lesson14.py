# %% within_class
# wrong: class 1 stops at level 255, though p can have any length
def within_class_variance(p, t):
    i = np.arange(len(p))
    return sum(
        np.sum((k - np.sum(k * p[k]) / p[k].sum()) ** 2 * p[k])
        for k in (i[: t + 1], i[t + 1 : 256])
    )


# %% search
# wrong: never tries t = 0
def my_otsu(image):
    p = np.bincount(image.ravel()) / image.size
    return min(
        range(max(1, int(image.min())), int(image.max())),
        key=lambda t: round(within_class_variance(p, t), 9),
    )


# %% shaded_page
# wrong: page * 255 overflows in uint8
def find_ink(page):
    flat = (page * 255 / ndimage.maximum_filter(page, 15)).astype(np.uint8)
    return flat <= fl.threshold.otsu(flat).value
