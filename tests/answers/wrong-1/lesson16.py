# %% read_matrix
# wrong: precision instead of recall
accuracy, recall, baseline = 0.92, 0.667, 0.9


# %% largest
# wrong: 4-connected regions
def largest_region(mask):
    regions, count = ndimage.label(mask)
    return regions == np.bincount(regions.ravel())[1:].argmax() + 1


# %% confusion
# wrong: fancy indexing adds only once for repeated pairs
def confusion(truth, decided, classes):
    matrix = np.zeros((classes, classes), int)
    matrix[truth, decided] += 1
    return matrix


# %% leak
# wrong: each part has its own scale
def standardise(train, test):
    return (train - train.mean(0)) / train.std(0), (test - test.mean(0)) / test.std(0)


# %% folds
# wrong: works only for sorted labels
def make_folds(labels, k):
    return np.arange(len(labels)) % k


# %% patients
# wrong: other seeds keep the leak
letter = "c"


# %% new_feature
# wrong: the area depends on size
def my_feature(mask):
    return mask.sum()
