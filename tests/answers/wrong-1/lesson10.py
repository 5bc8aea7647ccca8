# %% by_hand
# wrong: the tied pixel 6 stays in cluster 1
first0, first1, final0, final1, J = 1, 7, 2, 10, 34


# %% one_iteration
# wrong: city-block distance
def one_iteration(points, centroids):
    labels = np.abs(points[:, None] - centroids).sum(axis=2).argmin(axis=1)
    return np.array([points[labels == i].mean(axis=0) for i in range(len(centroids))])


# %% missing_u
# wrong: the minimum over points, not over centroids
def objective(points, centroids):
    d2 = ((points[:, None] - centroids) ** 2).sum(axis=2)
    return d2.min(axis=0).sum()


# %% memberships
# wrong: the exponent is right only for m = 2
def memberships(d, m):
    u = 1 / d**m
    return u / u.sum(axis=0)


# %% outlier
# wrong: expects the nearer cluster to take it all
letter = "c"


# %% noisy_scan
# wrong: no smoothing
def find_tissues(image):
    return fl.classify.cluster_pixels(image, fl.classify.KMeans(4))
