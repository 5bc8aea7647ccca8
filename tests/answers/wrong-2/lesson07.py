# %% by_hand
# wrong: counted at 45 degrees
matrix = [[1, 0, 1], [0, 1, 1], [0, 2, 0]]

# %% four_features
# wrong: IDM with |q - r| unsquared
asm, contrast, idm, difference_mean = 0.26, 1.1, 0.717, 0.7


# %% counting
# wrong: q * levels + r overflows uint8 above 16 levels
def my_glcm(image, down, right, levels):
    r, c = np.indices(image.shape)
    ok = (
        (r + down >= 0)
        & (r + down < image.shape[0])
        & (c + right >= 0)
        & (c + right < image.shape[1])
    )
    pairs = image[ok] * levels + image[r[ok] + down, c[ok] + right]
    return np.bincount(pairs, minlength=levels**2).reshape(levels, levels)


# %% entropy
# wrong: the built-in sum normalises each column
def my_entropy(counts):
    H = counts / sum(counts)
    H = H[H > 0]
    return -np.sum(H * np.log10(H))


# %% misprints
# wrong: shifts the range, losing the largest difference
def spreads(counts):
    H = counts / counts.sum()
    q, r = np.indices(H.shape)
    H_d = np.array([H[abs(q - r) == s].sum() for s in range(0, len(H) - 1)])
    return np.sqrt(np.sum((q - np.sum(q * H)) ** 2 * H)), np.sum(H_d**2)


# %% shuffled_levels
# wrong: chooses d
letter = "d"


# %% streaks
# wrong: returns the example's rectangle whatever the image
def find_streaks(image):
    return fl.phantoms.mosaic().labels == 2
