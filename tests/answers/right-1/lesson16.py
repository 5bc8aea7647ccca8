# %% read_matrix
accuracy = 0.92
recall = 0.4
baseline = 0.9


# %% largest
def largest_region(mask):
    regions, count = ndimage.label(mask, np.ones((3, 3)))
    areas = np.bincount(regions.ravel())
    areas[0] = 0
    return regions == areas.argmax()


# %% confusion
def confusion(truth, decided, classes):
    matrix = np.zeros((classes, classes), int)
    for t, d in zip(truth, decided):
        matrix[t, d] += 1
    return matrix


# %% leak
def standardise(train, test):
    mean, deviation = train.mean(axis=0), train.std(axis=0)
    return (train - mean) / deviation, (test - mean) / deviation


# %% folds
def make_folds(labels, k):
    folds = np.zeros(len(labels), int)
    for c in np.unique(labels):
        rows = np.flatnonzero(labels == c)
        folds[rows] = np.arange(len(rows)) % k
    return folds


# %% patients
letter = "b"


# %% new_feature
def my_feature(mask):
    return ndimage.binary_fill_holes(mask).sum() - mask.sum()
