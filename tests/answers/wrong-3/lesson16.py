# %% largest
# wrong: never looks at the last region
def largest_region(mask):
    regions, count = ndimage.label(mask, np.ones((3, 3)))
    best = 1
    for r in range(1, count):
        if (regions == r).sum() > (regions == best).sum():
            best = r
    return regions == best


# %% confusion
# wrong: histogram2d without a range misplaces the bins when an end class is absent
def confusion(truth, decided, classes):
    return np.histogram2d(truth, decided, bins=classes)[0].astype(int)


# %% folds
# wrong: returns the folds class by class, not in the order of the labels
def make_folds(labels, k):
    return np.concatenate([np.arange(np.sum(labels == c)) % k for c in np.unique(labels)])
