# %% read_matrix
# wrong: the baseline from the column, not the row
accuracy, recall, baseline = 0.92, 0.4, 0.94


# %% largest
# wrong: assumes that the background is always the largest, and takes the second
def largest_region(mask):
    regions, count = ndimage.label(mask, np.ones((3, 3)))
    return regions == np.argsort(np.bincount(regions.ravel()))[-2]


# %% confusion
# wrong: uint8 counts overflow
def confusion(truth, decided, classes):
    matrix = np.zeros((classes, classes), np.uint8)
    np.add.at(matrix, (truth, decided), 1)
    return matrix


# %% leak
# wrong: overwrites train, then scales test by the standardised rows
def standardise(train, test):
    train = (train - train.mean(axis=0)) / train.std(axis=0)
    test = (test - train.mean(axis=0)) / train.std(axis=0)
    return train, test


# %% folds
# wrong: the whole remainder goes to the last fold
def make_folds(labels, k):
    folds = np.zeros(len(labels), int)
    for c in np.unique(labels):
        rows = np.flatnonzero(labels == c)
        folds[rows] = np.minimum(np.arange(len(rows)) // max(1, len(rows) // k), k - 1)
    return folds


# %% patients
# wrong: more folds keep the leak
letter = "a"


# %% new_feature
# wrong: the filled area, never compared with the original
def my_feature(mask):
    return ndimage.binary_fill_holes(mask).sum()
