# %% by_hand
matrix = [[0, 1, 0], [2, 1, 0], [1, 1, 0]]

# %% four_features
asm, contrast, idm, difference_mean = 0.26, 1.1, 0.69, 0.7


# %% counting
def my_glcm(image, down, right, levels):
    rows, cols = image.shape
    counts = np.zeros((levels, levels))
    for r in range(rows):
        for c in range(cols):
            if 0 <= r + down < rows and 0 <= c + right < cols:
                counts[image[r, c], image[r + down, c + right]] += 1
    return counts


# %% entropy
def my_entropy(counts):
    H = counts / counts.sum()
    H = H[H > 0]
    return -np.sum(H * np.log10(H))


# %% misprints
def spreads(counts):
    H = counts / counts.sum()
    q, r = np.indices(H.shape)
    mean = np.sum(q * H)
    H_d = np.array([H[abs(q - r) == s].sum() for s in range(len(H))])
    return np.sqrt(np.sum((q - mean) ** 2 * H)), np.sum(H_d**2)


# %% shuffled_levels
letter = "b"


# %% streaks
def find_streaks(image):
    across = fl.texture.glcm_maps(image, window=15, angle=0).contrast
    up = fl.texture.glcm_maps(image, window=15, angle=90).contrast
    return up / across > 4
