# %% counting
def my_glcm(image, down, right, levels):
    counts = [[0] * levels for _ in range(levels)]
    for (r, c), q in np.ndenumerate(image):
        if r + down in range(len(image)) and c + right in range(len(image[0])):
            counts[q][image[r + down, c + right]] += 1
    return counts


# %% entropy
from scipy import stats


def my_entropy(counts):
    return stats.entropy(counts.ravel(), base=10)
