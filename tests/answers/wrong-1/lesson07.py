# %% by_hand
# wrong: transposed
matrix = [[0, 2, 1], [1, 1, 1], [0, 0, 0]]

# %% four_features
# wrong: ASM of the difference histogram
asm, contrast, idm, difference_mean = 0.38, 1.1, 0.69, 0.7


# %% counting
# wrong: uint16 cannot count to a million
def my_glcm(image, down, right, levels):
    r, c = np.indices(image.shape)
    ok = (
        (r + down >= 0)
        & (r + down < image.shape[0])
        & (c + right >= 0)
        & (c + right < image.shape[1])
    )
    counts = np.zeros((levels, levels), np.uint16)
    np.add.at(counts, (image[ok], image[r[ok] + down, c[ok] + right]), 1)
    return counts


# %% entropy
# wrong: base 2
def my_entropy(counts):
    H = counts[counts > 0] / counts.sum()
    return -np.sum(H * np.log2(H))


# %% misprints
# wrong: gives sigma_r
def spreads(counts):
    H = counts / counts.sum()
    q, r = np.indices(H.shape)
    H_d = np.array([H[abs(q - r) == s].sum() for s in range(len(H))])
    return np.sqrt(np.sum((r - np.sum(r * H)) ** 2 * H)), np.sum(H_d**2)


# %% shuffled_levels
# wrong: chooses a
letter = "a"


# %% streaks
# wrong: also finds the disc
def find_streaks(image):
    return fl.texture.glcm_maps(image, window=15, angle=90).contrast > 22
