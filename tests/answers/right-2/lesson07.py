# %% by_hand
matrix = np.zeros((3, 3))
for q, r in [(1, 0), (1, 0), (2, 1), (2, 0), (0, 1), (1, 1)]:
    matrix[q, r] += 1

# %% four_features
asm = 26 / 100
contrast = 0.3 + 4 * 0.2
idm = 0.5 + 0.3 / 2 + 0.2 / 5
difference_mean = 0.3 + 2 * 0.2


# %% counting
def my_glcm(image, down, right, levels):
    r, c = np.indices(image.shape)
    ok = (
        (r + down >= 0)
        & (r + down < image.shape[0])
        & (c + right >= 0)
        & (c + right < image.shape[1])
    )
    counts = np.zeros((levels, levels), np.uint32)
    np.add.at(counts, (image[ok], image[r[ok] + down, c[ok] + right]), 1)
    return counts


# %% entropy
def my_entropy(counts):
    H = counts / np.sum(counts)
    return float(-(H * np.log10(H + 1e-12)).sum())


# %% misprints
def spreads(counts):
    H = counts / counts.sum()
    m, q = H.sum(axis=1), np.arange(1, len(H) + 1)
    H_d = [np.trace(H)] + [np.trace(H, s) + np.trace(H, -s) for s in range(1, len(H))]
    return [((q - q @ m) ** 2 @ m) ** 0.5, sum(h * h for h in H_d)]


# %% shuffled_levels
letter = "B"

# %% streaks
from scipy import ndimage


def find_streaks(image):
    f = image.astype(float)
    v = ndimage.uniform_filter(np.diff(f, axis=0, append=f[-1:]) ** 2, 13)
    h = ndimage.uniform_filter(np.diff(f, axis=1, append=f[:, -1:]) ** 2, 13)
    return np.where(v > 5 * h, 1, 0)
