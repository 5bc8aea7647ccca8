# %% by_hand
shape = (3, 4)
value = 70
neighbour = 30


# %% masked_mean
def region_mean(image, mask):
    return image[mask != 0].mean()


# %% difference
def difference(a, b):
    return np.abs(a.astype(float) - b.astype(float))


# %% quantising
def my_quantize(image, levels):
    t = (image - image.min()) / (image.max() - image.min())
    return np.minimum(np.floor(t * levels), levels - 1)


# %% black_ring
letter = "b"

# %% one_coin
rows, cols = np.indices(coins.shape)
mask = (rows - 55) ** 2 + (cols - 45) ** 2 <= 21**2
