# %% by_hand
first0, first1 = 1.0, np.mean([2, 3, 6, 10, 14])
final0, final1 = (1 + 2 + 3 + 6) / 4, (10 + 14) / 2
J = np.sum((np.array([1, 2, 3, 6]) - final0) ** 2) + 4 + 4


# %% one_iteration
def one_iteration(points, centroids):
    groups = [[] for c in centroids]
    for p in points:
        d = [np.linalg.norm(p - c) for c in centroids]
        groups[d.index(min(d))].append(p)
    return [list(sum(g) / len(g)) for g in groups]


# %% missing_u
def objective(points, centroids):
    d2 = ((points[:, None] - centroids) ** 2).sum(axis=2)
    u = np.eye(len(centroids))[d2.argmin(axis=1)]
    return float((u * d2).sum())


# %% memberships
def memberships(d, m):
    c, n = d.shape
    return [
        [1 / sum((d[i, j] / d[k, j]) ** (2 / (m - 1)) for k in range(c)) for j in range(n)]
        for i in range(c)
    ]


# %% outlier
letter = "B"


# %% noisy_scan
def find_tissues(image):
    from skimage.filters import threshold_multiotsu

    smooth = ndimage.median_filter(image, 5)
    return np.digitize(smooth, threshold_multiotsu(smooth, 4), right=True).astype(np.uint8)
