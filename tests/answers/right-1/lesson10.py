# %% by_hand
first0 = 1
first1 = 7
final0 = 3
final1 = 12
J = 22


# %% one_iteration
def one_iteration(points, centroids):
    labels = ((points[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
    for i in range(len(centroids)):
        centroids[i] = points[labels == i].mean(axis=0)
    return centroids


# %% missing_u
def objective(points, centroids):
    d2 = ((points[:, None] - centroids) ** 2).sum(axis=2)
    return d2.min(axis=1).sum()


# %% memberships
def memberships(d, m):
    u = d ** (-2 / (m - 1))
    return u / u.sum(axis=0)


# %% outlier
letter = "b"


# %% noisy_scan
def find_tissues(image):
    return fl.classify.cluster_pixels(ndimage.gaussian_filter(image, 1), fl.classify.KMeans(4))
