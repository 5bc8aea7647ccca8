# %% by_hand
# wrong: J adds distances, not their squares
first0, first1, final0, final1, J = 1, 7, 3, 12, 10


# %% one_iteration
# wrong: reassigns inside the loop, after some centroids have already moved
def one_iteration(points, centroids):
    centroids = centroids.copy()
    for i in range(len(centroids)):
        labels = ((points[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        centroids[i] = points[labels == i].mean(axis=0)
    return centroids


# %% missing_u
# wrong: a point equally near to two centroids is counted twice
def objective(points, centroids):
    d2 = ((points[:, None] - centroids) ** 2).sum(axis=2)
    u = d2 == d2.min(axis=1, keepdims=True)
    return (u * d2).sum()


# %% memberships
# wrong: normalises over the points, not over the clusters
def memberships(d, m):
    u = np.zeros_like(d)
    for i in range(len(d)):
        w = d[i] ** (-2 / (m - 1))
        u[i] = w / w.sum()
    return u


# %% outlier
# wrong: the clusters are swapped
letter = "d"


# %% noisy_scan
# wrong: fixed thresholds, which fit only the bright scan
def find_tissues(image):
    return np.digitize(ndimage.gaussian_filter(image, 1), [35, 105, 175])
