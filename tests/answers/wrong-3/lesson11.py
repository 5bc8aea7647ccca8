# %% nearest_mean
# wrong: the least mean distance to a class's examples, not the distance to their mean
def nearest_mean(train, labels, new):
    d = np.linalg.norm(new[:, None] - train, axis=2)
    return np.argmin([d[:, labels == c].mean(axis=1) for c in np.unique(labels)], axis=0)


# %% screening
# wrong: the cost is too low, and about 8 cancers are missed
model = fl.classify.Bayes(loss=[[0, 1], [100, 0]])
