# %% read_matrix
from fractions import Fraction

accuracy, recall, baseline = Fraction(92, 100), Fraction(4, 10), Fraction(90, 100)


# %% largest
def largest_region(mask):
    from skimage.measure import label, regionprops

    best = max(regionprops(label(mask, connectivity=2)), key=lambda r: r.area)
    out = np.zeros(mask.shape, bool)
    out[tuple(best.coords.T)] = True
    return out


# %% confusion
def confusion(truth, decided, classes):
    return [
        [float(np.sum((truth == i) & (decided == j))) for j in range(classes)]
        for i in range(classes)
    ]


# %% leak
def standardise(train, test):
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(train)
    return [scaler.transform(part) for part in (train, test)]


# %% folds
import random


def make_folds(labels, k):
    order = sorted(range(len(labels)), key=lambda i: (labels[i], random.random()))
    folds = [None] * len(labels)
    for n, i in enumerate(order):
        folds[i] = n % k
    return folds


# %% patients
letter = "B"


# %% new_feature
def my_feature(mask):
    from skimage.measure import euler_number

    return euler_number(mask)
