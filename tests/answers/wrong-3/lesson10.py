# %% one_iteration
# wrong: takes the number of features for the number of clusters
def one_iteration(points, centroids):
    labels = ((points[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
    return np.array([points[labels == i].mean(axis=0) for i in range(centroids.shape[1])])
